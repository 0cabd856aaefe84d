//! Compares an engine's `go perft` with the rules.

use fastrand::Rng;
use shakmaty::{CastlingMode, File, Move, Role, Square};
use tabiya_rules::notation::names::quoted;
use tabiya_rules::notation::{parse_uci, uci};
use tabiya_rules::{Game, RuleSet, perft};

use super::{Finding, whereabouts};
use crate::host::{Fault, UciSession};
use crate::run::pick;

const GAMES: u64 = 20;
/// Enough for each side to show its castling rights.
const PLIES_OF_PLAY: usize = 6;

pub(super) fn check(session: &mut UciSession, variant: RuleSet) -> Result<Finding, Fault> {
    if variant.has_drops() && !session.knows_the_rules() {
        return Ok(Finding::Skipped("it is told the legal drops".to_owned()));
    }
    let mut positions = 0;
    for seed in 0..GAMES {
        let (mut game, mut rng) = (Game::new(variant), Rng::with_seed(seed));
        let drops = game.position().setup().map_or(0, tabiya_rules::Setup::drops_left);
        while game.moves().len() < drops + PLIES_OF_PLAY && game.outcome().is_none() {
            let is_deep = seed == 0 && game.moves().len().is_multiple_of(10);
            for depth in 1..=1 + u32::from(is_deep) {
                let difference = match session.perft(&game, depth)? {
                    Some(answer) => difference(&game, depth, &answer.moves, answer.total),
                    None if positions > 0 => Some("it stops answering `go perft`".to_owned()),
                    None => return Ok(Finding::Skipped("it has no `go perft`".to_owned())),
                };
                if let Some(difference) = difference {
                    return Ok(Finding::Failed(format!("{difference}\n{}", whereabouts(&game))));
                }
            }
            positions += 1;
            let mv = next_move(&game, seed % 2 == 1, &mut rng);
            game.play(mv).expect("it is one of the legal moves");
        }
    }
    Ok(Finding::Passed(format!("the same drops and moves in {positions} positions")))
}

/// Random setups hardly ever allow castling, so some are steered there.
fn next_move(game: &Game, aims_to_castle: bool, rng: &mut Rng) -> Move {
    let position = game.position();
    let home = |file| Square::from_coords(file, position.turn().backrank());
    let corners = game.rules().drops().castling.rook_files().map(|files| files.map(home));
    let is_in_the_way = |square| square == home(File::F) || square == home(File::G);
    let appeal = |mv: Move| match (mv.role(), mv.from()) {
        (Role::King, None) if mv.to() == home(File::E) => 4,
        (Role::Rook, None) if corners.is_some_and(|it| it.contains(&mv.to())) => 3,
        // Where the first rank is full, knights are the quickest to make way.
        (Role::Knight, None) if is_in_the_way(mv.to()) => 2,
        (Role::Knight, Some(from)) if is_in_the_way(from) => 2,
        _ => u8::from(!is_in_the_way(mv.to())),
    };
    let mut moves = position.legal_moves();
    let best = moves.iter().copied().map(appeal).max();
    moves.retain(|mv| !aims_to_castle || Some(appeal(*mv)) == best);
    pick(&moves, rng).expect("the game is not over")
}

fn difference(game: &Game, depth: u32, listed: &[String], total: u64) -> Option<String> {
    let position = game.position();
    let mut missing = position.legal_moves();
    for name in listed {
        match parse_uci(position, name) {
            Ok(found) => missing.retain(|mv| *mv != found),
            Err(cause) => {
                return Some(format!("it allows {}: {cause} ({})", quoted(name), cause.code()));
            }
        }
    }
    if let Some(&mv) = missing.first().filter(|_| !listed.is_empty()) {
        return Some(format!("it leaves out {}, which is legal", uci(mv, CastlingMode::Standard)));
    }
    let expected = perft(position, depth);
    (total != expected).then(|| format!("its perft {depth} is {total}, and must be {expected}"))
}
