//! Replays what explanations state, with the rules alone.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::Value;
use tabiya::engine::{Control, Engine, Limits};
use tabiya::notation::{parse_fen, parse_move, san};
use tabiya::rules::{Game, Position, Variant};
use tabiya::shakmaty::{CastlingMode, Color, Move, Role, Square, attacks};

use super::{list, parsed, tabiya};

const WORTH: [(&str, Role, i32); 6] = [
    ("pawn", Role::Pawn, 1),
    ("knight", Role::Knight, 3),
    ("bishop", Role::Bishop, 3),
    ("rook", Role::Rook, 5),
    ("queen", Role::Queen, 9),
    ("king", Role::King, 100),
];

/// Sixty plies, a quarter of them at random.
fn careless_game(variant: Variant, rng: &mut Rng) -> String {
    let (mut game, mut engine, mut words) = (Game::new(variant), Engine::new(), Vec::new());
    while game.outcome().is_none() && words.len() < 60 {
        let sound = engine.search(&game, &Limits::nodes(300), &Control::new(), |_| {}).best_move();
        let any = rng.choice(game.position().legal_moves().to_vec());
        let mv = if rng.u8(..4) == 0 { any } else { sound }.unwrap();
        words.push(san(game.position(), mv));
        game.play(mv).unwrap();
    }
    format!("[Variant \"{variant}\"]\n{} *\n", words.join(" "))
}

fn after(start: &Position, line: &[Value]) -> Position {
    line.iter().fold(start.clone(), |at, word| {
        at.play(parse_move(&at, word.as_str().unwrap()).unwrap()).unwrap()
    })
}

fn worth(role: Role) -> i32 {
    WORTH.iter().find(|known| known.1 == role).unwrap().2
}

fn lead(position: &Position, side: Color) -> i32 {
    let total = |side| {
        let men = position.board().iter().map(|(_, man)| man).filter(|man| man.color == side);
        men.map(|man| man.role).chain(position.hand(side).pieces()).map(worth).sum::<i32>()
    };
    total(side) - total(!side)
}

/// What "After ..., White has won 2 pawns for a knight" comes to for a side.
fn stated_gain(sentence: &str, side: Color) -> i32 {
    let claim = sentence.split_once(", ").unwrap().1;
    let (mut sign, mut count, mut gain) = (1, 0, 0);
    for word in claim.split([' ', ',', '.']) {
        match word {
            "for" => sign = -1,
            "a" => count = 1,
            _ => count = word.parse().unwrap_or(count),
        }
        let man = WORTH.iter().find(|known| word.starts_with(known.0));
        gain += man.map_or(0, |known| sign * count * known.2);
    }
    if claim.starts_with(side.fold_wb("White", "Black")) { gain } else { -gain }
}

fn wins_a_man(position: &Position, from: Square, to: Square, victim: Color) -> bool {
    let board = position.board();
    let Some((attacker, man)) = board.piece_at(from).zip(board.piece_at(to)) else { return false };
    let is_defended = board.attacks_to(to, victim, board.occupied().without(from)).any();
    (attacker.color, man.color) == (!victim, victim)
        && attacks::attacks(from, attacker, board.occupied()).contains(to)
        && (!is_defended || worth(attacker.role) < worth(man.role))
}

fn pressure(position: &Position, side: Color) -> usize {
    let board = position.board();
    let around = attacks::king_attacks(board.king_of(side).unwrap()).into_iter();
    around.filter(|&square| board.attacks_to(square, !side, board.occupied()).any()).count()
}

