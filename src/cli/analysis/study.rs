//! `tabiya explore`, `tabiya players` and `tabiya puzzles`: one report over a whole file of games.

use clap::{Args, value_parser};
use serde_json::json;
use tabiya_analysis::{Explorer, Players, Puzzles};
use tabiya_files::Policy;
use tabiya_report as report;
use tabiya_rules::Game;
use tabiya_rules::notation::names::quoted;

use super::args::{Format, OutputArgs, Plain, PositionArgs, SearchArgs};
use super::games::GamesArgs;
use crate::Fallible;

/// Shows what was played in a position of a file's games, and how it scored
#[derive(Args)]
#[command(after_help = "Without --variant, the variant is that of the first game.

Example:
  tabiya explore games.pgn --moves \"1. d4 Nc6\" --plies 3")]
pub(crate) struct ExploreArgs {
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
    pub(super) fn run(&self, policy: &mut Policy) -> Fallible {
        let (mut games, mut draft) = self.games.open(&self.output, policy)?;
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
        match self.output.format() {
            Plain::Json => report::write_json(&explored, &mut draft)?,
            format => {
                report::explorer::write(&explored, matches!(format, Plain::Html), &mut draft)?
            }
        }
        self.output.finish(draft, "")?;
        games.must_have_all()
    }
}

/// Gives each player's accuracy, recurring errors and favourite squares over a file of games
#[derive(Args)]
#[command(after_help = "Turns are judged as by `tabiya review`.

Example:
  tabiya players club.pgn --player \"Ann Lee\" --threads 2 --out ann.html")]
pub(crate) struct PlayersArgs {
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
    pub(super) fn run(&self, policy: &mut Policy) -> Fallible {
        let (mut games, draft) = self.games.open(&self.output, policy)?;
        let mut pool = self.search.pool(self.games.variant.as_ref())?;
        let (mut players, progress) = (Players::new(self.player.as_deref()), self.games.progress());
        let step = if self.player.is_some() { 2 } else { 1 };
        for (number, record, _) in games.by_ref().flatten() {
            let bar = progress(number, &record);
            players.add(&mut pool, number, &record, |_| bar.inc(step));
        }
        games.must_have_any()?;
        let players = players.finish();
        if let (Some(name), []) = (&self.player, &players[..]) {
            return Err(format!("no game has a player called {}", quoted(name)).into());
        }
        let report = self.output.format().spell(
            "Players",
            &json!({ "players": players }),
            report::players(&players),
        )?;
        self.output.finish(draft, &report)?;
        games.must_have_all()
    }
}

/// Turns the mistakes in a file of games into puzzles with one clearly best answer
#[derive(Args)]
#[command(after_help = "Turns are judged as by `tabiya review`.

Example:
  tabiya puzzles club.pgn --threads 2 --out puzzles.html")]
pub(crate) struct PuzzlesArgs {
    #[command(flatten)]
    games: GamesArgs,
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    search: SearchArgs,
}

impl PuzzlesArgs {
    pub(super) fn run(&self, policy: &mut Policy) -> Fallible {
        let (mut games, draft) = self.games.open(&self.output, policy)?;
        let mut pool = self.search.pool(self.games.variant.as_ref())?;
        let (mut puzzles, progress) = (Puzzles::default(), self.games.progress());
        for (number, record, _) in games.by_ref().flatten() {
            let bar = progress(number, &record);
            puzzles.add(&mut pool, number, &record.game, || bar.inc(1));
        }
        games.must_have_any()?;
        let report = match self.output.format() {
            Format::Text => report::puzzles(&puzzles).text,
            Format::Pgn => report::puzzles_pgn(&puzzles),
            Format::Json => report::json(&puzzles)?,
            Format::Html => report::puzzles(&puzzles).page("Puzzles"),
        };
        self.output.finish(draft, &report)?;
        games.must_have_all()
    }
}
