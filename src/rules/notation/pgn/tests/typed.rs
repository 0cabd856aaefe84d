//! Scores as people type and paste them.

use shakmaty::KnownOutcome;

use super::{moves, only, read};
use crate::notation::{play_score, score_words};
use crate::{Game, Variant};

const CLEAN: &str = "P@d4 N@c6 P@e3 N@f6 P@c4 P@e6";

/// What a file's reader and the library both make of the text, where any drop is legal for either
/// side, so that no rule hides a misreading.
fn reading(text: &str) -> Result<String, String> {
    let record = only(text, Some(Variant::RandomOpening));
    let mut game = Game::new(Variant::RandomOpening);
    match (play_score(&mut game, text), record) {
        (Ok(()), Ok(record)) if record.game == game => Ok(moves(&record)),
        (Err(error), Err(other)) if other.contains(&error.to_string()) => Err(other),
        differing => panic!("{text:?} gives {differing:?}"),
    }
}

#[test]
fn every_layout_gives_the_same_game() {
    for score in [
        "1) d4 Nc6\n2) e3 Nf6\n3) c4 e6",
        "(1) d4 Nc6 (2) e3 Nf6 (3) c4 e6",
        "Move 1: d4 - Nc6\nMove 2: e3 - Nf6\nMove 3: c4 - e6",
        "1.- d4/Nc6 2-e3 Nf6 #3 c4 e6.",
        "1.0,d4,Nc6\n2.0,e3,Nf6\n3.0,c4,e6",
        "1d4 N-c6 2e3 N–f6 3c4 e6",
        "1. d4\n1. Nc6\n2. e3\n2. Nf6\n3. c4\n3. e6",
        "1. d4 Nc6; 2. e3 Nf6; 3. c4 e6",
        "[Event \"x\"]\n1. d4 Nc6 ; 2. e3 Nf6 ; 3. c4 e6\n*",
        "d4;Nc6\r\ne3;Nf6\r\nc4;e6\r\n",
        "sep=;\nNo.;White;Black;Notes\n1;d4;Nc6;solid\n;;;\n2;e3;Nf6;\n3;c4;e6;1-0",
        ";White;Black\n;d4;Nc6\n;e3;Nf6\n;c4;e6",
        "\"Move\",\"White\",\"Black\"\n\"1\",\"d4\",\"Nc6\"\n\"2\",\"e3\",\"Nf6\"\n\"3\",\"c4\",\"e6\"",
        "| # | White | Black |\n|---|---|---|\n| 1 | d4 | Nc6 |\n| 2 | e3 | Nf6 |\n| 3 | c4 | e6 |",
        "Zug\tWeiß\tSchwarz\nd4\tNc6\ne3\tNf6\nc4\te6",
        "U12 final, board A1\n=====\n12.03.2024\nSmith - Jones 1-0\n\n1. d4 Nc6 2. e3 Nf6 3. c4 e6",
        "1. Runde\n1. d4 Nc6\n# 2. e4 e5\n2. e3 Nf6 3. c4 e6",
        "1. d4 {first\n\n[Source \"notes\"] second} Nc6 2. e3 Nf6 3. c4 e6 *",
    ] {
        assert_eq!(reading(score).as_deref(), Ok(CLEAN), "{score:?}");
    }
}

#[test]
fn a_real_comment_after_a_semicolon_stays_one() {
    for (score, comment) in [
        ("1. d4 ; solid\nNc6 2. e3 Nf6 3. c4 e6", "solid"),
        ("d4;e4 is sharper\nNc6 e3 Nf6 c4 e6", "e4 is sharper"),
        ("1. d4 ; e4\nNc6 2. e3 Nf6 3. c4 e6", "e4"),
        ("1. d4; 1... e5 was feared\n1... Nc6 2. e3 Nf6 3. c4 e6", "1... e5 was feared"),
        ("d4\n; 1. e4 e5; 2. Nf3\nNc6 e3 Nf6 c4 e6", "1. e4 e5; 2. Nf3"),
        ("d4 ; +0.35\nNc6 e3 Nf6 c4 e6", "+0.35"),
        ("[Event \"x\"]\nd4 ; e4\nNc6 e3 Nf6 3. c4 e6 ; 4. Nc3\n*", "e4"),
    ] {
        assert_eq!(reading(score).as_deref(), Ok(CLEAN), "{score:?}");
        let record = only(score, Some(Variant::Equinox)).unwrap();
        assert_eq!(record.annotations[0].comment.as_deref(), Some(comment));
    }
}

