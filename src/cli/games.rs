//! `tabiya review`, `explore`, `players` and `puzzles`, which read a file of games one by one.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, ValueEnum, value_parser};
use serde_json::json;
use tabiya_analysis::{Explorer, Players, Puzzles};
use tabiya_files::rule_file::name_or_file;
use tabiya_files::{LoadedRules, Policy, Progress};
use tabiya_report as report;
use tabiya_report::{Problem, ReviewWriter};
use tabiya_rules::notation::names::quoted;
use tabiya_rules::notation::pgn::{Fault, ReadError, Reader, Record};
use tabiya_rules::{Game, RuleSet};

use crate::args::{PositionArgs, SearchArgs};
use crate::output::{Format, OutputArgs, Plain, Report};

/// Counting the games of a larger file would delay the first.
const LARGEST_COUNTED_FILE: u64 = 10_000_000;

#[derive(Args)]
struct GamesArgs {
    /// PGN or bare scores; - is stdin
    #[arg(value_name = "GAMES.pgn")]
    file: PathBuf,
    /// The variant or rule file of games that have no Variant tag
    #[arg(long, value_parser = name_or_file)]
    variant: Option<LoadedRules>,
}

/// A game's number from 1, the game, and why it breaks off if it does.
type Usable = (usize, Record, Option<Problem>);

/// It names each bad game on stderr.
struct Games {
    records: std::iter::Peekable<Reader<Box<dyn Read>>>,
    seen: usize,
    failed: usize,
    broken_off: usize,
}

impl GamesArgs {
    fn rules(&self) -> Option<RuleSet> {
        self.variant.as_ref().map(|game| game.rules)
    }

    /// The games, and the place for what is made of them.
    fn open<F: ValueEnum + Copy + Send + Sync>(
        &self,
        output: &OutputArgs<F>,
        policy: &mut Policy,
    ) -> Result<(Games, Report<F>)> {
        policy.reads_rules(&self.variant);
        policy.reads("the file of games", [&self.file]);
        let out = output.open(policy)?;
        let name = self.file.display();
        let source: Box<dyn Read> = if self.file == Path::new("-") {
            Box::new(io::stdin())
        } else {
            Box::new(
                File::open(&self.file).map_err(|cause| anyhow!("cannot read {name}: {cause}"))?,
            )
        };
        let mut records = Reader::new(source, self.rules()).peekable();
        records.peek().with_context(|| format!("{name} holds no game"))?;
        Ok((Games { records, seen: 0, failed: 0, broken_off: 0 }, out))
    }

    /// Makes a bar for the turns of a numbered game.
    fn progress(&self) -> impl Fn(usize, &Record) -> Progress + use<> {
        let facts = fs::metadata(&self.file).ok().filter(|_| self.file != Path::new("-"));
        let small = facts.filter(|facts| facts.is_file() && facts.len() <= LARGEST_COUNTED_FILE);
        let file = small.and_then(|_| File::open(&self.file).ok());
        let total = file.map(|file| format!(" of {}", Reader::new(file, self.rules()).count()));
        move |number, record| {
            let task = format!("reviewing game {number}{}", total.as_deref().unwrap_or_default());
            Progress::new(&task, record.game.moves().len())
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
            // The report matters more than its commentary.
            let _ = writeln!(io::stderr(), "error: {}", problem.message);
        }
        Some(game)
    }
}

impl Games {
    /// Fails if no game could be used: such a report is not worth an earlier one's file.
    fn must_have_any(&self) -> Result<()> {
        if self.failed == self.seen { self.must_have_all() } else { Ok(()) }
    }

    fn must_have_all(&self) -> Result<()> {
        let how = if self.broken_off > 0 { "used in full" } else { "used" };
        match (self.failed + self.broken_off, self.seen) {
            (0, _) => Ok(()),
            (_, 1) => bail!("the game could not be {how}"),
            (failed, seen) => bail!("{failed} of {seen} games could not be {how}"),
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

/// Judges every drop and move of every game in a PGN file
#[derive(Args)]
#[command(after_help = "A first look takes 60,000 nodes unless a limit is given. A verdict is \
confirmed at three times that, or nine.

Examples:
  tabiya review games.pgn --threads 2 --out review.html
  echo \"1. d4 Nc6 2. e3 Nf6\" | tabiya review - --variant equinox")]
pub struct ReviewArgs {
    #[command(flatten)]
    games: GamesArgs,
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    search: SearchArgs,
}

impl ReviewArgs {
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let (mut games, mut out) = self.games.open(&self.output, policy)?;
        let (progress, mut pool) =
            (self.games.progress(), self.search.pool(self.games.variant.as_ref())?);
        let mut writer = ReviewWriter::begin(&mut out.draft, out.format.into())?;
        for game in &mut games {
            match game {
                Ok((number, record, rest)) => {
                    let bar = progress(number, &record);
                    let review = pool.review_record(&record, move |_| bar.advance(1));
                    writer.game(&record, &review, rest.as_ref())?;
                }
                Err(problem) => writer.problem(&problem)?,
            }
        }
        self.output.out.as_ref().map_or(Ok(()), |_| games.must_have_any())?;
        writer.end()?;
        out.finish("")?;
        games.must_have_all()
    }
}

