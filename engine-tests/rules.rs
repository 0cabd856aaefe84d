//! The rules, against the expected results in `cases/` and the published perft counts.

use tabiya::notation::{self, MoveError};
use tabiya::rules::{Game, Outcome, Position, Variant, perft};
use tabiya::shakmaty::{Board, CastlingMode, Color, Role, Square};

pub const PUBLISHED_SAMPLE: &str = "1. d4 Nc6  2. e3 Nf6  3. c4 e6  4. Nc3 d6  5. b2 f7  6. f3 c6 \
    7. g2 Bd7  8. h2 Bg7  9. Nf2 g5  10. a3 a6  11. Rd1 Qe8  12. Qe1 b7  13. Bd3 Rc8  14. Bg3 h6 \
    15. Kg1 Rf8  16. Rf1 Kg8";

fn rows(file: &str) -> impl Iterator<Item = (Variant, Vec<&str>)> {
    file.lines().filter(|line| !line.starts_with('#')).map(|line| {
        let fields: Vec<&str> = line.split(';').collect();
        (fields[0].parse().unwrap(), fields[1..].to_vec())
    })
}

fn position(variant: Variant, fen: &str) -> Position {
    notation::parse_fen(variant, fen, CastlingMode::Standard).unwrap()
}

fn game(variant: Variant, fen: &str, score: &str) -> Game {
    let mut game = Game::from_position(variant, position(variant, fen));
    notation::play_score(&mut game, score).unwrap();
    game
}

#[test]
fn every_listed_position_has_exactly_its_listed_drops() {
    for (variant, row) in rows(include_str!("cases/drops.txt")) {
        let position = position(variant, row[0]);
        let mut drops: Vec<_> =
            position.legal_moves().iter().map(|&mv| notation::san(&position, mv)).collect();
        drops.sort();
        assert_eq!(drops.join(" "), row[1], "{variant} {}", row[0]);
        assert_eq!(notation::fen(&position), row[0]);
    }
}

#[test]
fn every_listed_refusal_has_its_code_and_a_sentence() {
    for (variant, row) in rows(include_str!("cases/refusals.txt")) {
        let refusal = notation::parse_uci(&position(variant, row[0]), row[1]).unwrap_err();
        assert_eq!(refusal.code(), row[2], "{variant} {row:?}");
        assert!(refusal.to_string().split(' ').count() >= 5, "{refusal}");
    }
}

#[test]
fn every_listed_ending_is_reached() {
    for (variant, row) in rows(include_str!("cases/endings.txt")) {
        let [story, drops, fen] = row[..] else { panic!("{row:?}") };
        let mut game = Game::new(variant);
        notation::play_score(&mut game, drops).unwrap();
        assert_eq!(notation::fen(game.position()), fen, "{story}");
        assert_eq!(notation::fen(&position(variant, fen)), fen, "{story}");
        let expected = match story {
            _ if story.contains("Black loses") => {
                Some(Outcome::NoLegalDrop { winner: Color::White })
            }
            _ if story.contains("White loses") => {
                Some(Outcome::NoLegalDrop { winner: Color::Black })
            }
            _ if story.contains("checkmated") => Some(Outcome::Checkmate { winner: Color::Black }),
            _ => None,
        };
        assert_eq!(game.outcome(), expected, "{story}");
    }
}

#[test]
fn perft_from_the_start_matches_the_table() {
    let equinox = [136, 18_496, 2_309_824, 288_456_256];
    for (variant, counts) in [
        (Variant::RandomOpening, [344, 109_496, 31_690_724, 8_660_694_104]),
        (Variant::Equinox, equinox),
        (Variant::EquinoxG1, equinox),
        (Variant::Placement, [40, 1_600, 50_560, 1_597_696]),
    ] {
        let found = [1, 2, 3, 4].map(|depth| perft(&Position::start(variant), depth));
        assert_eq!(found, counts, "{variant}");
    }
}

#[test]
fn perft_matches_the_well_known_chess_and_chess960_counts() {
    for (fen, count) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 197_281),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 43_238),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 422_333),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 2_103_487),
        ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 3_894_594),
        ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 326_672),
        ("2nnrbkr/p1qppppp/8/1ppb4/6PP/3PP3/PPP2P2/BQNNRBKR w HEhe - 1 9", 667_366),
        ("b1q1rrkb/pppppppp/3nn3/8/P7/1PPP4/4PPPP/BQNNRKRB w GE - 1 9", 273_318),
    ] {
        assert_eq!(perft(&position(Variant::Chess, fen), 4), count, "{fen}");
    }
}

