//! Games of the drop phase, and the labels that they give.
//!
//! Most turns are quick, and only the searched ones teach the prior (KataGo's playout cap
//! randomisation). A search of the play phase values the finished setup. Each earlier label blends
//! its own turn's value with the next label (TD(λ)), so that knowledge flows back from the end.
//! Where a side explores, the label is spared what that drop was thought to cost.

use std::path::PathBuf;

use fastrand::Rng;
use shakmaty::{ByColor, Color, Move};
use tabiya_engine::eval::value::{DRAW, MATE};
use tabiya_engine::{Control, Engine, Limits};
use tabiya_rules::{FixedSetup, Game, Outcome, Position, RuleSet, Setup};

use super::chunks::Chunk;
use super::{Sample, armies, draw_drops, gumbel};
use crate::fit::{expected_score, value_of};
use crate::{Result, Scope, small_engine};

/// How often, in hundredths, a side strays from its best drop. Each game draws one for each side,
/// so that the network meets sound opponents and wild ones.
const STRAYING: [u8; 12] = [0, 0, 0, 0, 0, 2, 2, 4, 4, 8, 20, 70];
/// The same for a side's first drop, which sets a game apart at no cost to its later labels.
const STRAYING_AT_FIRST: u8 = 60;
/// Fitting the general network to other rules takes about as long as a game.
const GAMES_OF_A_RULE_SET: u32 = 10;

/// How the games are played. `tabiya-train setup-data --help` explains each setting.
pub struct Recipe {
    pub games: u32,
    pub candidates: u16,
    pub temperature: f32,
    pub depth: u32,
    pub noise: f32,
    pub searched: u8,
    pub turn_nodes: u64,
    pub last_drops: u8,
    pub last_nodes: u64,
    pub nodes: u64,
    pub lookahead: f32,
    pub prepared: u8,
}

/// A side that is not the learner. The labels are what a position is worth against it, blind spots
/// and all.
enum Opponent<'a> {
    Frozen(&'a mut Engine),
    /// Self-play seldom meets a sensible army that does not answer.
    Prepared(FixedSetup),
}

/// What a side made of a position.
struct Choice {
    drop: Move,
    value: i32,
    /// That of the best drop, which need not be the chosen one.
    best_value: i32,
    /// Whether all drops were compared.
    is_searched: bool,
}

struct Turn {
    position: Position,
    choice: Choice,
    /// The share of its label that comes from the next one.
    lookahead: f32,
}

impl Recipe {
    /// For a network that has much to learn, in little time.
    pub(crate) const BRISK: Self = Self {
        games: 100,
        candidates: 14,
        temperature: 2.0,
        depth: 1,
        noise: 8.0,
        searched: 12,
        turn_nodes: 250,
        last_drops: 2,
        last_nodes: 400,
        nodes: 1200,
        lookahead: 0.8,
        prepared: 0,
    };

    /// Self-play, or games against a frozen opponent.
    pub fn chunk(
        &self,
        scope: &Scope,
        networks: &[PathBuf],
        opponent: Option<&[PathBuf]>,
        rng: &mut Rng,
    ) -> Result<Chunk> {
        let mut learner = small_engine(networks)?;
        let mut frozen = opponent.map(small_engine).transpose()?;
        let (mut samples, mut drawn) = (Vec::new(), 0);
        for number in 0..self.games {
            if number % GAMES_OF_A_RULE_SET == 0 {
                drawn = scope.draw(rng);
            }
            let (rules, _) = scope.rules(drawn);
            let opponent = if number % 100 < self.prepared.into() {
                Some(Opponent::Prepared(armies::from_an_opening(learner.evaluator(), rng)))
            } else {
                frozen.as_mut().map(Opponent::Frozen)
            };
            let opponent = opponent.map(|it| (Color::from_white(number % 2 == 0), it));
            let (game, turns) = self.play(rules, &mut learner, opponent, rng)?;
            let for_mover = searched_score(&mut learner, &game, self.nodes);
            let labelled = label(&turns, seen_by(game.position().turn(), for_mover));
            samples.extend(labelled.map(|it| Sample { rules: drawn.to_le_bytes(), ..it }));
        }
        Ok(samples)
    }

