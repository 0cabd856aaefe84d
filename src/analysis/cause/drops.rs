//! Why a drop is bad: its square, its timing, what it uses up, or what it lets pass.
//!
//! Searches tell these apart. A line of best drops rarely reaches play, so the words come from
//! finishing the setup a few times, and saying what holds in most of those finishes.

use std::iter::zip;

use shakmaty::{Bitboard, CastlingMode, Move, Role};
use tabiya_rules::notation::{MoveError, names, parse_uci, san, uci};
use tabiya_rules::{Game, Position};

use super::features::{Feature, Features, TARGET, features};
use super::{Cause, CauseKind, Error, Remark, dearest, men};
use crate::continuation::continued;
use crate::facts::{Kind as FactKind, Threat};
use crate::{Analyst, Candidate, Continuation, Effort, Fact};

/// The share of the cost that a remedy must win back. It is well over half, as searches are noisy.
const MENDED: f64 = 0.7;
/// The finishes differ by the share of a glance that each of their drops gets, and by how many
/// drops of the searched line they keep.
const FINISHES: [(f64, usize); 3] = [(0.5, usize::MAX), (0.25, 2), (0.15, 1)];

const LIKELY: &str = "in a likely finished setup ";

/// A drop, and the setups that it leads to.
struct Future {
    drop: Move,
    /// The line of just that drop, and then the finishes.
    lines: Vec<Continuation>,
    /// Of the dropped man, at the end of each line.
    features: Vec<Features>,
}

impl Future {
    fn finishes(&self) -> &[Continuation] {
        &self.lines[1..]
    }

    /// A feature's middle value over the finishes.
    fn typical(&self, feature: usize) -> i32 {
        let value = |all: &Features| all[feature].as_ref().map_or(0, |it| it.value);
        let mut values: Vec<_> = self.features[1..].iter().map(value).collect();
        values.sort_unstable();
        values[values.len() / 2]
    }

    /// The feature as it shows at once, or else in a typical finish. Its words make a clause
    /// about `subject`.
    fn showing(&self, feature: usize, subject: &str) -> Option<(Remark, Continuation)> {
        let typical = self.typical(feature);
        zip(&self.lines, &self.features).enumerate().find_map(|(index, (line, all))| {
            let Feature { value, remark } = all[feature].clone()?;
            let fits = if index == 0 { value * typical > 0 } else { value == typical };
            let when = if index == 0 { "" } else { LIKELY };
            fits.then(|| {
                (remark.reworded(|words| format!("{when}{subject} {words}")), line.clone())
            })
        })
    }

    /// What speaks most for the man, or with a `sign` of -1 against it, and its value. What is
    /// true of the rival too is no reason.
    fn most(
        &self,
        sign: i32,
        rival: Option<&Self>,
        subject: &str,
    ) -> Option<(i32, Remark, Continuation)> {
        let lead = |at| sign * (self.typical(at) - rival.map_or(0, |it| it.typical(at)));
        let is_shared = |at: usize| {
            let at_once = |it: &Self| it.features[0][at].as_ref().map_or(0, |it| it.value);
            rival.is_some_and(|it| sign * it.typical(at) > 0 || sign * at_once(it) > 0)
        };
        let telling =
            (0..self.features[0].len()).filter(|&at| sign * self.typical(at) > 0 && !is_shared(at));
        let feature = telling.max_by_key(|&at| lead(at))?;
        self.showing(feature, subject).map(|(remark, line)| (lead(feature), remark, line))
    }

    /// That the man is attacked as it lands, which goes before all else. Its words go on from "it".
    fn attack(&self) -> Option<(Remark, Continuation)> {
        Some((self.features[0][TARGET].clone()?.remark, self.lines[0].clone()))
    }

    /// As in `a pawn on f6`.
    fn man(&self) -> String {
        format!("a {} on {}", names::role(self.drop.role()), self.drop.to())
    }
}