/// The fact is true, and it either hurts the rejected choice or helps the better one.
fn is_borne_out(start: &Position, why: &Value, fact: &Value) -> bool {
    let (kind, text) = (fact["kind"].as_str().unwrap(), fact["text"].as_str().unwrap());
    let (line, contrast) = (list(&fact["line"]), list(&fact["contrast"]));
    let is_about_best = kind.starts_with("missed") || kind == "reply";
    let (own, other) = if is_about_best { ("best", "chosen") } else { ("chosen", "best") };
    assert_eq!([&line[0], &contrast[0]], [&why[own]["line"][0], &why[other]["line"][0]]);

    let sufferer = start.turn() ^ is_about_best;
    let (end, elsewhere) = (after(start, line), after(start, contrast));
    let winner = |position: &Position| position.outcome().and_then(tabiya::rules::Outcome::winner);
    match kind {
        "mate" | "missed-mate" => {
            winner(&end) == Some(!sufferer) && winner(&elsewhere) != winner(&end)
        }
        "loses" | "missed-gain" => {
            let gains = [&end, &elsewhere].map(|at| lead(at, sufferer) - lead(start, sufferer));
            let stated: Vec<_> =
                text.split("After ").skip(1).map(|one| stated_gain(one, sufferer)).collect();
            stated == gains && gains[0] < gains[1].min(0)
        }
        "hangs" | "missed-threat" => {
            let [from, to] =
                [0, 1].map(|at| fact["arrows"][0][at].as_str().unwrap().parse().unwrap());
            let since = fact["at"].as_u64().unwrap() as usize;
            (since..=line.len())
                .all(|plies| wins_a_man(&after(start, &line[..plies]), from, to, sufferer))
                && !wins_a_man(&elsewhere, from, to, sufferer)
                && text.contains(&format!("on {to} hangs"))
        }
        "shelter" | "missed-attack" => {
            let [more, fewer] = [&end, &elsewhere].map(|at| pressure(at, sufferer));
            more > fewer
                && text.contains(&format!("attacks {more} "))
                && text.contains(&format!("against {fewer} "))
        }
        "room" => {
            let squares = |at: &Position| at.setup().unwrap().targets(Role::King).count();
            squares(&end) < squares(&elsewhere)
        }
        "reply" if line.len() == 1 => {
            let before_reply = after(start, &contrast[..1]);
            let reply = parse_move(&before_reply, contrast[1].as_str().unwrap()).unwrap();
            let gist = |mv: Move| (mv.from(), mv.to(), mv.role(), mv.is_capture());
            end.legal_moves().into_iter().all(|mv| gist(mv) != gist(reply))
        }
        "reply" => text.contains(&format!("is met by {}", line[2].as_str().unwrap())),
        _ => false,
    }
}

/// Each man that a cause names stands on the board that it shows, and each arrow starts from a man.
fn assert_shows_what_it_names(start: &Position, cause: &Value) {
    let (shown, text) = (after(start, list(&cause["line"])), cause["text"].as_str().unwrap());
    assert!(parse_move(start, cause["remedy"].as_str().unwrap()).is_ok(), "{cause}");
    for words in text.split([' ', ',', '.', ':']).collect::<Vec<_>>().windows(4) {
        if let ["the", name, "on", square] = words {
            let role = WORTH.iter().find(|known| known.0 == *name).map(|known| known.1);
            assert_eq!(shown.board().role_at(square.parse().unwrap()), role, "{cause}");
        }
    }
    for arrow in list(&cause["arrows"]) {
        let from: Square = arrow[0].as_str().unwrap().parse().unwrap();
        assert!(shown.board().occupied().contains(from) || cause["kind"] == "mate", "{cause}");
    }
}

#[test]
fn two_hundred_explanations_hold_and_side_with_their_verdicts() {
    let (mut rng, mut explanations, mut kinds) = (Rng::with_seed(1), 0, BTreeSet::new());
    for variant in [Variant::RandomOpening, Variant::Equinox, Variant::Chess].repeat(20) {
        let pgn = careless_game(variant, &mut rng);
        let report = parsed(&tabiya(&["review", "-", "--nodes=400", "--format=json"], &pgn));
        let turns = ["drops", "moves"].iter().flat_map(|phase| list(&report["games"][0][phase]));
        for turn in turns.filter(|turn| !turn["verdict"].is_null()) {
            let start =
                parse_fen(variant, turn["fen"].as_str().unwrap(), CastlingMode::Standard).unwrap();
            let why = &turn["why"];
            for fact in list(&why["facts"]) {
                assert!(is_borne_out(&start, why, fact), "{fact}\n{}", turn["fen"]);
                kinds.insert(fact["kind"].as_str().unwrap().to_owned());
            }
            let has_cause = !why["cause"].is_null();
            if has_cause {
                assert_shows_what_it_names(&start, &why["cause"]);
            }
            let summary = why["summary"].as_str().unwrap();
            assert_ne!(
                has_cause,
                summary.contains("too diffuse") || summary.contains("lies beyond"),
                "{why}"
            );
            if let Some(finished) = why["finish"]["score"]["chances"].as_f64() {
                let promised = turn["white_score"]["chances"].as_f64().unwrap();
                assert!((finished - promised).abs() <= 15.01, "{turn}");
            } else if let Some(ending) = why["finish"]["ending"].as_str() {
                let promised = turn["white_score"]["chances"].as_f64().unwrap();
                assert!((promised - 50.0).abs() >= 34.99 || ending.starts_with("Draw"), "{turn}");
            }
            explanations += 1;
        }
        if explanations >= 200 {
            break;
        }
    }
    assert!(explanations >= 200, "{explanations}");
    assert!(["loses", "hangs", "reply"].iter().all(|kind| kinds.contains(*kind)), "{kinds:?}");
}
