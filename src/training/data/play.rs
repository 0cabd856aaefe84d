//! Positions of the play phase, labelled by the teacher.
//!
//! Tabiya plays quick games, looking one move and the captures ahead. The teacher labels each
//! position and a few of its children, which is what a search evaluates. Such neighbours are also
//! far cheaper to label and to learn from than strangers. Only quiet ones are kept, since the
//! teacher was trained on no others, and says little of use about them.

use std::cmp::Reverse;
use std::fs;
use std::iter::zip;
use std::path::Path;

use arrayvec::ArrayVec;
use bytemuck::cast_slice;
use fastrand::Rng;
use shakmaty::{Bitboard, Board, Chess, Move, Position as _, Role, Square};
use tabiya_engine::eval::kernels::Kernel;
use tabiya_engine::eval::value::MATE;
use tabiya_engine::eval::{Evaluator, Networks};
use tabiya_engine::search::see_reaches;
use tabiya_rules::{MAX_MOVES, Position, Variant, attacked_by};

use super::chunks::{Chunk, sealed, unsealed};
use super::openings::Openings;
use super::teacher::Teacher;
use super::{Sample, gumbel};
use crate::fit::{Loss, Model, Schedule, Stream};
use crate::{Error, Result, at, write_whole};

/// Neighbouring samples that are learned from together.
pub const RUN: usize = 8;
/// So many children of a position are kept at most, of so many that appeal most.
const CHILDREN_KEPT: usize = 7;
const CHILDREN_TRIED: usize = 12;
const SAMPLES_PER_CHUNK: usize = 1 << 15;
/// Finding a start costs as much as many moves.
const GAMES_FROM_A_START: usize = 3;
/// A side looks at every capture, and at so many other moves.
const QUIET_MOVES: usize = 20;
/// A lead past which a game has little more to teach.
const DECISIVE: i32 = 900;
const DECISIVE_PLIES: u32 = 3;
const AIMLESS_PLIES: u32 = 20;

/// How the games are played and labelled.
pub struct TaughtGames {
    pub teacher: Teacher,
    /// Those that choose the drops and moves.
    pub networks: Networks,
    pub openings: Openings,
    /// The most plies to play from each start.
    pub plies: u16,
}

struct Child {
    mv: Move,
    /// For the side that makes the move, before any reply.
    value: i32,
    is_check: bool,
}

struct Player<'a> {
    games: &'a TaughtGames,
    evaluator: Evaluator,
    rng: &'a mut Rng,
    /// With its own values, so far.
    samples: Chunk,
    /// For each sample, whether its children follow it.
    is_parent: Vec<bool>,
}

impl TaughtGames {
    /// Trains a model on a stream of chunks. After each round it reports its progress and loss, and
    /// leaves a checkpoint, from which the same call goes on.
    pub fn teach(
        &self,
        model: Model,
        schedule: &Schedule,
        seed: u64,
        checkpoint: &Path,
        mut on_round: impl FnMut(f64, Loss),
    ) -> Result<Model> {
        let make = |number| self.chunk(&mut Rng::with_seed(seed << 44 | number));
        // The first chunk stands for the seed, the teacher, the players and the starts.
        let settings =
            [cast_slice(&make(0)), &model.floats()[..], format!("{schedule:?}").as_bytes()]
                .concat();
        let header = [&b"TabiyaCheckpoint"[..], &crc32fast::hash(&settings).to_le_bytes()].concat();
        let mut stream = Stream::new(model, Variant::Chess.into(), schedule);
        if checkpoint.exists() {
            let bytes = fs::read(checkpoint).map_err(|error| at(checkpoint, error))?;
            let restored = unsealed(&header, &bytes).and_then(|state| stream.restore(state));
            restored.ok_or_else(|| at(checkpoint, Error::OtherCheckpoint))?;
        }
        while let Some(loss) = stream.round(SAMPLES_PER_CHUNK, make) {
            write_whole(checkpoint, &sealed(&header, &stream.checkpoint()))?;
            on_round(stream.progress(), loss);
        }
        Ok(stream.model)
    }

