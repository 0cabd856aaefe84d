//! Whole games with a UCI program, put in terms that it understands.

use std::fmt::Display;
use std::time::{Duration, Instant};

use shakmaty::{CastlingMode, KnownOutcome, Move};
use tabiya_engine::Control;
use tabiya_rules::notation::names::one_word;
use tabiya_rules::notation::{fen, uci};
use tabiya_rules::{Game, Position, RuleSet, Variant};

use super::process::Process;
use super::program::{Duties, Fault, Program};
use super::session::{Answer, Session, needs_chess960, play_phase};
use super::uci::Uci;
use crate::limits::Allowance;

const VARIANT: &str = "UCI_Variant";
const CHESS960: &str = "UCI_Chess960";
/// Fairy-Stockfish's option for rules that it was not built with.
const VARIANT_PATH: &str = "VariantPath";

pub(crate) struct UciSession {
    uci: Uci,
    fluency: Fluency,
    /// The `position` command of the search that runs on the opponent's time.
    pondering: Option<String>,
}

impl UciSession {
    pub fn start(program: &Program, duties: Duties, stop: &Control) -> Result<Self, Fault> {
        let mut uci = Uci::greet(program, stop)?;
        if duties.plays_chess960 && !uci.process.options.has(CHESS960) {
            let lack = format!("has no option {CHESS960}, which this castling needs");
            return Err(Fault::Unfit(lack));
        }
        let is_offered = |uci: &Uci| {
            duties.places.is_some_and(|it| uci.process.options.offers(VARIANT, &one_word(&it)))
        };
        let mut knows_the_rules = is_offered(&uci);
        // Unless it is told, Tabiya does not trust its host to keep these rights.
        uci.change_option("Castling After Drops", "true");
        uci.configure(program)?;
        if uci.process.give_rule_file(duties)? {
            let identified = uci.identify();
            uci.process.unless_it_complained(identified)?;
            knows_the_rules = is_offered(&uci);
        }
        let fluency = match duties.places {
            None => Fluency::Chess,
            Some(_) if knows_the_rules && program.gets_legal_drops != Some(true) => Fluency::Native,
            Some(variant) => looser_fluency(&mut uci, variant, program.gets_legal_drops)?,
        };
        Ok(Self { uci, fluency, pondering: None })
    }

    /// Says whether the rules changed, after which the program must hear of a new game.
    fn adopt_rules(&mut self, view: &View) -> bool {
        let variant = one_word(&view.variant);
        let changes = [
            self.uci.process.options.offers(VARIANT, &variant)
                && self.uci.change_option(VARIANT, &variant),
            self.uci.change_option(CHESS960, &view.castling.is_chess960().to_string()),
        ];
        changes.contains(&true)
    }

    /// Gives the time that it took.
    fn stop_pondering(&mut self, time: Option<Duration>) -> Result<Duration, Fault> {
        match self.pondering.take() {
            Some(_) => Ok(self.uci.search("stop".to_owned(), time)?.elapsed),
            None => Ok(Duration::ZERO),
        }
    }
}

/// For a program that learns the variant from its options, or that is to be told the legal drops.
fn looser_fluency(
    uci: &mut Uci,
    variant: RuleSet,
    gets_legal_drops: Option<bool>,
) -> Result<Fluency, Fault> {
    uci.identify()?;
    let stand_in = match variant.base() {
        _ if !variant.is_built_in() && gets_legal_drops != Some(true) => variant,
        Variant::EquinoxG1 => Variant::Equinox.into(),
        base => base.into(),
    };
    let known = [variant, stand_in]
        .into_iter()
        .find(|it| uci.process.options.offers(VARIANT, &one_word(it)));
    let advice = match (known, gets_legal_drops) {
        (_, Some(true)) | (Some(_), None) => {
            return Ok(Fluency::Approximate(known.unwrap_or(variant)));
        }
        _ if known == Some(variant) => return Ok(Fluency::Native),
        _ if uci.process.options.has(VARIANT_PATH) && variant.is_built_in() => {
            "set its option VariantPath to scripts/fairy-variants.ini"
        }
        _ => {
            "give it the key searchmoves if it can choose among drops or, in a match, let another program place for it, as with placer=self"
        }
    };
    Err(Fault::Unfit(format!("cannot make drops in {variant}: {advice}")))
}

impl Session for UciSession {
    fn new_game(&mut self, game: &Game) -> Result<(), Fault> {
        self.adopt_rules(&View::of(game, self.fluency));
        self.uci.new_game()
    }

