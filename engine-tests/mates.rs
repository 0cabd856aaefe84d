//! `go mate` against plain minimax, and the mates that every level must deliver.

use tabiya::engine::{Control, Engine, Limits, Options, Report};
use tabiya::notation;
use tabiya::rules::{Game, Outcome, Position, Variant};
use tabiya::shakmaty::{CastlingMode, Chess, Color, Piece, Position as _, Role, Setup, Square};

use crate::rule_files::DUEL;

fn mates_within(chess: &Chess, moves: u32) -> bool {
    let after = |chess: &Chess, mv| chess.clone().play(mv).unwrap();
    moves > 0
        && chess.legal_moves().into_iter().map(|mv| after(chess, mv)).any(|next| {
            let loses = |reply| mates_within(&after(&next, reply), moves - 1);
            next.is_checkmate()
                || (moves > 1 && !next.is_stalemate() && next.legal_moves().into_iter().all(loses))
        })
}

/// White to move, with the men on random squares and Black's king on this rank if one is given.
fn scattered(men: &str, king_rank: Option<u32>, rng: &mut fastrand::Rng) -> Chess {
    loop {
        let mut setup = Setup::empty();
        for man in men.chars().map(|letter| Piece::from_char(letter).unwrap()) {
            let rank = match man.role {
                Role::King if man.color == Color::Black => king_rank,
                Role::Pawn => Some(6),
                _ => None,
            };
            setup
                .board
                .set_piece_at(Square::new(8 * rank.unwrap_or(rng.u32(..8)) + rng.u32(..8)), man);
        }
        if let Ok(chess) = setup.position::<Chess>(CastlingMode::Standard)
            && chess.board().occupied().count() == men.len()
            && !chess.is_game_over()
        {
            return chess;
        }
    }
}

fn go_mate(engine: &mut Engine, game: &Game, moves: u32) -> Report {
    let limits = Limits { mate: Some(moves), ..Limits::default() };
    engine.search(game, &limits, &Control::new(), |_| {})
}

fn assert_mates(mut game: Game, report: &Report, moves: u32) {
    let (line, fen) = (&report.lines[0], notation::fen(game.position()));
    let found = line.score.mate_in().unwrap_or_else(|| panic!("no mate in {moves}: {fen}"));
    assert!((1..=moves as i32).contains(&found), "{fen}");
    assert_eq!(line.moves.len() as i32, 2 * found - 1, "{fen}");
    line.moves.iter().for_each(|&mv| game.play(mv).unwrap());
    assert!(game.outcome().and_then(Outcome::winner).is_some(), "{fen}");
}

/// Few men and a king on the edge make quiet keys, zugzwangs and promotions common.
#[test]
fn go_mate_finds_every_short_mate_and_claims_no_other() {
    let (mut engine, mut rng) = (Engine::new(), fastrand::Rng::with_seed(1));
    let (mut mates, mut quiet_keys) = (0, 0);
    for men in ["KRRk", "KQkp", "KRPk", "KRBNkp", "KQNkr"].into_iter().cycle().take(120) {
        let chess = scattered(men, Some(7), &mut rng);
        let game = Game::from_position(Variant::Chess, Position::Play(chess.clone()));
        let shortest = (1..=3).find(|&moves| mates_within(&chess, moves));
        if let Some(moves) = shortest {
            let report = go_mate(&mut engine, &game, moves);
            assert_mates(game.clone(), &report, moves);
            mates += 1;
            quiet_keys +=
                u32::from(!chess.clone().play(report.best_move().unwrap()).unwrap().is_check());
        }
        let too_few = shortest.map_or(3, |moves| moves - 1);
        let limits = Limits { mate: Some(too_few), ..Limits::depth(5) };
        let claim = engine.search(&game, &limits, &Control::new(), |_| {}).lines[0].score.mate_in();
        assert!(claim.is_none_or(|moves| moves < 0 || moves > too_few as i32), "{chess:?}");
    }
    assert!(mates >= 30 && quiet_keys >= 10, "{mates} mates, {quiet_keys} quiet keys");
}