    fn play(
        &self,
        rules: RuleSet,
        learner: &mut Engine,
        mut opponent: Option<(Color, Opponent)>,
        rng: &mut Rng,
    ) -> Result<(Game, Vec<Turn>)> {
        let straying = ByColor::new_with(|_| STRAYING[rng.usize(..STRAYING.len())]);
        let (mut game, mut turns) = (Game::new(rules), Vec::new());
        game.play_on(|game| {
            let setup = game.position().setup()?.clone();
            let is_last = setup.drops_left() <= self.last_drops.into();
            let limits = Limits::nodes(if is_last { self.last_nodes } else { self.turn_nodes });
            let mover = opponent.as_mut().filter(|(side, _)| *side == setup.turn());
            let is_learner = mover.is_none();
            let is_frozen = matches!(mover, Some((_, Opponent::Frozen(_))));
            let choice = match mover {
                Some((_, Opponent::Frozen(engine))) => search(engine, game, &limits),
                // A rule file's army may have men that chess lacks.
                Some((_, Opponent::Prepared(army))) => {
                    follow(army, learner, game).or_else(|| self.glance(learner, game, &setup, rng))
                }
                None if is_last || rng.u8(..100) < self.searched => search(learner, game, &limits),
                None => self.glance(learner, game, &setup, rng),
            }?;
            let least = if setup.move_number() == 1 { STRAYING_AT_FIRST } else { 0 };
            let strays = is_learner && rng.u8(..100) < straying[setup.turn()].max(least);
            let stray = strays.then(|| self.stray(learner, game, &setup, rng)).flatten();
            let played = stray.unwrap_or(choice.drop);
            let lookahead = match played == choice.drop {
                // What follows a stray drop says nothing about the position before it.
                false => 0.0,
                true if is_frozen || setup.drops_left() == 1 => 1.0,
                true => self.lookahead,
            };
            turns.push(Turn { position: Position::Drops(setup), choice, lookahead });
            Some(played)
        })?;
        Ok((game, turns))
    }

    /// A quick turn.
    fn glance(
        &self,
        engine: &mut Engine,
        game: &Game,
        setup: &Setup,
        rng: &mut Rng,
    ) -> Option<Choice> {
        let search_moves = self.draw_candidates(engine, setup, rng);
        if self.depth != 1 {
            let choice =
                search(engine, game, &Limits { search_moves, ..Limits::depth(self.depth) })?;
            return Some(Choice { is_searched: false, ..choice });
        }
        // The same as a search of one ply, without the cost of starting one.
        let with_value = |drop| (drop, value_after(drop, engine, game.position()));
        let valued: Vec<_> = search_moves.into_iter().map(with_value).collect();
        let best_value = valued.iter().map(|&(_, value)| value).max()?;
        let noisy = |&(_, value): &(Move, i32)| value + (self.noise * gumbel(rng)) as i32;
        let (drop, value) = valued.into_iter().max_by_key(noisy)?;
        Some(Choice { drop, value, best_value, is_searched: false })
    }

    /// Half of the strays are plausible, and half are any drop at all.
    fn stray(
        &self,
        engine: &mut Engine,
        game: &Game,
        setup: &Setup,
        rng: &mut Rng,
    ) -> Option<Move> {
        let drops = if rng.bool() {
            self.draw_candidates(engine, setup, rng)
        } else {
            game.position().legal_moves().to_vec()
        };
        rng.choice(drops)
    }

    fn draw_candidates(&self, engine: &mut Engine, setup: &Setup, rng: &mut Rng) -> Vec<Move> {
        draw_drops(engine.evaluator(), setup, self.temperature, self.candidates.into(), rng)
    }
}