impl Analyst<'_> {
    pub(super) fn cause_of_drop(&mut self, error: &Error, facts: &[Fact]) -> Option<Cause> {
        let (bad, good) = (error.worse.mv, error.better.mv);
        let worse = self.future(error.game, &error.worse.line)?;
        let better = self.future(error.game, &error.better.line)?;
        let hangs = Threat::against(error.worse.line.after(2).board(), bad.to()).is_some();
        if !hangs && let Some(cause) = self.used_up(error, &better) {
            return Some(cause);
        }
        if bad.role() == good.role() {
            return Some(bad_square(&worse, &better));
        }
        if let Some(elsewhere) = self.remedy(error, |drop| drop.role() == bad.role()) {
            return Some(bad_square(&worse, &self.future(error.game, &elsewhere.line)?));
        }
        let is_another_idea = |drop: Move| {
            ![bad.role(), good.role()].contains(&drop.role()) && drop.to() != good.to()
        };
        // Pawns are what a player waits with, so they are never too early.
        if bad.role() != Role::Pawn && self.remedy(error, is_another_idea).is_some() {
            return Some(too_early(error, &worse));
        }
        missed_chance(error, &worse, &better).or_else(|| self.allowed_answer(error, facts))
    }

    /// The best of the drops that are `like` this, if it wins the cost back.
    fn remedy(&mut self, error: &Error, like: impl Fn(Move) -> bool) -> Option<Candidate> {
        let (game, bad) = (error.game, error.worse.mv);
        let mut among = game.position().legal_moves().to_vec();
        among.retain(|&drop| drop != bad && like(drop));
        let found = match among[..] {
            _ if among.contains(&error.better.mv) => return Some(error.better.clone()),
            [] => return None,
            [only] => only,
            _ => self.best(game, &among, self.effort.times(0.5))?.moves[0],
        };
        let three = self.rank(game, &[error.better.mv, found, bad], self.effort.times(1.5))?;
        let [best, found, bad] = [error.better.mv, found, bad].map(|drop| three.find(drop));
        let gain = |over: &Candidate| Some(over.score.lead() - bad?.score.lead());
        (gain(found?)? >= MENDED * gain(best?)?.max(error.cost())).then(|| found.cloned())?
    }

    /// Whether a man that hangs before a drop and after it is what the drop's cost is about.
    pub(crate) fn rescue_mends(
        &mut self,
        game: &Game,
        [worse, better]: [&Candidate; 2],
        victim: shakmaty::Square,
    ) -> bool {
        let rescues = |drop| Threat::against(game.position().after(drop).board(), victim).is_none();
        self.remedy(&Error { game, worse, better }, rescues).is_some()
    }

    fn future(&mut self, game: &Game, line: &Continuation) -> Option<Future> {
        let (drop, mut lines) = (line.moves()[0], vec![line.shortened(1)]);
        for (share, kept) in FINISHES {
            let limits = Effort::new(self.effort.glances(1)).times(share);
            let mut finished = continued(game, &line.moves()[..line.drops().min(kept)]);
            while finished.position().is_drop_phase() && finished.outcome().is_none() {
                let next = self.best(&finished, &[], limits.clone())?.moves[0];
                finished.play(next).ok()?;
            }
            lines.push(Continuation::new(game.position(), &finished.moves()[game.moves().len()..]));
        }
        let of = |end: Position| features(end.board(), drop.to(), !end.is_drop_phase());
        Some(Future { drop, features: lines.iter().map(|line| of(line.end())).collect(), lines })
    }

    /// A drop of another man that every good finish has, and that the bad drop rules out. That man
    /// must do well there and nowhere else.
    fn used_up(&mut self, error: &Error, better: &Future) -> Option<Cause> {
        let (start, bad) = (error.game.position(), error.worse.mv);
        let next_turn = error.worse.line.plies().skip(1).find(|(at, _)| at.turn() == start.turn());
        let next_turn = next_turn.map(|(at, _)| at).filter(Position::is_drop_phase)?;
        let own = |line: &Continuation| -> Vec<Move> {
            line.plies().filter(|(at, _)| at.turn() == start.turn()).map(|it| it.1).collect()
        };
        let finishes: Vec<_> = better.finishes().iter().map(own).collect();
        let loss = |&drop: &Move| {
            let is_planned = finishes.iter().all(|drops| drops.contains(&drop));
            (is_planned && drop.role() != bad.role() && start.is_legal(drop)).then_some(())?;
            let (name, man) = (error.worse.name(), names::role(drop.role()));
            if drop.to() == bad.to() {
                return Some((
                    drop,
                    format!("{name} fills a square that is better kept for a {man}."),
                ));
            }
            let rule = next_turn.check_drop(drop.role(), drop.to()).err()?;
            next_turn.setup()?.quotas(start.turn()).find(|(quota, _)| quota.rule == rule)?;
            match parse_uci(&next_turn, &uci(drop, CastlingMode::Standard)) {
                Err(MoveError::Refused(_, reason)) => {
                    let need = format!("the {man} needs to go to {}", drop.to());
                    Some((drop, format!("{name} uses up a quota that {need}: {reason}.")))
                }
                _ => None,
            }
        };
        let (drop, words) = finishes[0].iter().find_map(loss)?;
        self.remedy(error, |other| other == drop)?;
        // A pawn on another file is another man.
        let is_elsewhere = |other: Move| {
            let is_the_man = drop.role() != Role::Pawn || other.to().file() == drop.to().file();
            other != drop && other.role() == drop.role() && is_the_man
        };
        self.remedy(error, is_elsewhere).is_none().then_some(())?;
        let (words, line) =
            (format!("{words} {} is better", san(start, drop)), &better.finishes()[0]);
        let merits = features(line.end().board(), drop.to(), true).into_iter().flatten();
        let remark = match merits.filter(|it| it.value > 0).max_by_key(|it| it.value) {
            Some(merit) => merit.remark.reworded(|it| format!("{words}: {LIKELY}it {it}.")),
            None => Remark::about(words + ".", drop.to()),
        };
        Some(remark.into_cause(CauseKind::UsedUp, drop, line.clone()))
    }

    /// The answer that punishes the bad drop fails against the good one.
    fn allowed_answer(&mut self, error: &Error, facts: &[Fact]) -> Option<Cause> {
        facts.iter().find(|fact| fact.kind == FactKind::Reply)?;
        let Error { game, worse, better } = error;
        let (after, answer) = (continued(game, &[worse.mv]), worse.line.moves().get(1..)?);
        answer.first().filter(|answer| answer.is_put())?;
        let answer = Continuation::new(after.position(), answer);
        let future = self.future(&after, &answer)?;
        let (_, remark, line) = future.most(1, None, &future.man())?;
        let (name, answer, remedy) = (worse.name(), answer.names().next()?, better.name());
        let remark = remark.reworded(|words| {
            format!("{name} allows {answer}: {words}. {remedy} spoils that answer.")
        });
        let line = Continuation::new(game.position(), &[&[worse.mv], line.moves()].concat());
        Some(remark.into_cause(CauseKind::AllowsAnswer, better.mv, line))
    }
}