    /// At least `SAMPLES_PER_CHUNK` samples, in the order of their games.
    pub fn chunk(&self, rng: &mut Rng) -> Chunk {
        let evaluator = Evaluator::new(&self.networks, Kernel::fastest());
        let (samples, is_parent) = Default::default();
        let mut player = Player { games: self, evaluator, rng, samples, is_parent };
        while player.samples.len() < SAMPLES_PER_CHUNK {
            let start = self.openings.draw(&mut player.evaluator, player.rng);
            (0..GAMES_FROM_A_START).for_each(|_| player.play_out(start.clone()));
        }
        // Taking turns, the two networks would drive each other from the cache.
        let mut labeller = self.teacher.labeller();
        let label = |(sample, is_parent): (&Sample, bool)| {
            let board = sample.board();
            if has_a_king_abroad(&board) {
                return *sample;
            }
            let value = labeller.value(&board, sample.turn(), is_parent);
            sample.with_score(in_our_units(value, &board))
        };
        zip(&player.samples, player.is_parent).map(label).collect()
    }
}

impl Player<'_> {
    fn play_out(&mut self, mut position: Position) {
        // Some games go on when decided, so that the network learns to finish them.
        let patience = if self.rng.u8(..8) == 0 { 10 * DECISIVE_PLIES } else { DECISIVE_PLIES };
        let mut decisive_plies = 0;
        for _ in 0..self.games.plies {
            let value = self.evaluator.evaluate_afresh(&position);
            let mut children = self.children(&position);
            let Some((chosen, best)) = self.choose(&position, value, &children) else { break };
            // The chosen child starts the next family.
            children.retain(|child| child.mv != chosen && !child.is_check);
            if self.rng.f32() < interest(position.board(), best) {
                if is_quiet(&position) {
                    self.keep(&position, value, true);
                }
                self.keep_children(&position, best, &children);
            }
            position.play_unchecked(chosen);
            decisive_plies = if best.abs() > DECISIVE { decisive_plies + 1 } else { 0 };
            if decisive_plies == patience || position.halfmove_clock() == AIMLESS_PLIES {
                break;
            }
        }
    }

    fn children(&mut self, position: &Position) -> ArrayVec<Child, MAX_MOVES> {
        let mut moves = position.legal_moves();
        let mut left = moves.iter().filter(|mv| !mv.is_capture()).count();
        let mut wanted = QUIET_MOVES;
        moves.retain(|mv| {
            let is_drawn = !mv.is_capture() && self.rng.usize(..left) < wanted;
            left -= usize::from(!mv.is_capture());
            wanted -= usize::from(is_drawn);
            is_drawn || mv.is_capture() || mv.is_promotion() || mv.is_castle()
        });
        let child = |&mv: &Move| {
            self.after(position, mv, |this, child| Child {
                mv,
                value: -this.evaluator.evaluate(child),
                is_check: child.is_check(),
            })
        };
        moves.iter().map(child).collect()
    }

    fn after<T>(
        &mut self,
        position: &Position,
        mv: Move,
        look: impl FnOnce(&mut Self, &Position) -> T,
    ) -> T {
        let child = position.after(mv);
        self.evaluator.push(position.turn(), mv.into(), &child);
        let found = look(self, &child);
        self.evaluator.pop(&child);
        found
    }

    /// A good move and its value. The leader plays loosely, which keeps games close and lets them
    /// reach endings.
    fn choose(
        &mut self,
        position: &Position,
        value: i32,
        children: &[Child],
    ) -> Option<(Move, i32)> {
        let slack = 24 + (value - 200).clamp(0, 400) / 2;
        let mut order: ArrayVec<_, MAX_MOVES> =
            children.iter().map(|it| (it.mv, it.value, self.rng.i32(0..slack))).collect();
        order.sort_unstable_by_key(|&(_, value, bonus)| Reverse(value + bonus));
        let (mut best, mut to_beat) = (None, -MATE);
        for (mv, value, bonus) in order {
            // The captures that follow can only lower a value.
            if value + bonus <= to_beat {
                break;
            }
            let value =
                -self.after(position, mv, |this, it| this.quiesce(it, -value, bonus - to_beat));
            if value + bonus > to_beat {
                (best, to_beat) = (Some((mv, value)), value + bonus);
            }
        }
        best
    }

    /// Plays out the one most promising capture, over and over.
    fn quiesce(&mut self, position: &Position, standing: i32, beta: i32) -> i32 {
        let Some(chess) = position.chess().filter(|_| standing < beta) else { return standing };
        let captures = winning_captures(chess);
        let Some(capture) = captures.max_by_key(|mv| (mv.capture(), Reverse(mv.role()))) else {
            return standing;
        };
        standing.max(-self.after(position, capture, |this, child| {
            let value = this.evaluator.evaluate(child);
            this.quiesce(child, value, -standing)
        }))
    }

    /// Mostly the moves that look best, and some of the poorer ones that a search also meets.
    fn keep_children(&mut self, position: &Position, value: i32, children: &[Child]) {
        const NOISE: f32 = 50.0;
        // A king's move changes all of its side's inputs, and so costs several other labels.
        const FOR_THE_KING: i32 = 50;
        let mut appeal = |child: &Child| {
            // A capture's value leaves out the recapture.
            let hope = if child.mv.is_capture() { child.value.min(value) } else { child.value };
            hope + (NOISE * gumbel(self.rng)) as i32
                - FOR_THE_KING * i32::from(child.mv.role() == Role::King)
        };
        let mut drawn: ArrayVec<_, MAX_MOVES> =
            children.iter().map(|it| (-appeal(it), it)).collect();
        drawn.sort_unstable_by_key(|&(lack, _)| lack);
        let tried = drawn.iter().take(CHILDREN_TRIED).map(|(_, it)| (it, position.after(it.mv)));
        let mut kept: ArrayVec<_, CHILDREN_KEPT> =
            tried.filter(|(_, after)| is_quiet(after)).take(CHILDREN_KEPT).collect();
        // Moves of one man share rows, and captures may have another head.
        kept.sort_unstable_by_key(|(it, _)| (it.mv.is_capture(), it.mv.from()));
        for (child, after) in &kept {
            self.keep(after, -child.value, false);
        }
    }

    fn keep(&mut self, position: &Position, value: i32, is_parent: bool) {
        self.samples.push(Sample::new(position, value, None));
        self.is_parent.push(is_parent);
    }
}