fn search(engine: &mut Engine, game: &Game, limits: &Limits) -> Option<Choice> {
    let report = engine.search(game, limits, &Control::new(), |_| {});
    let (drop, value) = (report.best_move()?, report.lines[0].score.0);
    Some(Choice { drop, value, best_value: value, is_searched: true })
}

fn follow(army: &FixedSetup, engine: &mut Engine, game: &Game) -> Option<Choice> {
    let drop = army.choose(game.position().setup()?)?;
    let value = value_after(drop, engine, game.position());
    Some(Choice { drop, value, best_value: value, is_searched: false })
}

/// For the side that makes the drop, which may also have the next turn.
fn value_after(drop: Move, engine: &mut Engine, position: &Position) -> i32 {
    let next = position.after(drop);
    let value = engine.evaluate(&next).0;
    if next.turn() == position.turn() { value } else { -value }
}

/// What the side to move can expect of a finished setup, or of one that it cannot finish.
pub fn searched_score(engine: &mut Engine, game: &Game, nodes: u64) -> f32 {
    let ended = || if game.outcome().and_then(Outcome::winner).is_some() { -MATE } else { DRAW };
    expected_score(search(engine, game, &Limits::nodes(nodes)).map_or_else(ended, |it| it.value))
}

/// Turns White's expected score into this side's, or back. The sides do not always alternate.
fn seen_by(side: Color, score: f32) -> f32 {
    side.fold_wb(score, 1.0 - score)
}

/// Blends expected scores and not values, so that a rare mate counts for what it costs.
fn label(turns: &[Turn], for_white: f32) -> impl Iterator<Item = Sample> {
    turns.iter().rev().scan(for_white, |for_white, Turn { position, choice, lookahead }| {
        let later = seen_by(position.turn(), *for_white);
        let surprise = later - expected_score(choice.value);
        let score = (expected_score(choice.best_value) + lookahead * surprise).min(1.0);
        *for_white = seen_by(position.turn(), score);
        Some(Sample::new(position, value_of(score), choice.is_searched.then_some(choice.drop)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::Variant;

    #[test]
    fn a_result_flows_back_as_far_as_the_last_stray() {
        let mut position = Position::start(Variant::Equinox);
        let turns = [(0, 0.5), (-400, 0.0), (0, 0.5), (0, 1.0)].map(|(value, lookahead)| {
            let drop = position.legal_moves()[0];
            let next = position.after(drop);
            let choice = Choice { drop, value, best_value: value, is_searched: value == 0 };
            Turn { position: std::mem::replace(&mut position, next), choice, lookahead }
        });
        let samples: Vec<Sample> = label(&turns, 0.9).collect();
        let scores = samples.iter().map(|sample| (100.0 * expected_score(sample.score())).round());
        assert!(scores.eq([10.0, 70.0, 18.0, 66.0]));
        assert!(samples.iter().map(|it| it.best_drop().is_some()).eq([true, true, false, true]));
    }

    #[test]
    fn a_prepared_side_builds_its_army_and_teaches_the_prior_nothing() {
        let (variant, army) = FixedSetup::built_in().next().unwrap();
        let (mut learner, mut rng) = (small_engine(&[]).unwrap(), Rng::with_seed(1));
        let opponent = Some((Color::Black, Opponent::Prepared(army.clone())));
        let (_, turns) =
            Recipe::BRISK.play(variant.into(), &mut learner, opponent, &mut rng).unwrap();
        assert_eq!(turns.len(), 32);
        for Turn { choice, .. } in turns.iter().filter(|it| it.position.turn().is_black()) {
            assert!(army.lists(Color::Black, choice.drop) && !choice.is_searched);
        }
    }

    #[test]
    fn a_drop_that_costs_what_it_was_thought_to_leaves_the_label_at_the_best_value() {
        let position = Position::start(Variant::Equinox);
        let drop = position.legal_moves()[0];
        let choice = Choice { drop, value: -100, best_value: 50, is_searched: false };
        let turns = [Turn { position, choice, lookahead: 0.8 }];
        assert!(label(&turns, expected_score(-100)).map(|sample| sample.score()).eq([50]));
    }
}
