//! Random rule files, played through beside a second reading of them.

use std::collections::BTreeMap;

use fastrand::Rng;
use tabiya::notation::{self, rule_file};
use tabiya::rules::{Game, Outcome, Position, Rule, RuleSet};
use tabiya::shakmaty::{CastlingMode, Position as _, Role, Square};

use super::reading::{LETTERS, Man, Quota, Reading};

const FILES: u32 = 1000;

fn built_in(name: &str) -> Reading {
    let up_to = |last| (1..=last).collect::<Vec<i32>>();
    let quota = |men: &str, ranks: &[i32], most, code| Quota {
        men: men.to_owned(),
        ranks: ranks.to_vec(),
        most,
        code,
    };
    let loosest = Reading {
        army: "KQRRBBNNPPPPPPPP".to_owned(),
        has_placed_pawns: false,
        zones: [up_to(8), up_to(8), up_to(8), up_to(8), up_to(8), vec![2, 3, 4]],
        quotas: Vec::new(),
        doubled_pawns: true,
        connected_rooks: true,
        same_colour_bishops: true,
        attacks_on_kings: true,
        attacking_drops: true,
        look_ahead: false,
        white_first: true,
        castling: "corners",
    };
    match name {
        "randomopening" => {
            Reading { same_colour_bishops: false, attacks_on_kings: false, ..loosest }
        }
        "placement" => Reading {
            army: "KQRRBBNN".to_owned(),
            has_placed_pawns: true,
            zones: [up_to(1), up_to(1), up_to(1), up_to(1), up_to(1), vec![2]],
            same_colour_bishops: false,
            look_ahead: true,
            ..loosest
        },
        _ => Reading {
            zones: [up_to(1), up_to(1), up_to(4), up_to(4), up_to(4), vec![2, 3, 4]],
            quotas: vec![
                quota("P", &[3], 3, "pawn-quota"),
                quota("P", &[4], 2, "pawn-quota"),
                quota("KQRBN", &[4], 1, "piece-quota"),
                quota("KQRBN", &[2, 3, 4], 4, "first-rank"),
            ],
            doubled_pawns: false,
            connected_rooks: false,
            look_ahead: true,
            castling: if name == "equinox" { "corners" } else { "g1" },
            ..loosest
        },
    }
}

/// At least one of them.
fn some_of<T: Copy>(all: &[T], rng: &mut Rng) -> Vec<T> {
    let sure = rng.usize(..all.len());
    (0..all.len()).filter(|&index| index == sure || rng.u8(..3) == 0).map(|it| all[it]).collect()
}

fn random_quota(ranks: &[i32], rng: &mut Rng) -> Quota {
    let men = match rng.u8(..4) {
        0 => "P".to_owned(),
        1 => "KQRBN".to_owned(),
        _ => some_of(&LETTERS, rng).into_iter().collect(),
    };
    let code = if men == "P" { "pawn-quota" } else { "piece-quota" };
    Quota { men, ranks: some_of(ranks, rng), most: rng.usize(..6), code }
}

