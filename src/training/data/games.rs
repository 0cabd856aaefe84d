//! `game-data`: positions of the play phase, labelled by Tabiya's own searches and results.
//!
//! These labels cost far more than a teacher's static ones, but they see the attacks that no
//! evaluation does, and owe nothing to its opinions.

use std::path::PathBuf;

use clap::value_parser;
use shakmaty::Move;
use tabiya_engine::eval::value::{DRAW, is_proven};
use tabiya_engine::{Control, Engine, Limits, Options};
use tabiya_files::{Fallible, Policy};
use tabiya_rules::{Game, Position, Variant};

use super::openings::Openings;
use super::{Sample, chunks};
use crate::fit::{expected_score, value_of};
use crate::small_engine;

/// Plays against itself, and labels the quiet positions by its searches and the result
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train game-data --out data/games --chunks 100")]
pub struct Args {
    #[command(flatten)]
    plan: chunks::Plan,
    /// Games in a chunk
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Nodes for each move
    #[arg(long, default_value_t = 2000)]
    nodes: u64,
    /// The share of a label that comes from the next one, and so in the end from the result
    #[arg(long, default_value_t = 0.8)]
    lookahead: f32,
    /// Start from the finished setups in these folders of `setup-data`, not from random positions
    #[arg(long, value_name = "DIR", num_args = 1..)]
    setups: Vec<PathBuf>,
    /// The most plies to play from each start. The last search then stands for the result
    #[arg(long, default_value_t = 400, value_parser = value_parser!(u16).range(1..))]
    plies: u16,
    /// A play network to use in place of the built-in one
    #[arg(long, value_name = "FILE", default_value = "")]
    networks: String,
}

struct Turn {
    position: Position,
    best: Move,
    value: i32,
}

pub fn run(args: &Args, policy: &mut Policy) -> Fallible {
    policy.reads("a folder of --setups", &args.setups);
    policy.folder("--out", &args.plan.out, false)?;
    let (openings, networks) = (Openings::new(&args.setups)?, Options::paths(&args.networks));
    args.plan.fill(|rng| {
        let (mut engine, mut samples) = (small_engine(&networks)?, Vec::new());
        for _ in 0..args.games {
            let game = Game::from_position(Variant::Chess, openings.draw(engine.evaluator(), rng));
            let (turns, result) = play_out(game, &mut engine, args)?;
            samples.extend(label(&turns, result, args.lookahead));
        }
        Ok(samples)
    })
}

/// The turns, and the result for the side that made the last one.
fn play_out(mut game: Game, engine: &mut Engine, args: &Args) -> Fallible<(Vec<Turn>, f32)> {
    let mut turns = Vec::new();
    while game.outcome().is_none() {
        let report = engine.search(&game, &Limits::nodes(args.nodes), &Control::new(), |_| {});
        let Some(best) = report.best_move() else { break };
        let value = report.lines[0].score.0;
        turns.push(Turn { position: game.position().clone(), best, value });
        if is_proven(value) || turns.len() == usize::from(args.plies) {
            return Ok((turns, expected_score(value)));
        }
        game.play(best)?;
    }
    // A mate would have been proven first.
    Ok((turns, expected_score(DRAW)))
}

/// The evaluation is not asked to see captures or ways out of check, which every search plays out.
fn label(turns: &[Turn], result: f32, lookahead: f32) -> impl Iterator<Item = Sample> {
    let scored = turns.iter().rev().scan(result, move |later, turn| {
        let score = lookahead * *later + (1.0 - lookahead) * expected_score(turn.value);
        *later = 1.0 - score;
        Some((turn, score))
    });
    scored
        .filter(|(Turn { position, best, .. }, _)| {
            !(position.is_check() || best.is_capture() || best.is_promotion())
        })
        .map(|(turn, score)| Sample::new(&turn.position, value_of(score), None))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::notation::parse_uci;

    #[test]
    fn a_result_flows_back_to_the_quiet_positions() {
        let mut position = Position::start(Variant::Chess);
        let turns = ["e2e4", "d7d5", "e4d5"].map(|token| {
            let best = parse_uci(&position, token).unwrap();
            let next = position.after(best);
            Turn { position: std::mem::replace(&mut position, next), best, value: 0 }
        });
        let percent = |sample: Sample| (100.0 * expected_score(sample.score())).round();
        assert!(label(&turns, 0.9, 0.5).map(percent).eq([40.0, 55.0]));
    }
}