fn bad_square(worse: &Future, better: &Future) -> Cause {
    let (man, bad, good) = (names::role(worse.drop.role()), worse.drop.to(), better.drop.to());
    let attacked = worse.attack().filter(|_| better.attack().is_none());
    let attacked =
        attacked.map(|(it, line)| (i32::MAX, it.reworded(|words| format!("it {words}")), line));
    let against =
        attacked.or_else(|| worse.most(-1, Some(better), "it")).map(|(weight, remark, line)| {
            let words = |words: &str| {
                format!("The {man} is badly placed on {bad}: {words}. It is better on {good}.")
            };
            (weight, remark.reworded(words), line)
        });
    let plain = format!("The {man} is better on {good} than on {bad}");
    let praise = better.most(1, Some(worse), &better.man()).map(|(weight, remark, line)| {
        (weight, remark.reworded(|words| format!("{plain}: {words}.")), line)
    });
    let (_, remark, line) =
        praise.into_iter().chain(against).max_by_key(|it| it.0).unwrap_or_else(|| {
            let (words, line) = match quiet_gain(worse, better) {
                Some((gain, line)) => (format!("{plain}: {gain}."), line),
                None => (format!("{plain}."), &better.lines[0]),
            };
            (0, Remark::about(words, Bitboard::from(bad).with(good)), line.clone())
        });
    remark.into_cause(CauseKind::Square, better.drop, line)
}

