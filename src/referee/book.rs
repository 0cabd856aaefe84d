//! Where games start: a book or the variant's start, then a few random plies.

use std::fs::File;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use fastrand::Rng;
use shakmaty::{ByColor, CastlingMode, Move, Position as _};
use tabiya_rules::FixedSetup;
use tabiya_rules::notation::pgn::Reader;
use tabiya_rules::notation::{epd_position, fen, parse_fen, text, uci};
use tabiya_rules::{Game, Position, RuleSet, Variant};

use super::Error;
use super::player::Entrant;
use super::run::{Stream, pick, rng, shuffle};

const LONGEST_EPD_LINE: u64 = 16 * 1024;

/// How a book is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Epd,
    Pgn,
}

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "epd" | "fen" => Some(Self::Epd),
            "pgn" => Some(Self::Pgn),
            _ => None,
        }
    }

    /// The format that a file's ending names.
    pub fn of(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?)
    }
}

/// A book as the user describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookSpec {
    pub path: PathBuf,
    pub format: Format,
    pub is_shuffled: bool,
    /// How many openings to pass over.
    pub skipped: u64,
    pub most_plies: usize,
}

/// An opening that was checked on loading, kept small because books run to millions.
struct Line {
    fen: Box<str>,
    moves: Box<[Move]>,
}

/// The start of every pair of games.
pub struct Openings {
    variant: RuleSet,
    /// Chess960 for that game alone: `equinox-g1` knows its own castling.
    castling: CastlingMode,
    random_plies: u32,
    lines: Vec<Line>,
    is_shuffled: bool,
    skipped: u64,
    have_drops: bool,
    need_chess960: bool,
}

impl Openings {
    /// Games from the variant's start. In Chess960 that is drawn at random.
    pub fn new(variant: RuleSet, castling: CastlingMode, random_plies: u32) -> Self {
        Self {
            variant,
            castling,
            random_plies,
            lines: Vec::new(),
            is_shuffled: false,
            skipped: 0,
            have_drops: variant.has_drops(),
            need_chess960: castling.is_chess960() || variant.castling_mode().is_chess960(),
        }
    }

    /// Games from a book instead, all of which is checked here.
    pub fn with_book(mut self, book: &BookSpec) -> Result<Self, Error> {
        (self.is_shuffled, self.skipped, self.have_drops) = (book.is_shuffled, book.skipped, false);
        let file = File::open(&book.path).map_err(Error::file(&book.path))?;
        let loaded = match book.format {
            Format::Epd => self.load_epd(file),
            Format::Pgn => self.load_pgn(file, book),
        };
        loaded.map_err(|cause| Error::content(&book.path, cause))?;
        if self.lines.is_empty() {
            return Err(Error::content(&book.path, "the book holds no opening"));
        }
        Ok(self)
    }

    fn load_epd(&mut self, file: File) -> Result<(), String> {
        let mut reader = text::reader(file);
        for number in 1u64.. {
            let mut bytes = Vec::new();
            let read = reader.by_ref().take(LONGEST_EPD_LINE).read_until(b'\n', &mut bytes);
            let text = str::from_utf8(&bytes).unwrap_or_default().trim();
            let added = match read.map_err(|error| error.to_string())? as u64 {
                0 => break,
                LONGEST_EPD_LINE => Err("it is longer than 16 KiB".to_owned()),
                _ if text.is_empty() || text.starts_with('#') => Ok(()),
                _ => self.add(Line { fen: epd_position(text).into(), moves: Box::default() }),
            };
            added.map_err(|cause| format!("line {number}: {cause}"))?;
        }
        Ok(())
    }

    /// Drops that were made under other rules are taken if they are legal, but with a warning.
    fn load_pgn(&mut self, file: File, book: &BookSpec) -> Result<(), String> {
        let mut first_mismatch = None;
        for (number, record) in (1u64..).zip(Reader::new(file, Some(self.variant))) {
            let game = record.map_err(|error| error.to_string())?.game;
            let moves = game.moves().iter().copied().take(book.most_plies).collect();
            let added = self.add(Line { fen: fen(game.start()).into(), moves });
            let mismatch = self.mismatch(&game).map(|cause| format!("game {number}: {cause}"));
            added.map_err(|cause| match &mismatch {
                Some(mismatch) => format!("{mismatch}: {cause}"),
                None => format!("game {number}: {cause}"),
            })?;
            first_mismatch = first_mismatch.or(mismatch);
        }
        if let Some(mismatch) = first_mismatch {
            log::warn!("{}: {mismatch}", book.path.display());
        }
        Ok(())
    }

