//! Labelled positions of the drop phase, from self-play.
//!
//! A search of the play phase values the finished setup. Each earlier position gets a blend of its
//! own search value and its successor's label, so that knowledge flows back through the game.

use fastrand::Rng;
use shakmaty::{ByColor, Move};

use super::sample::Sample;
use super::{Result, chunks};
use crate::engine::{Control, Engine, Limits, Options};
use crate::eval::network::OUTPUT_SCALE;
use crate::eval::value::MATE;
use crate::rules::{Game, Outcome, Position, Variant};

const GAMES_PER_CHUNK: usize = 1000;
/// How often, in hundredths, a side strays from its best drop. Each game draws one for each side,
/// so that the network meets sound opponents and wild ones.
const STRAYING: [u8; 12] = [0, 0, 0, 2, 2, 4, 4, 8, 8, 15, 30, 80];
/// Past this, values are blended as if they were this: a win is a win.
const DECISIVE: f32 = 2000.0;

/// Plays the drop phase against itself, and labels every position
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train setup-data equinox --out data/equinox/1 --chunks 20")]
pub(super) struct Args {
    /// randomopening, equinox or placement
    variant: Variant,
    #[command(flatten)]
    plan: chunks::Plan,
    /// Networks to use in place of the built-in ones, as in the option `EvalFile`
    #[arg(long, value_name = "FILES", default_value = "")]
    networks: String,
    /// Drops to compare in each position, drawn by the prior
    #[arg(long, default_value_t = 14, value_parser = clap::value_parser!(u16).range(1..))]
    candidates: u16,
    /// Above 1, unlikely drops are candidates more often than the prior says
    #[arg(long, default_value_t = 1.3)]
    temperature: f32,
    /// Plies to search them
    #[arg(long, default_value_t = 1)]
    depth: u32,
    /// Nodes to search the finished setup
    #[arg(long, default_value_t = 1000)]
    nodes: u64,
    /// The share of a label that comes from the next one
    #[arg(long, default_value_t = 0.75)]
    lookahead: f32,
}

/// A position of the game, and what was made of it.
struct Turn {
    position: Position,
    best: Move,
    value: i32,
    played_best: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    if !args.variant.has_drops() {
        return Err(format!("{} has no drop phase", args.variant).into());
    }
    let network_files = Options::paths(&args.networks);
    let options = Options { hash_mb: 1, network_files, ..Options::default() };
    let mut engine = Engine::with_options(options)?;
    args.plan.fill(|rng| {
        engine.new_game();
        let mut samples = Vec::new();
        for _ in 0..GAMES_PER_CHUNK {
            let (turns, final_value) = args.play(&mut engine, rng)?;
            samples.extend(args.label(&turns, final_value));
        }
        Ok(samples)
    })
}

impl Args {
    /// The turns of one game, and the value of its last position for the side to move there.
    fn play(&self, engine: &mut Engine, rng: &mut Rng) -> Result<(Vec<Turn>, i32)> {
        let straying = ByColor::new_with(|_| STRAYING[rng.usize(..STRAYING.len())]);
        let (mut game, mut turns) = (Game::new(self.variant), Vec::new());
        while game.position().is_drop_phase() {
            let position = game.position().clone();
            let candidates = self.draw_candidates(engine, &position, rng);
            let Some((best, value)) = self.choose(engine, &game, &candidates) else { break };
            let played = match rng.u8(..100) < straying[position.turn()] {
                true if rng.bool() => rng.choice(position.legal_moves()),
                true => rng.choice(candidates),
                false => None,
            };
            game.play(played.unwrap_or(best))?;
            turns.push(Turn {
                position,
                best,
                value,
                played_best: played.is_none_or(|drop| drop == best),
            });
        }
        let report = engine.search(&game, &Limits::nodes(self.nodes), &Control::new(), |_| {});
        let unplayable =
            || if game.outcome().and_then(Outcome::winner).is_some() { -MATE } else { 0 };
        Ok((turns, report.lines.first().map_or_else(unplayable, |line| line.score.0)))
    }

    /// Adding Gumbel noise to log-odds and taking the highest draws without replacement.
    fn draw_candidates(
        &self,
        engine: &mut Engine,
        position: &Position,
        rng: &mut Rng,
    ) -> Vec<Move> {
        let scale = OUTPUT_SCALE as f32 * self.temperature;
        let mut drops = Vec::with_capacity(crate::rules::MAX_MOVES);
        engine.rate_drops(position, |drop, prior| {
            drops.push((drop, (-rng.f32().max(1e-9).ln()).ln() - prior as f32 / scale));
        });
        if drops.len() > self.candidates.into() {
            drops.select_nth_unstable_by(self.candidates.into(), |a, b| a.1.total_cmp(&b.1));
        }
        drops.iter().take(self.candidates.into()).map(|&(drop, _)| drop).collect()
    }

    fn choose(&self, engine: &mut Engine, game: &Game, candidates: &[Move]) -> Option<(Move, i32)> {
        let position = game.position();
        if self.depth == 1 && position.setup()?.drops_left() > 1 {
            // The same as a search of one ply, without the cost of starting one.
            let values =
                candidates.iter().map(|&drop| (drop, -engine.evaluate(&position.after(drop)).0));
            return values.max_by_key(|&(_, value)| value);
        }
        let limits = Limits { search_moves: candidates.to_vec(), ..Limits::depth(self.depth) };
        let report = engine.search(game, &limits, &Control::new(), |_| {});
        Some((report.best_move()?, report.lines[0].score.0))
    }

    fn label(&self, turns: &[Turn], final_value: i32) -> Vec<Sample> {
        let bounded = |value: i32| (value as f32).clamp(-DECISIVE, DECISIVE);
        let (mut label, mut lookahead) = (bounded(final_value), 1.0);
        let labelled = turns.iter().rev().map(|turn| {
            // What follows a stray drop says nothing about the position before it.
            let share = if turn.played_best { lookahead } else { 0.0 };
            label = share * -label + (1.0 - share) * bounded(turn.value);
            lookahead = self.lookahead;
            Sample::new(&turn.position, label as i32, Some(turn.best))
        });
        labelled.collect()
    }
}