/// What the better square gains when neither man is remarkable, and the line that shows it.
fn quiet_gain<'a>(worse: &'a Future, better: &'a Future) -> Option<(String, &'a Continuation)> {
    let (bad, good) = (worse.drop.to(), better.drop.to());
    let side = better.lines[0].end().board().color_at(good)?;
    let tenant = |future: &'a Future, square, color| {
        future.finishes().iter().find_map(|line| {
            let piece = line.end().board().piece_at(square)?;
            (piece.color == color && piece != future.drop.role().of(side))
                .then_some((names::role(piece.role), line))
        })
    };
    let reach = |it: &Future| it.lines[0].end().board().attacks_from(it.drop.to()).count();
    let (more, fewer) = (reach(better), reach(worse));
    if let Some((man, line)) = tenant(worse, good, !side) {
        Some((format!("otherwise {} can drop a {man} on {good}", names::side(!side)), line))
    } else if more > fewer + 1 && better.drop.role() != Role::King {
        let words = format!("it covers {more} squares from there, and not just {fewer}");
        Some((words, &better.lines[0]))
    } else {
        let (man, line) = tenant(better, bad, side)?;
        Some((format!("that leaves {bad} free, and {LIKELY}a {man} stands there"), line))
    }
}

fn too_early(error: &Error, worse: &Future) -> Cause {
    let (start, square) = (error.game.position(), worse.drop.to());
    let (man, opponent) = (names::role(worse.drop.role()), names::side(!start.turn()));
    let advice =
        format!("The {man} comes too early: keep it in hand, and drop {}.", error.better.name());
    if let Some((remark, line)) = worse.attack() {
        let remark = remark.reworded(|words| format!("{advice} On {square} it {words}."));
        return remark.into_cause(CauseKind::TooEarly, error.better.mv, line);
    }
    // The men that were dropped against it, where most finishes have some.
    let hunters = |line: &Continuation| {
        let end = line.end();
        let board = end.board();
        let zone = if worse.drop.role() == Role::King {
            board.attacks_from(square)
        } else {
            Bitboard::EMPTY
        };
        let aim =
            |from| (board.attacks_from(from) & zone.with(square)).first().map(|to| (from, to));
        let new = board.by_color(!start.turn()).without(start.board().occupied());
        let named = dearest(board, new.into_iter().filter(|&from| aim(from).is_some()).collect());
        let aims = if zone.any() { "to hit the squares around it" } else { "to attack it" };
        let hunters = men(board, named.clone());
        let words =
            format!("{advice} In a likely finished setup, {opponent} has added {hunters} {aims}.");
        let remark = Remark::new(words, named.into_iter().filter_map(aim));
        (!remark.arrows.is_empty()).then(|| (remark, line.clone()))
    };
    let mut hunted = worse.finishes().iter().filter_map(hunters);
    let (remark, line) = hunted.next().filter(|_| hunted.next().is_some()).unwrap_or_else(|| {
        let words = format!("{advice} Once it is on {square}, {opponent} knows where it stands, and can place the remaining men against it.");
        (Remark::about(words, square), worse.lines[0].clone())
    });
    remark.into_cause(CauseKind::TooEarly, error.better.mv, line)
}

fn missed_chance(error: &Error, played: &Future, better: &Future) -> Option<Cause> {
    let Error { game, worse, better: best } = error;
    let (side, good) = (game.position().turn(), best.mv);
    let taker =
        worse.line.plies().take(4).find(|(at, drop)| at.turn() != side && drop.to() == good.to());
    let sequel = taker.map(|(_, drop)| {
        let (opponent, man) = (names::side(!side), names::role(drop.role()));
        format!(" Now {opponent} can fill {} first, by dropping a {man} there.", good.to())
    });
    let (name, remedy) = (worse.name(), best.name());
    let (remark, line) = match (played.attack(), better.most(1, None, &better.man())) {
        (Some((remark, line)), _) => {
            let man = names::role(worse.mv.role());
            let words = |words: &str| {
                format!("After {name} the {man} {words}. {remedy} was the drop to make.")
            };
            (remark.reworded(words), line)
        }
        (None, Some((_, remark, line))) => {
            let missed =
                if line.moves().contains(&worse.mv) && remark.squares.contains(worse.mv.to()) {
                    format!("{name} can wait, and {remedy} cannot")
                } else {
                    format!("{name} misses the chance of {remedy}")
                };
            // The two sentences must be about one board.
            let sequel = sequel.filter(|_| line.moves().len() == 1).unwrap_or_default();
            (remark.reworded(|words| format!("{missed}: {words}.{sequel}")), line)
        }
        (None, None) => {
            let words = format!("{name} misses the chance of {remedy}.{}", sequel?);
            (Remark::about(words, good.to()), better.lines[0].clone())
        }
    };
    Some(remark.into_cause(CauseKind::MissedChance, good, line))
}
