//! A file of games, read one by one.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use indicatif::ProgressBar;
use tabiya_files::LoadedRules;
use tabiya_files::{Draft, Policy};
use tabiya_report::Problem;
use tabiya_rules::RuleSet;
use tabiya_rules::notation::pgn::{Fault, ReadError, Reader, Record};

use super::args::OutputArgs;
use super::progress;
use crate::Fallible;

/// Counting the games of a larger file would delay the first.
const LARGEST_COUNTED_FILE: u64 = 10_000_000;

#[derive(Args)]
pub(super) struct GamesArgs {
    /// PGN or bare scores; - is stdin
    #[arg(value_name = "GAMES.pgn")]
    pub file: PathBuf,
    /// The variant or rule file of games that have no Variant tag
    #[arg(long, value_parser = crate::args::variant)]
    pub variant: Option<LoadedRules>,
}

/// A game's number from 1, the game, and why it breaks off if it does.
type Usable = (usize, Record, Option<Problem>);

/// It names each bad game on stderr.
pub(super) struct Games {
    records: std::iter::Peekable<Reader<Box<dyn Read>>>,
    seen: usize,
    failed: usize,
    broken_off: usize,
}

impl GamesArgs {
    pub(super) fn rules(&self) -> Option<RuleSet> {
        self.variant.as_ref().map(|game| game.rules)
    }

    /// The games, and the place for what is made of them.
    pub(super) fn open<F: ValueEnum + Copy + Send + Sync>(
        &self,
        output: &OutputArgs<F>,
        policy: &mut Policy,
    ) -> Fallible<(Games, Draft)> {
        policy.reads_rules(&self.variant);
        policy.reads("the file of games", [&self.file]);
        let draft = output.open(policy)?;
        let name = self.file.display();
        let source: Box<dyn Read> = if self.file == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(
                File::open(&self.file).map_err(|cause| format!("cannot read {name}: {cause}"))?,
            )
        };
        let mut records = Reader::new(source, self.rules()).peekable();
        records.peek().ok_or_else(|| format!("{name} holds no game"))?;
        Ok((Games { records, seen: 0, failed: 0, broken_off: 0 }, draft))
    }

    /// Makes a bar for the turns of a numbered game.
    pub(super) fn progress(&self) -> impl Fn(usize, &Record) -> ProgressBar + use<> {
        let facts = fs::metadata(&self.file).ok().filter(|_| self.file != Path::new("-"));
        let small = facts.filter(|facts| facts.is_file() && facts.len() <= LARGEST_COUNTED_FILE);
        let file = small.and_then(|_| File::open(&self.file).ok());
        let total = file.map(|file| format!(" of {}", Reader::new(file, self.rules()).count()));
        move |number, record| {
            let task = format!("reviewing game {number}{}", total.as_deref().unwrap_or_default());
            progress::bar(task, record.game.moves().len())
        }
    }
}

impl Iterator for Games {
    type Item = Result<Usable, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.records.next()?;
        self.seen += 1;
        let game = usable(game, self.seen);
        if let Ok((.., Some(problem))) | Err(problem) = &game {
            *(if game.is_ok() { &mut self.broken_off } else { &mut self.failed }) += 1;
            progress::tell(&format!("error: {}", problem.message));
        }
        Some(game)
    }
}

impl Games {
    /// Fails if no game could be used: such a report is not worth an earlier one's file.
    pub(super) fn must_have_any(&self) -> Fallible {
        if self.failed == self.seen { self.must_have_all() } else { Ok(()) }
    }

    pub(super) fn must_have_all(&self) -> Fallible {
        let how = if self.broken_off > 0 { "used in full" } else { "used" };
        match (self.failed + self.broken_off, self.seen) {
            (0, _) => Ok(()),
            (_, 1) => Err(format!("the game could not be {how}").into()),
            (failed, seen) => Err(format!("{failed} of {seen} games could not be {how}").into()),
        }
    }
}

fn usable(game: Result<Record, ReadError>, number: usize) -> Result<Usable, Problem> {
    let record = match game {
        Ok(record) => record,
        Err(error) => {
            let hint = match (&error.fault, error.partial.as_ref().map(|it| it.game.moves().len()))
            {
                (_, Some(plies)) => format!(": only the first {plies} plies are used"),
                (Fault::MissingVariant(_), _) => ": give --variant".to_owned(),
                _ => String::new(),
            };
            let (line, code) = (Some(error.line), error.fault.code());
            let problem = Problem { line, code, message: format!("{error}{hint}") };
            let Some(partial) = error.partial else { return Err(problem) };
            return Ok((number, *partial, Some(problem)));
        }
    };
    if record.game.moves().is_empty() {
        let message = format!("game {number}: it has no drops or moves (no-drops)");
        return Err(Problem { line: None, code: "no-drops", message });
    }
    Ok((number, record, None))
}