#[test]
fn the_published_sample_is_refused_twice_and_accepted_once_mended() {
    let mut game = Game::new(Variant::Equinox);
    let first = notation::play_score(&mut game, PUBLISHED_SAMPLE).unwrap_err();
    assert_eq!(first.to_string(), "6... c6: a black knight already stands on c6");

    let half_mended = PUBLISHED_SAMPLE.replace("f3 c6", "f3 c7");
    let second = notation::play_score(&mut game, &half_mended).unwrap_err();
    assert_eq!(second.cause().code(), "pawn-quota");
    assert!(second.to_string().starts_with("14... h6: "));

    notation::play_score(&mut game, &half_mended.replace("h6", "h7")).unwrap();
    let reached = "2r1qrk1/1ppb1pbp/p1nppn2/6p1/2PP4/P1NBPPB1/1P3NPP/3RQRK1 w - - 0 17";
    assert_eq!(notation::fen(game.position()), reached);
}

#[test]
fn chess_has_all_its_endings() {
    let ending = |fen, score| game(Variant::Chess, fen, score).outcome();
    let rook_up = "k7/8/1K6/8/8/8/8/7R w - - 99 80";
    assert_eq!(ending(rook_up, "Rh8#"), Some(Outcome::Checkmate { winner: Color::White }));
    assert_eq!(ending(rook_up, "Rh2"), Some(Outcome::FiftyMoves));
    assert_eq!(ending("k7/8/1K6/8/8/8/2Q5/8 w", "Qc7"), Some(Outcome::Stalemate));
    assert_eq!(ending("k7/8/8/8/8/8/1r6/KB6 w", "Kxb2"), Some(Outcome::InsufficientMaterial));
    let rooks = "kr6/8/8/8/8/8/8/6RK w";
    assert_eq!(ending(rooks, "Rg2 Rb7 Rg1 Rb8 Rg2 Rb7 Rg1"), None);
    assert_eq!(ending(rooks, "Rg2 Rb7 Rg1 Rb8 Rg2 Rb7 Rg1 Rb8"), Some(Outcome::Repetition));
}

#[test]
fn drops_earn_castling_rights_by_the_variants_rook_files() {
    let before = "rnbqk1r1/ppppppp1/3b1n2/8/8/3B1N2/PPPPPPPP/RNBQK1R1[p] b";
    let rights = |game: &Game| notation::fen(game.position()).split(' ').nth(2).unwrap().to_owned();
    assert_eq!(rights(&game(Variant::Equinox, before, "h7")), "Qq");

    let mut by_the_letter = game(Variant::EquinoxG1, before, "h7");
    assert_eq!(rights(&by_the_letter), "GAga");
    by_the_letter.set_castling_after_drops(false).unwrap();
    assert_eq!(rights(&by_the_letter), "-");

    let mut castled = game(Variant::EquinoxG1, before, "h7 e1g1");
    assert!(notation::fen(castled.position()).contains("/RNBQ1RK1 b ga "));
    assert!(castled.set_castling_after_drops(false).is_err());
}