    fn search(&mut self, game: &Game, allowance: &Allowance) -> Result<Answer, Fault> {
        let view = View::of(game, self.fluency);
        let time = allowance.time(self.uci.process.program.time_margin);
        let mut spent = Duration::ZERO;
        let command = if self.pondering.take_if(|pondered| *pondered == view.position).is_some() {
            "ponderhit".to_owned()
        } else {
            spent = self.stop_pondering(time)?;
            if self.adopt_rules(&view) {
                self.uci.new_game()?;
            }
            view.search(allowance)
        };
        let is_loose =
            matches!(self.fluency, Fluency::Approximate(_)) && game.position().is_drop_phase();
        let ask = |command, spent| {
            let time = time.map(|time| time.saturating_sub(spent));
            let answer = self.uci.search(command, time)?;
            let is_stumped = is_loose && answer.best == "(none)";
            Ok(Answer { elapsed: spent + answer.elapsed, is_stumped, ..answer })
        };
        let answer = ask(command, spent)?;
        if answer.is_stumped {
            // Its rules take an attack on the king that no drop can parry for mate.
            return ask(view.without_king(game.position()).search(allowance), answer.elapsed);
        }
        Ok(answer)
    }

    fn ponder(&mut self, game: &Game, reply: Move, allowance: &Allowance) {
        // Other programs change their rules after the drops, which no running search survives.
        let may_change_rules =
            game.moves().last().is_some_and(|mv| mv.is_put()) && self.fluency != Fluency::Native;
        if may_change_rules || !self.uci.process.options.has("Ponder") {
            return;
        }
        let mut expected = game.clone();
        if expected.play(reply).is_ok() && expected.outcome().is_none() {
            let position = View::of(&expected, self.fluency).position;
            self.uci.process.send(format!("{position}\ngo ponder{allowance}"));
            self.pondering = Some(position);
        }
    }

    fn end_game(&mut self, _: Option<KnownOutcome>) -> bool {
        const PATIENCE: Duration = Duration::from_secs(5);
        self.stop_pondering(Some(PATIENCE)).is_ok()
    }

    fn process(&self) -> &Process {
        &self.uci.process
    }
}

/// A program that has no `go perft` may take it for a search, or pass it over.
const PERFT_PATIENCE: Duration = Duration::from_secs(10);
const INFINITE_SEARCH: Duration = Duration::from_millis(300);

/// What a match never asks of a program, and a check of it does.
impl UciSession {
    /// The `position` command of a game, under rules that the program has now been told.
    fn show(&mut self, game: &Game) -> Result<View, Fault> {
        let view = View::of(game, self.fluency);
        if self.adopt_rules(&view) {
            self.uci.new_game()?;
        }
        Ok(view)
    }

    /// The moves that `go perft` lists, if any, and its total. `None` if the program has no such
    /// command, after which it may be searching.
    pub fn perft(&mut self, game: &Game, depth: u32) -> Result<Option<(Vec<String>, u64)>, Fault> {
        let position = self.show(game)?.position;
        self.uci.process.send(format!("{position}\ngo perft {depth}"));
        let (mut moves, mut total) = (Vec::new(), None);
        self.uci.process.read_until(Instant::now() + PERFT_PATIENCE, |line| {
            match line.split_once(':').map(|(name, count)| (name.trim(), count.trim().parse())) {
                Some(("Nodes searched", Ok(count))) => total = Some(count),
                Some((name, Ok(_))) if !name.contains(' ') => moves.push(name.to_owned()),
                _ => {}
            }
            total.is_some() || line.starts_with("bestmove") || line.contains(" pv ")
        })?;
        Ok(total.map(|total| (moves, total)))
    }

    /// Starts a search without limits, and stops it. It gives the move that the program names.
    pub(crate) fn interrupt(&mut self, game: &Game) -> Result<String, Fault> {
        let view = self.show(game)?;
        self.uci.process.send(view.search(" infinite"));
        let (process, mut has_moved) = (&self.uci.process, false);
        let patience = process.program.time_margin.unwrap_or(Duration::from_secs(1));
        let mut await_line = |wanted: &str, time| {
            let came = process.read_until(Instant::now() + time, |line| {
                has_moved |= line.starts_with("bestmove");
                line == wanted
            });
            came.map(|at| at.is_some())
        };
        await_line("readyok", INFINITE_SEARCH)?;
        self.uci.process.send("isready");
        let is_listening = await_line("readyok", patience)?;
        let unfit = |cause: &str| Err(Fault::Unfit(cause.to_owned()));
        if has_moved {
            return unfit("sends `bestmove` during `go infinite`: hold it back until `stop`");
        } else if !is_listening {
            return unfit("does not answer `isready` during a search: keep reading the input");
        }
        match self.uci.search("stop".to_owned(), Some(patience)) {
            Err(Fault::Overstep) => unfit("does not answer `stop`: send `bestmove` at once"),
            answer => Ok(answer?.best),
        }
    }