/// Shows what was played in a position of a file's games, and how it scored
#[derive(Args)]
#[command(after_help = "Without --variant, the variant is that of the first game.

Example:
  tabiya explore games.pgn --moves \"1. d4 Nc6\" --plies 3")]
pub struct ExploreArgs {
    #[command(flatten)]
    games: GamesArgs,
    #[command(flatten)]
    position: PositionArgs,
    /// How many plies to follow
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..=64))]
    plies: u8,
    /// How many drops or moves to list in each position [default: all]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    top: Option<u16>,
    #[command(flatten)]
    output: OutputArgs<Plain>,
}

impl ExploreArgs {
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let (mut games, mut out) = self.games.open(&self.output, policy)?;
        let Some((_, first, _)) = games.by_ref().flatten().next() else {
            return games.must_have_any();
        };
        let variant = self.games.rules().unwrap_or(first.game.rules());
        let asked = if self.position.is_given() {
            self.position.game(Some(variant))?
        } else {
            Game::new(variant)
        };
        let mut explorer = Explorer::new(&asked, self.plies.into());
        for record in std::iter::once(first).chain(games.by_ref().flatten().map(|game| game.1)) {
            explorer.add(&record.game, record.result);
        }
        let top = self.top.unwrap_or(u16::MAX).into();
        let explored = explorer.explore(top);
        match out.format {
            Plain::Json => report::write_json(&explored, &mut out.draft)?,
            format => {
                report::explorer::write(&explored, matches!(format, Plain::Html), &mut out.draft)?;
            }
        }
        out.finish("")?;
        games.must_have_all()
    }
}

/// Gives each player's accuracy, recurring errors and favourite squares over a file of games
#[derive(Args)]
#[command(after_help = "Turns are judged as by `tabiya review`.

Example:
  tabiya players club.pgn --player \"Ann Lee\" --threads 2 --out ann.html")]
pub struct PlayersArgs {
    #[command(flatten)]
    games: GamesArgs,
    /// Judge only this player's turns
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    #[command(flatten)]
    output: OutputArgs<Plain>,
    #[command(flatten)]
    search: SearchArgs,
}

impl PlayersArgs {
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let (mut games, out) = self.games.open(&self.output, policy)?;
        let mut pool = self.search.pool(self.games.variant.as_ref())?;
        let (mut players, progress) = (Players::new(self.player.as_deref()), self.games.progress());
        let step = if self.player.is_some() { 2 } else { 1 };
        for (number, record, _) in games.by_ref().flatten() {
            let bar = progress(number, &record);
            players.add(&mut pool, number, &record, |_| bar.advance(step));
        }
        games.must_have_any()?;
        let players = players.finish();
        if let (Some(name), []) = (&self.player, &players[..]) {
            bail!("no game has a player called {}", quoted(name));
        }
        let document = report::players(&players);
        out.write("Players", &json!({ "players": players }), document)?;
        games.must_have_all()
    }
}

/// Turns the mistakes in a file of games into puzzles with one clearly best answer
#[derive(Args)]
#[command(after_help = "Turns are judged as by `tabiya review`.

Example:
  tabiya puzzles club.pgn --threads 2 --out puzzles.html")]
pub struct PuzzlesArgs {
    #[command(flatten)]
    games: GamesArgs,
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    search: SearchArgs,
}

impl PuzzlesArgs {
    pub fn run(&self, policy: &mut Policy) -> Result<()> {
        let (mut games, out) = self.games.open(&self.output, policy)?;
        let mut pool = self.search.pool(self.games.variant.as_ref())?;
        let (mut puzzles, progress) = (Puzzles::default(), self.games.progress());
        for (number, record, _) in games.by_ref().flatten() {
            let bar = progress(number, &record);
            puzzles.add(&mut pool, number, &record.game, || bar.advance(1));
        }
        games.must_have_any()?;
        let text = match out.format {
            Format::Text => report::puzzles(&puzzles).text,
            Format::Pgn => report::puzzles_pgn(&puzzles),
            Format::Json => report::json(&puzzles)?,
            Format::Html => report::puzzles(&puzzles).page("Puzzles"),
        };
        out.finish(&text)?;
        games.must_have_all()
    }
}