/// Whether the mover is out of check, and has no capture that wins material.
fn is_quiet(position: &Position) -> bool {
    position.chess().is_some_and(|it| !it.is_check() && winning_captures(it).next().is_none())
}

/// The legal captures that win material, but for en passant and underpromotions. Most positions
/// have none, so this asks last whether a move is legal, and a move generator would ask first.
fn winning_captures(chess: &Chess) -> impl Iterator<Item = Move> {
    let (board, us) = (chess.board(), chess.turn());
    let captures_on = move |to: Square| {
        board.attacks_to(to, us, board.occupied()).into_iter().filter_map(move |from| {
            let role = board.role_at(from)?;
            let promotes = role == Role::Pawn && Bitboard::BACKRANKS.contains(to);
            let (capture, promotion) = (board.role_at(to), promotes.then_some(Role::Queen));
            let mv = Move::Normal { role, from, capture, to, promotion };
            let king = if role == Role::King { to } else { board.king_of(us)? };
            let checkers = || board.attacks_to(king, !us, board.occupied().without(from));
            (see_reaches(chess, mv.into(), 1) && checkers().without(to).is_empty()).then_some(mv)
        })
    };
    (attacked_by(board, us) & chess.them()).into_iter().flat_map(captures_on)
}

/// The share of such positions to label. Quick games are mostly lopsided and long, while real ones
/// are decided early, in level positions.
fn interest(board: &Board, value: i32) -> f32 {
    let by_lead = (1.3 - value.abs() as f32 / 650.0).clamp(0.2, 1.0);
    by_lead * (0.35 + board.occupied().count() as f32 / 36.0).min(1.0)
}

/// The line that best turns the teacher's values into those on which the search was tuned.
fn in_our_units(value: i32, board: &Board) -> i32 {
    value * (4770 + 27 * board.occupied().count() as i32) / 10_000
}

/// Chess has next to no such positions, so the teacher has never seen them. Random Opening has many.
/// They keep the playing network's own value, which it learned from searches and results.
fn has_a_king_abroad(board: &Board) -> bool {
    const CROWD: usize = 20;
    let abroad = (board.white() & Bitboard::NORTH) | (board.black() & Bitboard::SOUTH);
    board.occupied().count() >= CROWD && board.kings().intersects(abroad)
}

#[cfg(test)]
mod tests {
    use tabiya_rules::random_positions;

    use super::*;

    #[test]
    fn the_winning_captures_are_those_among_the_legal_moves() {
        let mut found = 0;
        for position in random_positions(1).take(5000) {
            let Some(chess) = position.chess() else { continue };
            let mut legal = chess.capture_moves();
            legal.retain(|mv| {
                !mv.is_en_passant()
                    && mv.promotion().is_none_or(|role| role == Role::Queen)
                    && see_reaches(chess, (*mv).into(), 1)
            });
            assert_eq!(winning_captures(chess).count(), legal.len());
            assert!(winning_captures(chess).all(|mv| legal.contains(&mv)));
            found += legal.len();
        }
        assert!(found > 1000, "{found}");
    }
}