    /// Whether it makes drops by its own knowledge of the rules.
    pub(crate) fn knows_the_rules(&self) -> bool {
        self.fluency == Fluency::Native
    }
}

/// How much of a variant a program is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "a session has only one")]
enum Fluency {
    /// The play phase alone, as a game of chess.
    Chess,
    /// The drop phase as a looser variant of this name, with the legal drops listed; then chess.
    Approximate(RuleSet),
    /// The whole game.
    Native,
}

/// What a program is told before a search.
#[derive(Debug, PartialEq, Eq)]
struct View {
    pub variant: RuleSet,
    pub castling: CastlingMode,
    /// The `position` command.
    pub position: String,
    /// What ends the `go` command.
    search_moves: String,
}

impl View {
    fn of(game: &Game, fluency: Fluency) -> Self {
        match fluency {
            Fluency::Native if game.start().is_drop_phase() => {
                Self::new(game.rules(), game.start(), game.moves())
            }
            // A FEN, since the looser rules may yet refuse a drop on the way here.
            Fluency::Approximate(variant) if game.position().is_drop_phase() => Self {
                search_moves: listed(
                    "searchmoves",
                    &game.position().legal_moves(),
                    CastlingMode::Standard,
                ),
                ..Self::new(variant, game.position(), &[])
            },
            _ => {
                let (start, moves) = play_phase(game);
                Self::new(Variant::Chess.into(), &start, moves)
            }
        }
    }

    /// The same drop-phase view, less the mover's king.
    fn without_king(self, position: &Position) -> Self {
        let mut board = position.board().clone();
        if let Some(king) = board.king_of(position.turn()) {
            board.discard_piece_at(king);
        }
        let shown = self.position.replacen(&position.board().to_string(), &board.to_string(), 1);
        Self { position: shown, ..self }
    }

    /// The commands that start a search.
    fn search(&self, limits: impl Display) -> String {
        format!("{}\ngo{limits}{}", self.position, self.search_moves)
    }

    fn new(variant: RuleSet, start: &Position, moves: &[Move]) -> Self {
        let castling = CastlingMode::from_chess960(needs_chess960(start));
        let moves = listed("moves", moves, castling);
        let position = if *start == Position::start(variant) {
            format!("position startpos{moves}")
        } else {
            format!("position fen {}{moves}", fen(start))
        };
        Self { variant, castling, position, search_moves: String::new() }
    }
}

fn listed(keyword: &str, moves: &[Move], castling: CastlingMode) -> String {
    let opening = if moves.is_empty() { String::new() } else { format!(" {keyword}") };
    moves.iter().fold(opening, |list, &mv| list + " " + &uci(mv, castling))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::notation::{parse_fen, play_score};

    fn last_drops(variant: Variant, score: &str) -> Game {
        let text = "r3k1r1/pppppppp/1nb1bn2/8/8/1NB1BN2/PPPPPPPP/R2QK1R1[q] b";
        let start = parse_fen(variant, text, CastlingMode::Standard).unwrap();
        let mut game = Game::from_position(variant, start);
        play_score(&mut game, score).unwrap();
        game
    }

    #[test]
    fn a_chess_engine_gets_the_g1_rook_in_chess960_mode() {
        let view = View::of(&last_drops(Variant::EquinoxG1, "Q@d8 O-O"), Fluency::Chess);
        assert_eq!((view.variant, view.castling), (Variant::Chess.into(), CastlingMode::Chess960));
        assert!(view.position.ends_with("R2QK1R1 w GAga - 0 17 moves e1g1"), "{}", view.position);
    }

    #[test]
    fn looser_rules_come_with_the_legal_drops() {
        let fluency = Fluency::Approximate(Variant::Equinox.into());
        let view = View::of(&last_drops(Variant::EquinoxG1, ""), fluency);
        assert_eq!(view.variant, Variant::Equinox);
        assert_eq!(view.search_moves, " searchmoves Q@b8 Q@c8 Q@d8 Q@f8 Q@h8");
        let kingless = view.without_king(last_drops(Variant::EquinoxG1, "").position());
        assert!(kingless.position.starts_with("position fen r5r1/pppppppp/"));
    }
}