    fn mismatch(&self, opening: &Game) -> Option<String> {
        let (theirs, ours) = (opening.rules(), self.variant);
        (opening.start().is_drop_phase() && theirs.fingerprint() != ours.fingerprint()).then(|| {
            if theirs.to_string() == ours.to_string() {
                format!("it was made when {ours} had other rules")
            } else {
                format!("it was made for {theirs}, and --variant is {ours}")
            }
        })
    }

    fn add(&mut self, line: Line) -> Result<(), String> {
        let game = self.replay(&line)?;
        if let Some(outcome) = game.outcome() {
            let advice = if line.moves.is_empty() { "" } else { ": cut it short with plies=N" };
            return Err(format!("the game is already over ({outcome}){advice}"));
        }
        self.have_drops |= game.position().is_drop_phase();
        self.need_chess960 |=
            game.start().chess().is_some_and(|it| it.castles().mode().is_chess960());
        self.lines.push(line);
        Ok(())
    }

    fn replay(&self, line: &Line) -> Result<Game, String> {
        let start = parse_fen(self.variant, &line.fen, self.castling);
        let mut game = Game::from_position(self.variant, start.map_err(|it| it.to_string())?);
        let played = line.moves.iter().try_for_each(|&mv| game.play(mv));
        played.map_err(|error| format!("in {}, {error}", self.variant))?;
        Ok(game)
    }

    pub fn rules(&self) -> RuleSet {
        self.variant
    }

    /// How many openings the book has, if there is one.
    pub(crate) fn book_size(&self) -> u64 {
        self.lines.len() as u64
    }

    /// Whether any game starts with drops still to make.
    pub fn have_drops(&self) -> bool {
        self.have_drops
    }

    /// Whether a game may have castling that only Chess960 mode can express.
    pub(super) fn need_chess960(&self) -> bool {
        self.need_chess960
    }

    /// A checksum of what the book and these entrants' armies say, however it is spelled, and of a
    /// network that was learned for the game. It is 0 with none of them.
    pub(super) fn checksum(&self, entrants: &[Entrant]) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for Line { fen, moves } in &self.lines {
            let moves = moves.iter().map(|&mv| uci(mv, CastlingMode::Chess960));
            hasher.update(format!("{fen} {}\n", moves.collect::<String>()).as_bytes());
        }
        for &(role, square) in
            entrants.iter().filter_map(Entrant::army).flat_map(|army| &army.drops)
        {
            hasher.update(&[role as u8, square as u8]);
        }
        for checksum in entrants.iter().filter_map(Entrant::learned_network) {
            hasher.update(&checksum.to_le_bytes());
        }
        hasher.finalize()
    }

    /// Settles the book's order.
    pub(super) fn deal(&mut self, seed: u64) {
        if self.is_shuffled {
            shuffle(&mut self.lines, &mut rng(seed, Stream::BookOrder, 0));
        }
    }

    /// The start of this index. A book that runs out begins again. A side that is given an army
    /// follows it, in place of its random drops.
    pub(super) fn start(
        &self,
        index: u64,
        armies: ByColor<Option<&FixedSetup>>,
        rng: &mut Rng,
    ) -> Game {
        let mut game = match index.wrapping_add(self.skipped).checked_rem(self.lines.len() as u64) {
            Some(at) => self.replay(&self.lines[at as usize]).expect("it was replayed on loading"),
            None if self.castling.is_chess960() => Game::from_position(self.variant, chess960(rng)),
            None => Game::new(self.variant),
        };
        for _ in 0..self.random_plies {
            let position = game.position();
            let random = pick(&position.legal_moves(), rng);
            let planned = armies[position.turn()].and_then(|army| army.choose(position.setup()?));
            let Some(mv) = planned.or(random) else { break };
            // The players, not the dice, are to decide the game.
            if game.position().after(mv).outcome().is_some() || game.play(mv).is_err() {
                break;
            }
        }
        game
    }
}

/// One of the 960 starts, each as likely as any other.
fn chess960(rng: &mut Rng) -> Position {
    let mut rank = *b"rnbqkbnr";
    let is_allowed = |rank: &[u8; 8]| {
        let bishop_files = (0..8).filter(|&file| rank[file] == b'b');
        let castlers = rank.iter().filter(|man| b"rk".contains(man));
        bishop_files.sum::<usize>() % 2 == 1 && castlers.eq(b"rkr")
    };
    shuffle(&mut rank, rng);
    while !is_allowed(&rank) {
        shuffle(&mut rank, rng);
    }
    let black = String::from_utf8_lossy(&rank);
    let text = format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{} w KQkq -", black.to_uppercase());
    parse_fen(Variant::Chess, &text, CastlingMode::Chess960).expect("it is a Chess960 start")
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn there_are_960_starts() {
        let mut rng = Rng::with_seed(1);
        let starts: HashSet<String> = (0..12_000).map(|_| fen(&chess960(&mut rng))).collect();
        assert_eq!(starts.len(), 960);
    }
}
