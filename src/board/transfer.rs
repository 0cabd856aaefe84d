//! Games from PGN and FEN, and to PGN. Rule files, checked, tidied and put into words.

use serde::{Deserialize, Serialize};
use tabiya_rules::notation::pgn::{self, Fault, Reader, Record, tag};
use tabiya_rules::notation::{self, rule_file, text};
use tabiya_rules::{Position, RuleSet, Variant};

use crate::error::Error;
use crate::lines::Lines;
use crate::view::{self, Ending, GameMoves, MOST_PLIES, Ply, parse_variant};

const MOST_GAMES: usize = 200;
/// Variations included. A tree of this size can still be sent back in one request.
const MOST_MOVES: usize = 10_000;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Found {
    games: Vec<Imported>,
    /// One for each game that could not be read.
    errors: Vec<String>,
    /// What a game could be, if one names no variant and its moves leave it open.
    variants: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Imported {
    variant: String,
    fen: Option<String>,
    moves: Vec<Ply>,
    lines: Lines,
    tags: Vec<(String, String)>,
    ending: Option<Ending>,
    /// The text's own words on how the game ended.
    closing: Option<String>,
}

impl From<Record> for Imported {
    fn from(mut record: Record) -> Self {
        let lines = Lines::take(&mut record);
        let Record { game, tags, result, ending: closing, .. } = record;
        let is_usual_start = *game.start() == Position::start(game.rules());
        let reason = closing.clone().or(game.outcome().map(|outcome| outcome.to_string()));
        let reason = reason.unwrap_or_else(|| "The game ended here".to_owned());
        Self {
            variant: view::variant(&game.rules()),
            fen: (!is_usual_start).then(|| notation::fen(game.start())),
            moves: Ply::all(&game),
            lines,
            tags,
            ending: result.map(|result| Ending::new(result, reason)),
            closing,
        }
    }
}

/// The variant is for text that names none, and `auto` leaves it to be worked out.
pub fn import(variant: &str, file: &[u8]) -> Result<Found, Error> {
    let fallback = (variant != "auto").then(|| parse_variant(variant)).transpose()?;
    let text = text::decode(file);
    let Some(fen) = as_fen(&text) else { return Ok(read_pgn(&text, fallback)) };
    let record = pgn::read_one(Some(fen), "", fallback)?;
    Ok(Found { games: record.into_iter().map(Imported::from).collect(), ..Found::default() })
}

fn as_fen(text: &str) -> Option<&str> {
    let text = text.trim();
    let is_board = text.split_whitespace().next()?.matches('/').count() > 2;
    (is_board && !text.starts_with(['[', '{', ';', '%'])).then_some(text)
}

fn read_pgn(text: &str, fallback: Option<RuleSet>) -> Found {
    let mut found = Found::default();
    for (number, record) in (1..).zip(Reader::new(text.as_bytes(), fallback)) {
        if number > MOST_GAMES {
            found.errors.push(format!("only the first {MOST_GAMES} games are listed"));
            break;
        }
        match record.map(Imported::from) {
            Ok(game) if game.moves.len() > MOST_PLIES => {
                found.errors.push(format!("game {number} is longer than {MOST_PLIES} plies"));
            }
            Ok(game) if game.lines.moves.len() > MOST_MOVES => {
                found.errors.push(format!("game {number} has more than {MOST_MOVES} moves in all"));
            }
            Ok(game) => found.games.push(game),
            Err(error) => {
                if let (Fault::MissingVariant(all), []) = (&error.fault, &found.variants[..]) {
                    found.variants = all.iter().map(Variant::to_string).collect();
                }
                found.errors.push(error.to_string());
            }
        }
    }
    if found.games.is_empty() && found.errors.is_empty() {
        found.errors.push("the text holds no game and no position".to_owned());
    }
    found
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Export {
    game: GameMoves,
    /// The whole tree from the game's start, in place of its moves.
    lines: Option<Lines>,
    #[serde(default)]
    tags: Vec<(String, String)>,
    /// For an end that the rules do not show, such as a resignation.
    ending: Option<Ending>,
}

pub fn export(request: Export) -> Result<String, Error> {
    let game = request.game.replay()?;
    let mut record = match request.lines {
        Some(lines) => lines.into_record(game)?,
        None => Record::new(game),
    };
    let bad = |what, text: &String| Error::Syntax { text: text.clone(), what };
    if tag::are_too_many(request.tags.iter().map(|(name, _)| name.as_str())) {
        return Err(Fault::TooManyTags.into());
    }
    for (name, value) in &request.tags {
        if name.is_empty() || !name.chars().all(tag::is_name_character) {
            return Err(bad("tag name", name));
        }
        record.set_tag(name, value);
    }
    if let Some(Ending { result, reason }) = &request.ending {
        record.result = Some(result.parse().map_err(|_| bad("result", result))?);
        record.ending = Some(reason.clone());
    }
    Ok(record.to_string())
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rules {
    /// What a request names them by.
    variant: String,
    /// With every key, each on a line of its own.
    file: String,
    sentences: Vec<String>,
}

pub fn read_rules(file_or_name: &[u8]) -> Result<Rules, Error> {
    let built_in = str::from_utf8(file_or_name).ok().and_then(|name| name.parse().ok());
    let rules = built_in.map_or_else(|| rule_file::parse(file_or_name), Ok)?;
    let (file, sentences) = (rule_file::text(&rules), rule_file::sentences(&rules));
    Ok(Rules { variant: view::variant(&rules), file, sentences })
}
