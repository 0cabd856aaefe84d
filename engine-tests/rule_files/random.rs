//! Random rule files, played through beside a second reading of them.

use std::collections::BTreeMap;

use fastrand::Rng;
use tabiya::notation::{self, rule_file};
use tabiya::pgn::{Reader, Record};
use tabiya::rules::{Game, Outcome, Position, Rule, RuleSet};
use tabiya::shakmaty::{CastlingMode, Position as _, Role, Square};

use super::inventing::{plain_file, wild_file};
use super::reading::{Man, Reading};

const FILES: u32 = 1000;

fn man(position: &Position, role: Role, square: Square) -> Man {
    let (file, rank) = (square.file() as i32 + 1, square.rank() as i32 + 1);
    Man { white: position.turn().is_white(), letter: role.upper_char(), file, rank }
}

/// How often each verdict came up.
type Seen = BTreeMap<&'static str, u32>;

fn compare(position: &Position, board: &[Man], role: Role, reading: &Reading, seen: &mut Seen) {
    for square in Square::ALL {
        let (man, found) = (man(position, role, square), position.check_drop(role, square).err());
        let expected = reading.refusal(board, man, |after| {
            let can_finish = reading.can_finish(after, man.white);
            *seen.entry(if can_finish.is_some() { "decided" } else { "undecided" }).or_default() +=
                1;
            can_finish.map_or(found == Some(Rule::DeadEnd), |can_finish| !can_finish)
        });
        assert_eq!(found.map(Rule::code), expected, "{man:?} on {board:?} under {reading:?}");
        *seen.entry(expected.unwrap_or("legal")).or_default() += 1;
    }
    let allowed = Square::ALL.into_iter().filter(|&to| position.check_drop(role, to).is_ok());
    assert!(allowed.eq(position.setup().unwrap().targets(role)), "{board:?} under {reading:?}");
}

fn play_through(rules: RuleSet, reading: &Reading, rng: &mut Rng, seen: &mut Seen) {
    let (mut game, mut board) = (Game::new(rules), reading.start.clone());
    let mut turns = reading.turns().into_iter();
    let turn = |position: &Position| Some((position.turn().is_white(), position.move_number()));
    while game.position().is_drop_phase() {
        let position = game.position().clone();
        assert_eq!(turn(&position), turns.next(), "{reading:?}");
        let fen = notation::fen(&position);
        let reread = notation::parse_fen(rules, &fen, CastlingMode::Standard);
        assert_eq!(reread.as_ref(), Ok(&position), "{reading:?}");

        let Some(drop) = rng.choice(position.legal_moves()) else {
            for role in Role::ALL {
                compare(&position, &board, role, reading, seen);
            }
            assert_eq!(game.outcome(), Some(Outcome::NoLegalDrop { winner: !position.turn() }));
            return;
        };
        let other = rng.choice(Role::ALL).unwrap();
        compare(
            &position,
            &board,
            if rng.u8(..4) == 0 { other } else { drop.role() },
            reading,
            seen,
        );
        board.push(man(&position, drop.role(), drop.to()));
        game.play(drop).unwrap();
    }
    let chess = game.position().chess().unwrap();
    let letter = |rook: Square| {
        if rook < Square::A2 { rook.file().upper_char() } else { rook.file().char() }
    };
    let mut rights: Vec<char> =
        chess.castles().castling_rights().into_iter().rev().map(letter).collect();
    rights.sort_by_key(char::is_ascii_lowercase);
    assert_eq!(String::from_iter(rights), reading.castling_rights(&board), "{reading:?}");
    assert_eq!((turn(game.position()), None), (turns.next(), turns.next()), "{reading:?}");
    let fen = notation::fen(game.position());
    let reread = notation::parse_fen(rules, &fen, CastlingMode::Standard);
    assert_eq!(reread.as_ref(), Ok(game.position()), "{reading:?}");

    rng.choice(game.position().legal_moves()).inspect(|&mv| game.play(mv).unwrap());
    let written = Record::new(game.clone()).to_string();
    let reread = Reader::new(written.as_bytes(), None).next().unwrap();
    assert_eq!(reread.map(|record| record.game).ok(), Some(game), "{written}");
}

/// Draws files until a thousand have been played. The others must be refused for a true cause.
fn check_files(invent: fn(&mut Rng) -> (String, Reading)) -> Seen {
    let (mut rng, mut seen) = (Rng::with_seed(1), Seen::new());
    while seen.get("played") != Some(&FILES) {
        let (text, reading) = invent(&mut rng);
        let overlaps = reading.look_ahead && reading.shares_a_square();
        let can_finish = [true, false].map(|white| reading.can_finish(&reading.start, white));
        let has_room = reading.has_room(&reading.start, &[true, false]);
        let fate = match rule_file::parse(&text) {
            Ok(rules) => {
                let is_sound = !overlaps && !can_finish.contains(&Some(false)) && has_room;
                assert!(is_sound && !reading.dooms_a_king(), "{text}");
                assert_eq!(rule_file::parse(rule_file::text(&rules)), Ok(rules));
                play_through(rules, &reading, &mut rng, &mut seen);
                "played"
            }
            Err(error) if overlaps => {
                assert!(error.cause().contains("disjoint"), "{error}\n{text}");
                "overlapping"
            }
            Err(error) if reading.dooms_a_king() => {
                assert!(error.cause().contains("king starts under attack"), "{error}\n{text}");
                "doomed king"
            }
            Err(error) if error.cause().starts_with("the two armies") => {
                assert!(!has_room, "{text}");
                "unfinishable"
            }
            Err(error) => {
                assert!(error.cause().starts_with("no army can be finished"), "{error}\n{text}");
                let is_blacks = error.cause().contains("by Black");
                assert_ne!(can_finish[usize::from(is_blacks)], Some(true), "{text}");
                "unfinishable"
            }
        };
        *seen.entry(fate).or_default() += 1;
    }
    println!("{seen:?}");
    let undecided = seen.remove("undecided").unwrap_or_default();
    assert!(undecided * 1000 < seen["decided"] && seen["dead-end"] > 1000, "{undecided} {seen:?}");
    seen
}

#[test]
fn a_thousand_random_files_agree_with_a_second_reading() {
    let seen = check_files(plain_file);
    // Thirteen codes, and five other counts.
    assert!(seen.len() == 18 && seen.values().all(|&count| count >= 10), "{seen:?}");
}

#[test]
fn so_do_a_thousand_with_unequal_sides_squares_starts_and_orders() {
    let seen = check_files(wild_file);
    for verdict in ["king-attacked", "rooks-connected", "doomed king", "unfinishable"] {
        assert!(seen[verdict] >= 10, "{seen:?}");
    }
}
