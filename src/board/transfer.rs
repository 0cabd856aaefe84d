//! What comes in and goes out as text: games as PGN and FEN, with their trees, and rule files.

use serde::{Deserialize, Serialize};
use shakmaty::Move;
use tabiya_rules::notation::pgn::{
    self, Annotation, DEEPEST_VARIATION, Fault, Reader, Record, Variation, tag,
};
use tabiya_rules::notation::{self, rule_file, text};
use tabiya_rules::{Game, Position, RuleSet, Variant};

use crate::error::Error;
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
    lines: Lines,
    tags: Vec<(String, String)>,
    /// Its reason is the text's own words, if any. Its result is `*` if a draw went unclaimed.
    ending: Option<Ending>,
}

impl From<Record> for Imported {
    fn from(mut record: Record) -> Self {
        let lines = Lines::take(&mut record);
        let Record { game, tags, result, ending, .. } = record;
        let unclaimed = game.outcome().filter(|_| lines.played > 0).map(|_| "*".to_owned());
        let result = result.map(|result| result.to_string()).or(unclaimed);
        let is_usual_start = *game.start() == Position::start(game.rules());
        Self {
            variant: view::variant(&game.rules()),
            fen: (!is_usual_start).then(|| notation::fen(game.start())),
            lines,
            tags,
            ending: result.map(|result| Ending { result, reason: ending.unwrap_or_default() }),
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
        match record.map(|record| (record.game.moves().len(), Imported::from(record))) {
            Ok((plies, _)) if plies > MOST_PLIES => {
                found.errors.push(format!("game {number} is longer than {MOST_PLIES} plies"));
            }
            Ok((_, game)) if game.lines.moves.len() > MOST_MOVES => {
                found.errors.push(format!("game {number} has more than {MOST_MOVES} moves in all"));
            }
            Ok((_, game)) => found.games.push(game),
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
    if tag::are_too_many(request.tags.iter().map(|(name, _)| name.as_str())) {
        return Err(Fault::TooManyTags.into());
    }
    for (name, value) in &request.tags {
        if name.is_empty() || !name.chars().all(tag::is_name_character) {
            return Err(Error::Syntax { text: name.clone(), what: "tag name" });
        }
        record.set_tag(name, value);
    }
    if let Some(Ending { result, reason }) = &request.ending {
        record.set_stated_result(view::parse_result(Some(result))?);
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

/// Marks a game that has no move to repeat: its trial moves stand where the main line would.
const ONLY_TRIALS: &str = "OnlyTrialMoves";

/// A tree of moves, flat so that no depth is too great for JSON.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Lines {
    /// The comment before the first move.
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    moves: Vec<Entry>,
    /// The plies of the main line, which takes each position's first move.
    played: usize,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
struct Entry {
    /// The earlier entry that it follows, counted from 1, or 0 for the start.
    parent: usize,
    #[serde(flatten)]
    ply: Ply,
    /// The comment before a variation's first move.
    #[serde(skip_serializing_if = "Option::is_none")]
    preface: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    glyphs: Option<Vec<u8>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
}

impl Lines {
    /// Takes the moves' notes out of the record.
    fn take(record: &mut Record) -> Self {
        let moves = record.game.moves().to_vec();
        let mut annotations = std::mem::take(&mut record.annotations);
        let last = moves.len().checked_sub(1);
        let trials = last.and_then(|last| take_trials(annotations.get_mut(last)?, moves[last]));
        let mut lines =
            Self { comment: record.preface.take(), moves: Vec::new(), played: moves.len() };
        let main = Variation { moves, annotations, ..Variation::default() };
        let end = lines.add(0, record.game.start().clone(), main);
        if let Some(trials) = trials {
            lines.add(end, record.game.position().clone(), trials);
        }
        if record.tag(ONLY_TRIALS).is_some() {
            record.tags.retain(|(name, _)| name != ONLY_TRIALS);
            // What the rules say of the trials is not the game's result.
            if record.game.outcome().is_some() && record.ending.is_none() {
                record.result = None;
            }
            lines.played = 0;
        }
        lines
    }

    /// Returns the line's last entry. Words that are no moves are kept as a comment.
    fn add(&mut self, mut parent: usize, mut position: Position, line: Variation) -> usize {
        let Variation { mut preface, moves, annotations, unplayed } = line;
        let mut annotations = annotations.into_iter();
        for mv in moves {
            let Annotation { glyphs, comment, variations } = annotations.next().unwrap_or_default();
            let glyphs = Some(glyphs).filter(|glyphs| !glyphs.is_empty());
            let ply = Ply::new(&position, mv);
            self.moves.push(Entry { parent, ply, preface: preface.take(), glyphs, comment });
            let entry = self.moves.len();
            for variation in variations {
                if variation.moves.is_empty() {
                    self.remark(entry, [variation.preface, variation.unplayed]);
                } else {
                    self.add(parent, position.clone(), variation);
                }
            }
            (parent, position) = (entry, position.after(mv));
        }
        self.remark(parent, [unplayed]);
        parent
    }

    fn remark(&mut self, entry: usize, texts: impl IntoIterator<Item = Option<String>>) {
        for text in texts.into_iter().flatten() {
            let comment = &mut self.moves[entry - 1].comment;
            *comment = Some(comment.take().map_or(text.clone(), |old| format!("{old} {text}")));
        }
    }

    /// The record of these moves from a game's start. PGN has no place for moves that were tried
    /// after the last, so they become a variation that begins with that last move again.
    fn into_record(self, mut game: Game) -> Result<Record, Error> {
        game.truncate(0);
        let tree = Tree::check(&self.moves, game.start())?;
        let Variation { mut moves, mut annotations, .. } = tree.line(&tree.children[0], 0)?;
        let has_only_trials = self.played == 0 && !moves.is_empty();
        if let Some(last) = self.played.checked_sub(1).filter(|last| last + 1 < moves.len()) {
            let trials = Variation {
                moves: moves[last..].to_vec(),
                annotations: [vec![Annotation::default()], annotations.split_off(last + 1)]
                    .concat(),
                ..Variation::default()
            };
            annotations[last].variations.push(trials);
            moves.truncate(last + 1);
        }
        for mv in moves {
            game.play(mv).expect("the tree was checked");
        }
        let mut record = Record { preface: self.comment, annotations, ..Record::new(game) };
        record.ending = None;
        if has_only_trials {
            record.set_tag(ONLY_TRIALS, "1");
            record.result = None;
        }
        Ok(record)
    }
}

/// The rest of a last variation that only repeats the move and goes on.
fn take_trials(annotation: &mut Annotation, last: Move) -> Option<Variation> {
    let mut line = annotation.variations.pop_if(|line| {
        let is_bare = line.annotations.first().is_none_or(|first| *first == Annotation::default());
        line.moves.len() > 1 && line.moves[0] == last && line.preface.is_none() && is_bare
    })?;
    line.moves.remove(0);
    line.annotations.drain(..line.annotations.len().min(1));
    Some(line)
}

/// Entries whose moves are legal, with the children of the start and of each.
struct Tree<'a> {
    entries: &'a [Entry],
    moves: Vec<Move>,
    children: Vec<Vec<usize>>,
}

impl<'a> Tree<'a> {
    fn check(entries: &'a [Entry], start: &Position) -> Result<Self, Error> {
        let mut tree = Self { entries, moves: Vec::new(), children: vec![Vec::new()] };
        let mut positions = vec![start.clone()];
        for Entry { parent, ply, .. } in entries {
            let position = positions.get(*parent).ok_or(Error::Orphan)?;
            let mv = notation::parse_uci(position, &ply.uci).map_err(|error| Error::Move {
                token: ply.uci.clone(),
                reason: error.to_string(),
                error,
            })?;
            positions.push(position.after(mv));
            tree.moves.push(mv);
            tree.children[*parent].push(tree.moves.len());
            tree.children.push(Vec::new());
        }
        Ok(tree)
    }

    /// The line that begins with the first of these entries, and has the others as variations.
    fn line<'b>(&'b self, mut choices: &'b [usize], depth: usize) -> Result<Variation, Fault> {
        // One level is kept for the trial moves.
        if depth >= DEEPEST_VARIATION {
            return Err(Fault::TooDeep);
        }
        let preface = choices.first().and_then(|first| self.entries[first - 1].preface.clone());
        let mut line = Variation { preface, ..Variation::default() };
        while let Some((&first, others)) = choices.split_first() {
            let Entry { glyphs, comment, .. } = &self.entries[first - 1];
            let variations = others.chunks(1).map(|start| self.line(start, depth + 1));
            let (glyphs, comment) = (glyphs.clone().unwrap_or_default(), comment.clone());
            let variations = variations.collect::<Result<_, _>>()?;
            line.moves.push(self.moves[first - 1]);
            line.annotations.push(Annotation { glyphs, comment, variations });
            choices = &self.children[first];
        }
        Ok(line)
    }
}