#[test]
fn go_mate_sees_an_underpromotion_a_sacrifice_for_zugzwang_and_the_fifty_move_limit() {
    let game = |fen| {
        let position = notation::parse_fen(Variant::Chess, fen, CastlingMode::Standard).unwrap();
        Game::from_position(Variant::Chess, position)
    };
    for (fen, key) in [("8/k1P5/2K5/8/8/8/8/8 w", "c8=R"), ("kbK5/pp6/1P6/8/8/8/8/R7 w", "Ra6")] {
        let report = go_mate(&mut Engine::new(), &game(fen), 2);
        assert_eq!(notation::san(game(fen).position(), report.best_move().unwrap()), key);
        assert_mates(game(fen), &report, 2);
    }
    let [in_time, too_late] =
        ["k7/8/2K5/8/8/8/8/7R w - - 97 80", "k7/8/2K5/8/8/8/8/7R w - - 98 80"].map(game);
    assert_mates(in_time.clone(), &go_mate(&mut Engine::new(), &in_time, 2), 2);
    assert_eq!(go_mate(&mut Engine::new(), &too_late, 2).lines[0].score.mate_in(), None);
}

/// The board's second level, against the full engine.
fn bare_kings_mated(men: &str, tries: u64, nodes: u64) -> usize {
    let is_mated = |&seed: &u64| {
        let options = Options { skill_level: 3, seed, hash_mb: 2, ..Options::default() };
        let mut engines = [Engine::with_options(options).unwrap(), Engine::new()];
        let start = scattered(men, None, &mut fastrand::Rng::with_seed(seed));
        let mut game = Game::from_position(Variant::Chess, Position::Play(start));
        while game.outcome().is_none() {
            let side = game.moves().len() % 2;
            let report = engines[side].search(
                &game,
                &Limits::nodes([nodes, 2000][side]),
                &Control::new(),
                |_| {},
            );
            game.play(report.best_move().unwrap()).unwrap();
        }
        matches!(game.outcome(), Some(Outcome::Checkmate { .. }))
    };
    (1..=tries).filter(is_mated).count()
}

/// The level's 100 ms are over 100,000 nodes of such an ending.
const NODES: u64 = 50_000;

#[test]
fn a_weak_level_mates_a_bare_king() {
    assert_eq!(["KQk", "KRk"].map(|men| bare_kings_mated(men, 2, NODES)), [2, 2]);
}

#[test]
#[ignore = "takes minutes"]
fn a_weak_level_mates_a_bare_king_a_hundred_times() {
    assert_eq!(["KQk", "KRk"].map(|men| bare_kings_mated(men, 100, NODES)), [100, 100]);
}

/// The duel's rooks stay on the first rank, so as a last drop they cannot shield a king.
#[test]
fn a_drop_that_leaves_the_opponent_none_is_seen_beyond_the_horizon() {
    let (rules, mut rng) = (notation::rule_file::parse(DUEL).unwrap(), fastrand::Rng::with_seed(1));
    let (mut engine, mut traps) = (Engine::new(), 0);
    for _ in 0..400 {
        let mut game = Game::new(rules);
        game.play_on(|game| {
            game.position().setup().filter(|setup| setup.drops_left() > 4)?;
            rng.choice(game.position().legal_moves())
        })
        .unwrap();
        for line in engine.rank(&game, &Limits::depth(1), &Control::new(), |_| {}).lines {
            let next = game.position().after(line.moves[0]);
            let wins =
                |&drop: &_| next.after(drop).outcome().is_some_and(|it| it.winner().is_some());
            let is_trapped = next.legal_moves().iter().any(wins);
            assert_eq!(line.score.mate_in() == Some(-1), is_trapped, "{}", notation::fen(&next));
            traps += u32::from(is_trapped);
        }
    }
    assert!(traps > 50, "{traps}");
}