/// A file that changes about half of its base's keys, and what it means.
fn random_file(rng: &mut Rng) -> (String, Reading) {
    let base = rng.choice(["randomopening", "equinox", "equinox-g1", "placement"]).unwrap();
    let mut rules = built_in(base);
    let mut lines = vec![format!("version = 1\nname = 'random'\nbase = '{base}'")];
    if rng.bool() {
        rules.army.retain(|letter| letter == 'K' || rng.u8(..4) > 0);
        lines.push(format!("army = '{}'", rules.army));
    }
    let ranks: Vec<i32> = match rng.u8(..6) {
        0 => (1..=8).collect(),
        1 => (1..=4).map(|rank| if rng.bool() { rank } else { 9 - rank }).collect(),
        _ => (1..=4).collect(),
    };
    if rng.bool() {
        rules.quotas = (0..rng.u8(..5)).map(|_| random_quota(&ranks, rng)).collect();
        lines.extend(rules.quotas.is_empty().then(|| "quotas = []".to_owned()));
        lines.extend(rules.quotas.iter().map(|Quota { men, ranks, most, .. }| {
            format!("[[quotas]]\nmen = '{men}'\nranks = {ranks:?}\nmost = {most}")
        }));
    }
    lines.push("[zones]".to_owned());
    let changes_all = rng.bool();
    for (name, zone) in
        ["king", "queen", "rook", "bishop", "knight", "pawn"].iter().zip(&mut rules.zones)
    {
        let is_pawn = *name == "pawn";
        if (changes_all || rng.bool()) && !(is_pawn && rules.has_placed_pawns) {
            let inner: Vec<i32> = ranks.iter().copied().filter(|it| (2..8).contains(it)).collect();
            *zone = some_of(if is_pawn { &inner } else { &ranks }, rng);
            lines.push(format!("{name} = {zone:?}"));
        }
    }
    let may_look_ahead = !rules.shares_a_rank() || rng.u8(..10) == 0;
    lines.push("[allow]".to_owned());
    for (key, switch) in [
        ("doubled-pawns", &mut rules.doubled_pawns),
        ("connected-rooks", &mut rules.connected_rooks),
        ("same-colour-bishops", &mut rules.same_colour_bishops),
        ("attacks-on-kings", &mut rules.attacks_on_kings),
        ("attacking-drops", &mut rules.attacking_drops),
    ] {
        if rng.bool() {
            *switch = rng.bool();
            lines.push(format!("{key} = {switch}"));
        }
    }
    rules.look_ahead = may_look_ahead && rng.u8(..6) > 0;
    lines.push(format!("[play]\nlook-ahead = {}", rules.look_ahead));
    if rng.bool() {
        rules.white_first = rng.u8(..4) == 0;
        rules.castling = rng.choice(["corners", "g1", "none"]).unwrap();
        let first = if rules.white_first { "white" } else { "black" };
        lines.push(format!("first = '{first}'\ncastling = '{}'", rules.castling));
    }
    (lines.join("\n"), rules)
}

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
    let (mut game, mut board) = (Game::new(rules), reading.start());
    while game.position().is_drop_phase() {
        let position = game.position().clone();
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
    assert_eq!(chess.turn().is_white(), reading.white_first);
    assert_eq!(chess.fullmoves().get() as usize, reading.army.len() + 1);
    let fen = notation::fen(game.position());
    let reread = notation::parse_fen(rules, &fen, CastlingMode::Standard);
    assert_eq!(reread.as_ref(), Ok(game.position()), "{reading:?}");
}

#[test]
fn a_thousand_random_files_agree_with_a_second_reading() {
    let (mut rng, mut seen) = (Rng::with_seed(1), Seen::new());
    while seen.get("played") != Some(&FILES) {
        let (text, reading) = random_file(&mut rng);
        let shares_a_rank = reading.look_ahead && reading.shares_a_rank();
        let can_finish = reading.can_finish(&reading.start(), true);
        let fate = match rule_file::parse(&text) {
            Ok(rules) => {
                assert!(
                    !shares_a_rank && can_finish != Some(false) && reading.has_room(),
                    "{text}"
                );
                assert_eq!(rule_file::parse(rule_file::text(&rules)), Ok(rules));
                play_through(rules, &reading, &mut rng, &mut seen);
                "played"
            }
            Err(error) if shares_a_rank => {
                assert!(error.cause().contains("disjoint"), "{error}\n{text}");
                "overlapping"
            }
            Err(error) if error.cause().starts_with("the two armies") => {
                assert!(!reading.has_room(), "{text}");
                "unfinishable"
            }
            Err(error) => {
                assert!(error.cause().starts_with("no army can be finished"), "{error}\n{text}");
                assert_ne!(can_finish, Some(true), "{text}");
                "unfinishable"
            }
        };
        *seen.entry(fate).or_default() += 1;
    }
    println!("{seen:?}");
    let undecided = seen.remove("undecided").unwrap_or_default();
    assert!(undecided * 1000 < seen["decided"] && seen["dead-end"] > 1000, "{undecided} {seen:?}");
    // Thirteen codes, and five other counts.
    assert!(seen.len() == 18 && seen.values().all(|&count| count >= 10), "{seen:?}");
}