#[test]
fn every_way_to_write_a_result_is_read() {
    for (expected, spellings) in [
        ("1-0", ["1:0", "1 – 0.", "(1-0)", "Result: 1-0", "1-0 (on time)", "Black resigns."]),
        (
            "0-1",
            ["0:1", "0 : 1", "; 0-1", "White resigned\n0-1", "0-1 White resigns", "Black wins"],
        ),
        ("1/2-1/2", ["0.5-0.5", "0,5:0,5", "½ - ½", "1/2", "draw", "Draw by agreement"]),
    ] {
        for spelling in spellings {
            let record = only(format!("1. d4 Nc6 {spelling}"), Some(Variant::Equinox)).unwrap();
            assert_eq!(moves(&record), "P@d4 N@c6");
            assert_eq!(record.result.map(KnownOutcome::as_str), Some(expected), "{spelling}");
        }
    }
}

#[test]
fn every_way_to_write_a_capture_en_passant_is_read() {
    for capture in [
        "exd6 e.p.",
        "exd6e.p.",
        "exd6ep",
        "exd6 ep",
        "exd6 (e.p.)",
        "e:d6 e. p.",
        "e5xd6 en passant",
        "e5-d6 E.P.!",
    ] {
        let record = only(format!("1. e2-e4 Ng8-f6 2. e5 d5 3. {capture} e6"), None).unwrap();
        assert_eq!(moves(&record), "e4 Nf6 e5 d5 exd6 e6", "{capture}");
    }
}

#[test]
fn every_way_to_write_a_promotion_is_read() {
    for last in ["bxa8Q", "bxa8q", "bxa8=q", "b7xa8Q+", "b7a8q", "b7-a8=Q", "bxa8(Q)", "bxa8/Q+!"] {
        let score = format!("1. e4 d5 2. exd5 c6 3. dxc6 Nf6 4. cxb7 Nbd7 5. {last} *");
        let read = moves(&only(score, None).unwrap());
        assert_eq!(read, "e4 d5 exd5 c6 dxc6 Nf6 cxb7 Nbd7 bxa8=Q", "{last}");
    }
}

#[test]
fn where_black_starts_the_numbers_may_stand_before_either_side() {
    let fen = "[FEN \"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\"]";
    let read = |score| only(format!("{fen}\n{score} *"), None).map(|record| moves(&record));
    for score in ["2. Nc6 Nf3 3. Nf6 d3", "1. Nc6 2. Nf3 Nf6 3. d3", "1... Nc6 2. Nf3 Nf6 3. d3"] {
        assert_eq!(read(score).as_deref(), Ok("Nc6 Nf3 Nf6 d3"), "{score}");
    }
    for slip in
        ["1. Nc6 Nf3 2. Nf6 d3 d6 4. a3", "1... Nc6 Nf3 2. Nf6", "1. Nc6 2. Nf3 Nf6 d3 3. d6"]
    {
        assert!(read(slip).unwrap_err().ends_with("(numbering)"), "{slip}");
    }
}

