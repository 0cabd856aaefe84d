//! `tabiya review`

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressStyle};

use crate::analysis::report::{Format, Problem, ReviewWriter};
use crate::analysis::{Review, review};
use crate::cli::Fallible;
use crate::cli::args::{EngineArgs, LimitArgs, chosen_format};
use crate::engine::{Control, Engine};
use crate::notation::pgn::{Fault, ReadError, Reader, Record};
use crate::output;
use crate::rules::Variant;

/// At two searches a drop, 32 drops take 16 s, and their explanations 4 s at worst.
const DEFAULT_MOVETIME_MS: u64 = 250;
/// Counting the games of a larger file would delay the first review.
const LARGEST_COUNTED_FILE: u64 = 10_000_000;

/// Judges every drop of every game in a PGN file
#[derive(Args)]
#[command(after_help = "A drop takes one or two searches, of 250 ms each unless a limit is given.

Examples:
  tabiya review games.pgn --out review.html
  echo \"1. d4 Nc6 2. e3 Nf6\" | tabiya review - --variant equinox")]
pub(in crate::cli) struct ReviewArgs {
    /// PGN or bare scores; - is stdin
    #[arg(value_name = "GAME.pgn")]
    file: PathBuf,
    /// The variant of games that have no Variant tag
    #[arg(long)]
    variant: Option<Variant>,
    /// [default: what the ending of --out says, or else text]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file, not to stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Text, Self::Pgn, Self::Json, Self::Html]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(["text", "pgn", "json", "html"][*self as usize].into())
    }
}

impl ReviewArgs {
    pub(super) fn run(&self) -> Fallible {
        let mut games = Reader::new(self.open()?, self.variant).peekable();
        if games.peek().is_none() {
            return Err(format!("{} holds no game", self.file.display()).into());
        }
        let mut engine = Engine::with_options(self.engine.options())?;
        let of_total = self.count_games().map(|total| format!(" of {total}")).unwrap_or_default();
        let format = chosen_format(self.format, self.out.as_deref()).unwrap_or(Format::Text);

        let (mut seen, mut failed) = (0, 0);
        output::write_to(self.out.as_deref(), |out| {
            let mut writer = ReviewWriter::begin(out, format)?;
            for game in games {
                seen += 1;
                match reviewable(game, seen) {
                    Ok(record) => {
                        let review = self.review_aloud(
                            &mut engine,
                            &record,
                            &format!("game {seen}{of_total}"),
                        );
                        writer.game(&record, &review)?;
                    }
                    Err(problem) => {
                        failed += 1;
                        tell(&format!("error: {}", problem.message));
                        writer.problem(&problem)?;
                    }
                }
            }
            // A report of nothing but errors is not worth an earlier report's file.
            if failed == seen && self.out.is_some() {
                return shortfall(failed, seen);
            }
            Ok(writer.end()?)
        })?;
        shortfall(failed, seen)
    }

    fn is_stdin(&self) -> bool {
        self.file == Path::new("-")
    }

    fn open(&self) -> Result<Box<dyn Read>, String> {
        if self.is_stdin() {
            return Ok(Box::new(io::stdin()));
        }
        let name = self.file.display();
        let file =
            File::open(&self.file).map_err(|cause| format!("cannot read {name}: {cause}"))?;
        let real = |path: &Path| fs::canonicalize(path).ok();
        if self.out.as_deref().and_then(real).is_some_and(|out| Some(out) == real(&self.file)) {
            return Err(format!("--out would overwrite the games in {name}"));
        }
        Ok(Box::new(file))
    }

    fn count_games(&self) -> Option<usize> {
        let facts = fs::metadata(&self.file).ok().filter(|_| !self.is_stdin())?;
        let file = (facts.is_file() && facts.len() <= LARGEST_COUNTED_FILE)
            .then(|| File::open(&self.file));
        Some(Reader::new(file?.ok()?, self.variant).count())
    }

    /// A terminal gets a bar, and a log gets one line a game.
    fn review_aloud(&self, engine: &mut Engine, record: &Record, title: &str) -> Review {
        let style = ProgressStyle::with_template("{prefix} [{bar:32}] drop {pos} of {len}");
        let style = style.expect("the template is sound").progress_chars("=> ");
        let bar = ProgressBar::no_length().with_style(style).with_prefix(title.to_owned());
        if bar.is_hidden() {
            tell(&format!("reviewing {title}"));
        }
        let limits = self.limits.or_movetime(DEFAULT_MOVETIME_MS);
        let review = review(engine, &record.game, &limits, &Control::new(), |so_far| {
            bar.set_length(so_far.total_drops as u64);
            bar.set_position(so_far.drops.len() as u64);
        });
        bar.finish_and_clear();
        review
    }
}

fn reviewable(game: Result<Record, ReadError>, number: usize) -> Result<Record, Problem> {
    let record = game.map_err(|error| {
        let hint =
            if matches!(error.fault, Fault::MissingVariant(_)) { ": give --variant" } else { "" };
        Problem {
            line: Some(error.line),
            code: error.fault.code(),
            message: format!("{error}{hint}"),
        }
    })?;
    if record.game.start().is_drop_phase() && !record.game.moves().is_empty() {
        return Ok(record);
    }
    let (code, variant) = ("no-drops", record.game.variant());
    let message = format!("game {number}: this game of {variant} has no drops to judge ({code})");
    Err(Problem { line: None, code, message })
}

fn shortfall(failed: usize, seen: usize) -> Fallible {
    match (failed, seen) {
        (0, _) => Ok(()),
        (_, 1) => Err("the game could not be reviewed".into()),
        _ => Err(format!("{failed} of {seen} games could not be reviewed").into()),
    }
}

fn tell(news: &str) {
    // The review matters more than its commentary.
    let _ = writeln!(io::stderr(), "{news}");
}
