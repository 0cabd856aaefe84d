use super::{Kind, about};
use crate::notation::{parse_move, play_score};
use crate::rules::{Game, Variant};

/// The facts of one kind about the last drop of a score, with an optional answer.
fn facts(variant: Variant, score: &str, answer: Option<&str>, kind: Kind) -> Vec<String> {
    let mut game = Game::new(variant);
    play_score(&mut game, score).unwrap();
    let (before, drop) = game.plies().last().unwrap();
    let answer = answer.map(|token| parse_move(game.position(), token).unwrap());
    let facts = about(&before, drop, answer, Some(game.position()));
    facts.into_iter().filter(|fact| fact.kind == kind).map(|fact| fact.text).collect()
}

#[test]
fn a_man_hangs_to_a_cheaper_one_or_for_want_of_a_defender() {
    let hangs = |score, kind| facts(Variant::RandomOpening, score, None, kind);
    assert_eq!(
        hangs("c3 e5 Qd4", Kind::Hangs),
        [
            "As the board stands, the white queen on d4 hangs to the pawn on e5.",
            "As the board stands, the black pawn on e5 hangs to the queen on d4."
        ]
    );
    assert_eq!(hangs("Nd4 Nc6 e3", Kind::Saved), ["The white knight on d4 no longer hangs."]);
    assert!(hangs("e3 Nc6 Nd4 d7", Kind::Hangs).is_empty());
}

#[test]
fn the_last_drop_shows_what_hangs_in_play() {
    let score = "Ke1 Ke8 Qd1 Qd8 Ra1 Ra8 Rh1 Rh8 Nb1 Nb8 Ng1 Ng8 Bf1 Bc8 Bc1 a7 a2 b7 b2 c7 c2 d7 \
                 d4 e7 e2 f7 f2 g7 g2 h7 h2";
    let last = |drop| facts(Variant::Equinox, &format!("{score} {drop}"), None, Kind::HangsInPlay);
    assert_eq!(last("Bf8"), ["When White starts play, nothing hangs."]);
    assert_eq!(last("Ba5"), ["When White starts play, the white king is in check."]);
    assert_eq!(
        last("Bc5"),
        ["When White starts play, the black bishop on c5 hangs to the pawn on d4."]
    );
}

#[test]
fn shelter_counts_pawns_and_attacked_squares() {
    assert_eq!(
        facts(Variant::Equinox, "Kg1 Bb7 h2 a7 f3", None, Kind::Shelter),
        [
            "White's king on g1 has 2 pawns in front (before: 1), and Black attacks no squares next to it (before: 2)."
        ]
    );
}

#[test]
fn castling_is_earned_lost_or_kept() {
    let castling = |variant, score| facts(variant, score, None, Kind::Castling).join(" ");
    assert_eq!(
        castling(Variant::Equinox, "Kg1"),
        "White loses the right to castle on either side."
    );
    assert_eq!(
        castling(Variant::Equinox, "Na1"),
        "White loses the right to castle on the queen's side. \
         White can still earn the right to castle on the king's side."
    );
    assert!(
        castling(Variant::EquinoxG1, "Ke1 d5 Rg1")
            .starts_with("White earns the right to castle on the king's")
    );
    assert_eq!(
        castling(Variant::RandomOpening, "Ne8"),
        "Black loses the right to castle on either side."
    );
    assert_eq!(castling(Variant::Equinox, "d4"), "");
}

#[test]
fn quotas_and_squares_run_out() {
    assert_eq!(
        facts(Variant::Equinox, "d4 Nc5", None, Kind::Quota),
        [
            "It uses Black's last place for a piece on rank 5.",
            "It uses one of Black's places for a piece off rank 8, leaving 3."
        ]
    );
    assert_eq!(
        facts(Variant::RandomOpening, "Bc1", Some("Nf6"), Kind::Room),
        ["After the answer, the white bishop in hand has 32 legal squares (before: 64)."]
    );
}
