//! Labelled positions of the play phase.
//!
//! A shallow search with many lines is by far the cheapest source of labels: each line ends in a
//! quiet position, and its score is the teacher's static evaluation of that position. Tabiya picks
//! the first moves, which spares the teacher a search of all the others for each line.

use std::path::PathBuf;

use fastrand::Rng;
use shakmaty::Move;
use tabiya_engine::eval::kernels::Kernel;
use tabiya_engine::eval::{Evaluator, Networks};
use tabiya_engine::search::see_reaches;
use tabiya_files::{Fallible, Policy};
use tabiya_rules::{Game, Position, Variant};

use super::openings::Openings;
use super::teacher::{Lesson, Teacher};
use super::{Sample, chunks, gumbel};

const SAMPLES_PER_CHUNK: usize = 100_000;
/// The evaluation's units in one of the teacher's centipawns.
const UNITS_PER_CENTIPAWN: i32 = 2;
/// A lead, in the teacher's centipawns, past which a game has little more to teach.
const DECISIVE: i32 = 700;
const DECISIVE_PLIES: u32 = 3;
const AIMLESS_PLIES: u32 = 16;
/// So many games without a label mean that the teacher is not understood.
const BARREN_GAMES: u32 = 100;

/// Plays quick games with Stockfish and keeps its scores as labels
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train play-data --out data/play --chunks 1000")]
pub struct Args {
    #[command(flatten)]
    plan: chunks::Plan,
    /// The UCI engine that plays and labels
    #[arg(long, value_name = "PROGRAM", default_value = "stockfish")]
    teacher: String,
    /// The teacher's search depth
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    depth: u8,
    /// Lines to label in each position
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..))]
    lines: u8,
    /// Start from the finished setups in these folders of `setup-data`, not from random positions
    #[arg(long, value_name = "DIR", num_args = 1..)]
    setups: Vec<PathBuf>,
    /// The most plies to play from each start
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u16).range(1..))]
    plies: u16,
}

pub fn run(args: &Args, policy: &mut Policy) -> Fallible {
    policy.reads("a folder of --setups", &args.setups);
    policy.folder("--out", &args.plan.out, false)?;
    let openings = Openings::new(&args.setups)?;
    args.plan.fill(|rng| {
        let mut teacher = Teacher::start(&args.teacher, args.lines)?;
        let mut evaluator = Evaluator::new(&Networks::embedded(), Kernel::fastest());
        let (mut samples, mut games) = (Vec::new(), 0);
        while samples.len() < SAMPLES_PER_CHUNK {
            if samples.is_empty() && games == BARREN_GAMES {
                return Err(format!("{} gives no scored lines", args.teacher).into());
            }
            let game = Game::from_position(Variant::Chess, openings.draw(rng));
            play_out(game, &mut teacher, &mut evaluator, args, rng, &mut samples)?;
            games += 1;
        }
        Ok(samples)
    })
}

fn play_out(
    mut game: Game,
    teacher: &mut Teacher,
    evaluator: &mut Evaluator,
    args: &Args,
    rng: &mut Rng,
    samples: &mut Vec<Sample>,
) -> Fallible {
    let mut decisive_plies = 0;
    // Some games go on when decided, so that the network learns to finish them.
    let patience = if rng.u8(..8) == 0 { 10 * DECISIVE_PLIES } else { DECISIVE_PLIES };
    while game.outcome().is_none()
        && game.moves().len() < args.plies.into()
        && decisive_plies < patience
        && game.position().halfmove_clock() < AIMLESS_PLIES
    {
        let moves = candidates(evaluator, game.position(), args.lines.into(), rng);
        let lessons = teacher.ask(game.position(), &moves, args.depth)?;
        let Some(best) = lessons.first().and_then(|best| best.centipawns) else { break };
        for Lesson { leaf, centipawns, .. } in &lessons {
            // An exact zero is mostly a draw by rule, not an opinion on the position.
            if let Some(score) = centipawns.filter(|&score| score != 0 && is_quiet(leaf)) {
                let sign = if leaf.turn() == game.position().turn() { 1 } else { -1 };
                samples.push(Sample::new(leaf, sign * score * UNITS_PER_CENTIPAWN, None));
            }
        }
        decisive_plies = if best.abs() > DECISIVE { decisive_plies + 1 } else { 0 };
        game.play(choose(&lessons, best, rng).first_move)?;
    }
    Ok(())
}

/// The teacher cuts a line short where its hash table knows the rest, and the score is then that of
/// an exchange which the position does not show.
fn is_quiet(position: &Position) -> bool {
    let wins_material =
        |mv: Move| position.chess().is_some_and(|chess| see_reaches(chess, mv.into(), 1));
    !position.is_check() && !position.legal_moves().into_iter().any(wins_material)
}

/// Mostly the moves that look best, and some of the poorer ones that a search also meets.
fn candidates(
    evaluator: &mut Evaluator,
    position: &Position,
    count: usize,
    rng: &mut Rng,
) -> Vec<Move> {
    const NOISE: f32 = 25.0;
    const FOR_LOSING_MATERIAL: i32 = 90;
    evaluator.start(position);
    let mut moves = position.legal_moves().to_vec();
    moves.sort_by_cached_key(|&mv| {
        let child = position.after(mv);
        evaluator.push(position.turn(), mv.into(), &child);
        let for_them = evaluator.evaluate(&child);
        evaluator.pop(&child);
        let hangs = position.chess().is_some_and(|chess| !see_reaches(chess, mv.into(), 0));
        for_them + FOR_LOSING_MATERIAL * i32::from(hangs) - (NOISE * gumbel(rng)) as i32
    });
    moves.truncate(count);
    moves
}

/// The leader plays loosely, which keeps games close and lets them reach endings.
fn choose<'a>(lessons: &'a [Lesson], best: i32, rng: &mut Rng) -> &'a Lesson {
    let slack = 8 + (best - 100).max(0) / 2;
    let is_playable =
        |lesson: &&Lesson| lesson.centipawns.is_some_and(|score| score >= best - slack);
    &lessons[rng.usize(..lessons.iter().take_while(is_playable).count())]
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabiya_rules::notation::play_score;

    #[test]
    fn a_position_is_quiet_unless_it_is_check_or_a_capture_wins_material() {
        for (score, quiet) in
            [("1. d4 d5 2. c4 e6", true), ("1. e4 Nf6 2. d4", false), ("1. e4 f6 2. Qh5+", false)]
        {
            let mut game = Game::new(Variant::Chess);
            play_score(&mut game, score).unwrap();
            assert_eq!(is_quiet(game.position()), quiet, "{score}");
        }
    }
}