#[test]
fn a_column_of_remarks_becomes_comments() {
    for (sheet, remarks) in [
        (
            "No,White,Black,Remarks\n1,d4,Nc6,e4\n2,e3,Nf6,\n3,c4,e6,slow, 4. b3",
            ["e4", "slow, 4. b3"],
        ),
        ("\tWhite\tBlack\tNotes\n1\td4\tNc6\ta {b}\n2\te3\tNf6\n3\tc4\te6\t?", ["a (b)", "?"]),
        ("White;Black;Why\nd4;Nc6;\"a; \"\"b\"\"\nc\"\ne3;Nf6;\nc4;e6;e5", ["a; \"b\" c", "e5"]),
        ("White,Time,Black,Time\nd4,,Nc6,0:04\ne3,,Nf6,\nc4,,e6,12", ["0:04", "12"]),
        (
            "|#|White|Black|Idea|\n|---|---|---|---|\n|1|d4|Nc6|a|\n|2|e3|Nf6||\n|3|c4|e6|b|",
            ["a", "b"],
        ),
        ("1,d4,Nc6,solid\n2,e3,Nf6,\n3,c4,e6,e5 was better", ["solid", "e5 was better"]),
    ] {
        assert_eq!(reading(sheet).as_deref(), Ok(CLEAN), "{sheet:?}");
        let record = only(sheet, Some(Variant::Equinox)).unwrap();
        assert_eq!([1, 5].map(|ply| record.annotations[ply].comment.clone().unwrap()), remarks);
    }
    let slip = reading("No,White,Black,Remarks\n1,d4,Nc6,\"a\nb\"\n2,e3,Nff,c").unwrap_err();
    assert!(slip.contains("line 4: 2... Nff"), "{slip}");
    assert!(reading("No,Black,White,Remarks\n1,Nc6,Nd4,a").unwrap_err().contains("Black's column"));
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    for (score, cause) in [
        ("1. d4 Sc6 2. e3 Sf6", "1... Sc6: S is not an English piece letter"),
        ("d4;Sc6\ne3;Sf6", "S is not an English piece letter"),
        ("1. d4 Nc6    3. c4 e6\n2. e3 Nf6", "two columns"),
        ("Move,Black,White\n1,Nc6,Nd4", "Black's column stands before White's"),
        ("1. d4 Z0 2. e3", "1... Z0: this is a null move"),
        ("1. -- Nc6", "1. --: this is a null move"),
        ("1. d4 Nc6 Nf6 2. Ne3 e6", "2. marks a move of White's where Black's is due"),
        ("1. d4 Nc6; 2. e3 Nff; 3. c4 e6", "Nff: not a drop"),
        ("d4;Nc6\ne3;Nf\nc4;e6", "Nf: not a drop"),
        ("#N/A,d4,Nc6\n2,e3,Nf6", "#N: not a drop"),
        ("Club night\n2. e3 Nf6", "move number 2 stands where 1 is due"),
        ("Nz3\nNc6", "Nz3: not a drop"),
        ("White: d4\nBlack: Nc6", "White: not a drop"),
        ("Club night: 1. d4 Nc6\n2. e3 Nf6", "Club: not a drop"),
        ("Club night", "Club: not a drop"),
        ("Variant \"placement\"]\n1. d4", "a tag must look like"),
    ] {
        let error = reading(score).unwrap_err();
        assert!(error.contains(cause), "{score:?}: {error}");
    }
}

#[test]
fn each_title_stays_with_its_score() {
    let games = read("Board 1\n1. d4 Nc6\n\nBoard 2\n\n1. e4", Some(Variant::Equinox));
    let titled = games.iter().flatten().map(|game| (game.preface.clone().unwrap(), moves(game)));
    let expected = [("Board 1", "P@d4 N@c6"), ("Board 2", "P@e4")];
    assert!(titled.eq(expected.map(|(title, moves)| (title.to_owned(), moves.to_owned()))));
}

#[test]
fn the_end_of_one_score_is_not_taken_for_the_title_of_the_next() {
    for end in ["Nc6\n\nWhite resigns", "\nNc6 White resigns", "Nc6\n\n0-1 on time"] {
        let games = read(format!("1. d4\n{end}\n\n1. e4"), Some(Variant::Equinox));
        let first = games[0].as_ref().unwrap();
        let result = first.result.map(KnownOutcome::as_str);
        assert_eq!((games.len(), moves(first).as_str(), result), (2, "P@d4 N@c6", Some("0-1")));
    }
}

#[test]
fn a_score_is_not_played_in_another_game_than_its_own() {
    for (score, cause) in [
        ("[Variant \"placement\"] Ke1", "the Variant tag is about another game than this one"),
        ("[FEN \"4k3/8/8/8/8/8/8/4K3 w\"] Ke1", "the FEN tag is about another game than this one"),
        ("1. d4 * 1. e4", "the text holds more than one game"),
    ] {
        let error = play_score(&mut Game::new(Variant::Equinox), score).unwrap_err();
        assert_eq!(error.to_string(), cause);
    }
}

#[test]
fn a_list_of_drops_is_read_as_a_score_is() {
    let words = score_words("My army\n1) K-g1; 2) \"Qd1\"\n3) R@f1.").unwrap();
    assert_eq!(words, ["Kg1", "Qd1", "R@f1"]);
}
