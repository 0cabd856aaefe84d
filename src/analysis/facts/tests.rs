use tabiya_rules::notation::play_score;
use tabiya_rules::{Game, Variant};

use super::{Kind, against};
use crate::continuation::Continuation;
use crate::evaluation::Cost;

/// What is said against the line `worse` beside `better`, both after `opening`.
fn facts(
    variant: Variant,
    opening: &str,
    lines: [&str; 2],
    cp: Option<i32>,
) -> Vec<(Kind, String)> {
    let mut game = Game::new(variant);
    play_score(&mut game, opening).unwrap();
    let (start, plies) = (game.position(), game.moves().len());
    let [worse, better] = lines.map(|line| {
        let mut game = game.clone();
        play_score(&mut game, line).unwrap();
        Continuation::new(start, &game.moves()[plies..])
    });
    let facts = against(&worse, &better, Cost { cp, chances: 10.0, loss: None, is_drop: false });
    facts.into_iter().map(|fact| (fact.kind, fact.text)).collect()
}

#[test]
fn a_mate_is_shown_to_its_end() {
    let allowed = facts(Variant::Chess, "f3 e5", ["g4 Qh4#", "e4 Nf6"], None);
    assert_eq!(allowed, [(Kind::Mate, "After 2. g4 Qh4#, Black mates.".into())]);
    let missed = facts(Variant::Chess, "f3 e5 g4", ["d6 h3", "Qh4#"], None);
    assert_eq!(missed, [(Kind::MissedMate, "After 2... Qh4#, Black mates.".into())]);
}

#[test]
fn material_is_counted_once_the_captures_settle() {
    let lines = ["Nxe5 Nxe5 d4 Ng6", "Bc4 Bc5 c3"];
    let text = "After 3. Nxe5 Nxe5, Black has won a knight for a pawn. \
                After 3. Bc4, neither side has won material.";
    assert_eq!(
        facts(Variant::Chess, "e4 e5 Nf3 Nc6", lines, Some(200)),
        [(Kind::Loses, text.into())]
    );
    // It cannot be what so small a cost is about.
    assert_eq!(facts(Variant::Chess, "e4 e5 Nf3 Nc6", lines, Some(20)), []);
    // Nor is a capture a gain when the line stops before the answer.
    assert_eq!(facts(Variant::Chess, "e4 e5 Nf3 Nc6", ["Bc4 Bc5", "Nxe5"], Some(200)), []);
}

#[test]
fn nothing_is_said_for_the_worse_line() {
    let lines = ["Bc4 Bc5 c3", "Nxe5 Nxe5 d4 Ng6"];
    assert_eq!(facts(Variant::Chess, "e4 e5 Nf3 Nc6", lines, Some(200)), []);
    let lines = ["Nf3 a7 a2 b7", "Nd4 a7 a2 b7"];
    assert_eq!(facts(Variant::RandomOpening, "h2 e5", lines, Some(200)), []);
}

#[test]
fn a_threat_counts_only_if_it_lasts() {
    let kinds = |worse| facts(Variant::RandomOpening, "h2 a7", [worse, "Nb1 e5 a2 b7"], Some(90));
    let text = "After 2. N@d4 P@e5, the white knight on d4 hangs to the pawn on e5, and it still \
                does when the searched drops end. In the line of N@b1 it does not.";
    assert_eq!(kinds("Nd4 e5 a2 b7"), [(Kind::Hangs, text.into())]);
    assert_eq!(kinds("Nd4 Rd8 c3 b7"), []);
}

#[test]
fn a_threat_is_no_news_if_the_better_line_leaves_a_man_to_it_too() {
    let lines = ["Nc7 g2 f7 Kg1", "c7 f2 f7 b3"];
    assert_eq!(facts(Variant::RandomOpening, "Rc1", lines, Some(90)), []);
}

#[test]
fn a_threat_is_no_news_if_it_stands_until_the_better_lines_last_drop() {
    let lines =
        |better| facts(Variant::RandomOpening, "Ra1 Ba8 h2 Bh8", ["h3 h7 g2 h6", better], Some(90));
    assert_eq!(lines("b2 h7 g2 h6")[0].0, Kind::Hangs);
    assert_eq!(lines("h4 h7 g2 g7"), []);
}

#[test]
fn pressure_on_the_king_goes_with_a_diffuse_cost() {
    let text = "After 2. P@a2 Q@f3, Black attacks 4 squares next to White's king, \
                against 0 in the line of P@b2.";
    let found = facts(Variant::RandomOpening, "Kg1 a7", ["a2 Qf3", "b2 b7"], Some(90));
    assert_eq!(found, [(Kind::Shelter, text.into())]);
}
