//! Playing something other than the best move, for variety or to be beatable.

use fastrand::Rng;
use tabiya_rules::Position;

use crate::eval::Score;
use crate::options::Options;
use crate::search::limits::Limits;
use crate::search::report::Line;

/// How far one search may stray from the best move.
#[derive(Clone, Copy)]
pub(super) struct Skill {
    /// Levels below full skill.
    handicap: u32,
    variety: u32,
}

impl Skill {
    pub(super) fn new(options: &Options, position: &Position) -> Self {
        let handicap =
            if is_mopping_up(position) { 0 } else { Options::FULL_SKILL - options.skill_level };
        let variety = if position.is_drop_phase() { options.variety } else { 0 };
        Self { handicap: handicap.into(), variety }
    }

    /// A handicap shortens the search, down to a single ply.
    pub(super) fn cap_depth(self, limits: &Limits) -> Limits {
        let cap =
            (self.handicap > 0).then(|| 1 + (u32::from(Options::FULL_SKILL) - self.handicap) / 2);
        Limits { depth: [limits.depth, cap].into_iter().flatten().min(), ..limits.clone() }
    }

    /// How much worse than the best a move may be. The lowest levels give pieces away.
    pub(super) fn margin(self) -> i32 {
        let for_handicap = self.handicap + self.handicap.pow(3) / 12;
        Score::from_centipawns(for_handicap.max(self.variety) as i32).0
    }

    /// A weak level should lose at chess, and not for want of a drop, which it is too short-sighted
    /// to foresee.
    pub(super) fn shun_dead_ends(self, position: &Position, lines: &mut Vec<Line>) {
        let is_safe = |line: &Line| {
            let next = position.after(line.moves[0]);
            next.setup().is_none_or(|setup| !setup.cannot_shield_king(position.turn()))
        };
        if self.handicap > 0 && lines.iter().any(is_safe) {
            lines.retain(is_safe);
        }
    }

    /// Brings the line to play to the front.
    pub(super) fn choose(self, lines: &mut [Line], rng: &mut Rng) {
        let Some(best) = lines.first().map(|line| line.score.0) else { return };
        let candidates =
            lines.iter().take_while(|line| line.score.0 > best - self.margin()).count();
        // A found mate is played out: wandering among mates might never deliver one.
        if candidates > 1 && Score(best).mate_in().is_none() {
            let chosen = loop {
                let index = rng.usize(..candidates);
                if self.handicap == 0 || rng.f32() < self.plausibility(best - lines[index].score.0)
                {
                    break index;
                }
            };
            lines[..=chosen].rotate_right(1);
        }
    }

    /// People make many small mistakes and few large ones.
    fn plausibility(self, loss: i32) -> f32 {
        (1.0 - loss as f32 / self.margin() as f32).powi(2)
    }
}

/// Even a beginner has learned to mate a king that has only a pawn or two left. A shallow search
/// that strays never would.
fn is_mopping_up(position: &Position) -> bool {
    let board = position.board();
    let pieces = |color| board.by_color(color) & !board.pawns() & !board.kings();
    let (ours, theirs) = (pieces(position.turn()), pieces(!position.turn()));
    let can_mate = ours.intersects(board.rooks_and_queens()) || ours.more_than_one();
    let their_pawns = board.by_piece((!position.turn()).pawn());
    !position.is_drop_phase() && theirs.is_empty() && their_pawns.count() <= 2 && can_mate
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Control, Engine};
    use tabiya_rules::{Game, Variant};

    #[test]
    fn the_weakest_level_finishes_its_setups() {
        let mut engines = [0, Options::FULL_SKILL].map(|skill_level| {
            let options = Options { skill_level, variety: 10, seed: 1, ..Options::default() };
            Engine::with_options(options).unwrap()
        });
        for _ in 0..100 {
            let mut game = Game::new(Variant::Equinox);
            game.play_on(|game| {
                let engine = &mut engines[game.position().setup()?.turn() as usize];
                engine.search(game, &Limits::depth(1), &Control::new(), |_| {}).best_move()
            })
            .unwrap();
            assert!(!game.position().is_drop_phase(), "{}", game.position().board());
        }
    }

    #[test]
    fn a_weak_level_makes_small_mistakes_more_often_than_large_ones() {
        let game = Game::new(Variant::Chess);
        let skill = Skill::new(&Options { skill_level: 3, ..Options::default() }, game.position());
        let mut lines = Engine::new().rank(&game, &Limits::depth(1), &Control::new(), |_| {}).lines;
        lines.truncate(4);
        let losses = [0, skill.margin() / 4, skill.margin() * 3 / 4, skill.margin()];
        lines.iter_mut().zip(losses).for_each(|(line, loss)| line.score = Score(-loss));
        let (mut rng, mut counts) = (Rng::with_seed(1), [0; 4]);
        for _ in 0..1000 {
            let mut lines = lines.clone();
            skill.choose(&mut lines, &mut rng);
            counts[losses.iter().position(|&loss| lines[0].score.0 == -loss).unwrap()] += 1;
        }
        assert!(counts[0] > counts[1] && counts[1] > 4 * counts[2], "{counts:?}");
        assert!(counts[2] > 0 && counts[3] == 0, "{counts:?}");
    }
}