#[test]
fn a_fen_that_drops_cannot_reach_is_refused_with_its_cause() {
    for (variant, fen, cause) in [
        (Variant::Chess, "8/8/8/8/8/8/8/8[KQRRBBNNPPPPPPPPkqrrbbnnpppppppp] w", "variant is chess"),
        (Variant::Equinox, "8/8/8/8/8/8/8/8[KQRRBBNNPPPPPPPkqrrbbnnpppppppp] w", "white pawns"),
        (Variant::Equinox, "8/8/8/8/8/8/8/8[KQRRBBNNPPPPPPPPkqrrbbnnpppppppp] b", "White's turn"),
        (Variant::Equinox, "k7/8/8/8/8/8/8/8[KQRRBBNNPPPPPPPPqrrbbnnpppppppp] w", "in turn"),
        (Variant::Equinox, "8/8/K7/8/8/8/8/8[QRRBBNNPPPPPPPPkqrrbbnnpppppppp] b", "zone"),
        (
            Variant::Equinox,
            "k7/8/8/8/8/8/8/R6R[KQBBNNPPPPPPPPqrrbbnnpppppppp] b",
            "rooks-connected",
        ),
        (Variant::Equinox, "kq6/8/8/8/B7/N7/N7/8[KQRRBPPPPPPPPrrbbnnpppppppp] b", "dead-end"),
        (Variant::RandomOpening, "k7/8/8/8/8/8/8/R7[KQRBBNNPPPPPPPPqrrbbnnpppppppp] w", "attack"),
        (Variant::Placement, "8/8/8/8/8/8/8/8[KQRRBBNNPPPPPPPPkqrrbbnnpppppppp] w", "start on"),
        (Variant::Chess, "8/8/8/8/8/8/8/K7 w", "king is missing"),
        (Variant::Chess, "k7/8/8/8/8/N7/PPPPPPPP/RNBQKBNR w", "more than 16 men"),
        (Variant::Chess, "k7/8/8/8/8/8/8/K7[x] w", "not a piece"),
    ] {
        let error = notation::parse_fen(variant, fen, CastlingMode::Standard).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn one_line_of_epd_reads_as_its_fen() {
    let line = "4k3/8/8/8/8/8/P7/4K3 b - - hmvc 3; fmvn 17; id \"a b\";\n";
    assert_eq!(notation::fen(&position(Variant::Chess, line)), "4k3/8/8/8/8/8/P7/4K3 b - - 3 17");
    assert!(notation::parse_fen(Variant::Chess, &line.repeat(2), CastlingMode::Standard).is_err());
}

#[test]
fn drops_are_read_in_every_usual_spelling() {
    let start = Position::start(Variant::Equinox);
    for (token, drop) in [("e4", "P@e4"), ("@e4+", "P@e4"), ("Nf3", "N@f3"), ("b@C4", "B@c4")] {
        assert_eq!(notation::san(&start, notation::parse_move(&start, token).unwrap()), drop);
    }
    assert_eq!(notation::parse_move(&start, "X@é4"), Err(MoveError::Syntax));
    assert_eq!(notation::parse_move(&start, "e2e4").unwrap_err().code(), "phase");
    let play = Position::start(Variant::Chess);
    assert_eq!(notation::parse_move(&play, "N@f3").unwrap_err().code(), "phase");
}

#[test]
fn a_bishop_named_by_its_rank_is_not_a_man_on_the_b_file() {
    let at = position(Variant::Chess, "7k/8/8/B7/8/BP6/8/7K w");
    let read = |token| notation::parse_move(&at, token).map(|mv| notation::san(&at, mv));
    for (token, san) in [("B3b4", "B3b4"), ("B5b4", "B5b4"), ("b3b4", "b4"), ("B3B4", "b4")] {
        assert_eq!(read(token).as_deref(), Ok(san));
    }
    let without_bishop = position(Variant::Chess, "7k/8/8/8/8/1P6/8/7K w");
    assert_eq!(notation::parse_move(&without_bishop, "B3b4"), Err(MoveError::Illegal));
}

/// Random games seldom need to tell two like men apart by rank, or three by square.
#[test]
fn every_move_reads_back_on_a_board_crowded_with_like_men() {
    let (mut rng, mut moves) = (fastrand::Rng::with_seed(1), 0);
    for role in Role::ALL[..5].iter().cycle().take(10_000) {
        let mut board = Board::empty();
        let men = [[role.of(Color::White); 7], [Color::Black.pawn(); 7]].concat();
        for man in men.into_iter().chain(Color::ALL.map(Color::king)) {
            board.set_piece_at(rng.choice(Square::ALL).unwrap(), man);
        }
        let fen = format!("{board} w");
        let Ok(at) = notation::parse_fen(Variant::Chess, &fen, CastlingMode::Standard) else {
            continue;
        };
        for mv in at.legal_moves() {
            assert_eq!(notation::parse_move(&at, &notation::san(&at, mv)), Ok(mv), "{fen}");
            moves += 1;
        }
    }
    assert!(moves > 2000, "{moves}");
}

#[test]
fn positions_and_moves_survive_their_notation_and_undo_restores_the_game() {
    let mut rng = fastrand::Rng::with_seed(1);
    for &variant in Variant::ALL.iter().cycle().take(40) {
        let mut game = Game::new(variant);
        while let Some(mv) =
            rng.choice(game.position().legal_moves()).filter(|_| game.moves().len() < 90)
        {
            let (before, at) = (game.clone(), game.position());
            let reread = position(variant, &notation::fen(at));
            assert_eq!(
                (notation::fen(&reread), reread.legal_moves()),
                (notation::fen(at), at.legal_moves())
            );
            for text in [
                notation::san(at, mv),
                notation::uci(mv, CastlingMode::Standard),
                notation::uci(mv, CastlingMode::Chess960),
            ] {
                assert_eq!(notation::parse_move(at, &text), Ok(mv));
            }
            game.play(mv).unwrap();
            let mut undone = game.clone();
            undone.truncate(before.moves().len());
            assert_eq!(undone, before);
        }
    }
}
