//! `tabiya analyse`

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, value_parser};
use shakmaty::{Move, Role};

use crate::analysis::picture::poster;
use crate::analysis::report;
use crate::analysis::{AnalysisError, analyse};
use crate::cli::args::{EngineArgs, LimitArgs, chosen_format};
use crate::cli::{Failure, Fallible};
use crate::engine::{Control, Engine};
use crate::notation::pgn::{Fault, Reader, tag};
use crate::notation::{ScoreError, chosen_drops, names, parse_move, score_tokens};
use crate::output;
use crate::rules::{Game, Position, Variant};

/// With the finished setup, this puts the answer on screen within a second.
const DEFAULT_MOVETIME_MS: u64 = 500;

/// Ranks the drops of one position, with a heat map for each piece in hand
#[derive(Args)]
#[command(
    alias = "analyze",
    after_help = "Each search takes 500 ms unless a limit is given.

Examples:
  tabiya analyse --variant equinox --moves \"1. d4 Nc6 2. e3\" --why Na8
  tabiya analyse --variant randomopening --piece knight --out knight.svg"
)]
pub(in crate::cli) struct AnalyseArgs {
    /// randomopening, equinox, equinox-g1 or placement; needed unless the position shows it
    #[arg(long, required_unless_present_any = ["fen", "moves"])]
    variant: Option<Variant>,
    /// The position, with the hands in brackets [default: the variant's start]
    #[arg(long)]
    fen: Option<String>,
    /// Drops to make first: a bare score, or one game of PGN
    #[arg(long, value_name = "SCORE")]
    moves: Option<String>,
    /// Rank only these pieces, by letter or name
    #[arg(long, value_delimiter = ',', value_parser = parse_role)]
    piece: Vec<Role>,
    /// Rank only these drops, as in "Nf3 e4"
    #[arg(long, value_name = "DROPS")]
    only: Option<String>,
    /// Explain this drop against the best
    #[arg(long, value_name = "DROP")]
    why: Option<String>,
    /// How many drops to list
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(1..))]
    top: u16,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Svg,
    Html,
}

impl AnalyseArgs {
    pub(super) fn run(&self) -> Fallible {
        let game = self.game()?;
        if !game.position().is_drop_phase() {
            return Err(format!(
                "{}: `tabiya review` judges a finished setup",
                AnalysisError::NothingInHand
            )
            .into());
        }
        let chosen = self
            .why
            .as_deref()
            .map(|token| parse_drop(game.position(), token.trim()))
            .transpose()?;
        let mut limits = self.limits.or_movetime(DEFAULT_MOVETIME_MS);
        limits.search_moves = self.narrowed(game.position(), chosen)?;
        let mut engine = Engine::with_options(self.engine.options())?;

        let path = self.out.as_deref();
        let format = chosen_format(self.format, path).unwrap_or(Format::Text);
        let is_coloured =
            path.is_none() && anstream::stdout().current_choice() != anstream::ColorChoice::Never;
        output::write_to(path, |out| {
            let control = Control::new();
            let mut analysis = analyse(&mut engine, &game, &limits, &control, |_| {})?;
            if let Some(drop) = chosen {
                analysis.explain(&mut engine, &game, drop, &limits, &control)?;
            }
            let document = || report::analysis::document(&analysis, self.top.into(), is_coloured);
            let report = match format {
                Format::Text => document().text,
                Format::Json => report::json(&analysis)?,
                Format::Svg => poster::draw(&analysis, self.top.into()).0,
                Format::Html => document().page(&analysis.title()),
            };
            Ok(out.write_all(report.as_bytes())?)
        })
    }

    /// The flags are read as a game of PGN, so that they take all that `review` takes.
    fn game(&self) -> Result<Game, Failure> {
        let fen = self.fen.as_ref().map(|fen| tag::written("FEN", fen));
        let text = fen.unwrap_or_default() + self.moves.as_deref().unwrap_or_default();
        let mut games = Reader::new(text.as_bytes(), self.variant);
        let ask = |cause: &str| {
            clap::Error::raw(
                ErrorKind::MissingRequiredArgument,
                format!("{cause}: give --variant\n"),
            )
        };
        match games.next() {
            None => Ok(Game::new(self.variant.ok_or_else(|| ask("there is no position"))?)),
            Some(Ok(_)) if games.next().is_some() => Err("--moves holds more than one game".into()),
            Some(Ok(record)) => Ok(record.game),
            Some(Err(error)) => Err(match error.fault {
                fault @ Fault::MissingVariant(_) => ask(&fault.to_string()).into(),
                fault => format!("{fault} ({})", fault.code()).into(),
            }),
        }
    }

    /// The drops that `--piece` and `--only` name, with the one to explain. Empty means all.
    fn narrowed(&self, position: &Position, chosen: Option<Move>) -> Result<Vec<Move>, Failure> {
        let tokens = score_tokens(self.only.as_deref().unwrap_or_default());
        let mut named: Vec<Move> =
            tokens.map(|token| parse_drop(position, token)).collect::<Result<_, _>>()?;
        if named.is_empty() && self.piece.is_empty() {
            return Ok(named);
        }
        named.extend(chosen);
        let drops = chosen_drops(position, &self.piece, &named)?;
        let has_no_square = |role: &&Role| drops.iter().all(|drop| drop.role() != **role);
        if let Some(&role) = self.piece.iter().find(has_no_square) {
            let (side, piece) = (names::side(position.turn()), names::role(role));
            return Err(format!("{side} has no legal square for a {piece}").into());
        }
        Ok(drops)
    }
}

fn parse_drop(position: &Position, token: &str) -> Result<Move, String> {
    parse_move(position, token).map_err(|cause| {
        let code = cause.code();
        format!("{} ({code})", ScoreError::new(position, token, cause))
    })
}

fn parse_role(text: &str) -> Result<Role, &'static str> {
    names::parse_role(text)
        .ok_or("choose king, queen, rook, bishop, knight or pawn, or one of KQRBNP")
}
