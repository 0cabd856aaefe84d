mod annotated;
mod mixtures;
mod typed;

use std::io::{self, Read};

use super::error::LONGEST_GAME;
use super::{DEEPEST_VARIATION, ReadError, Reader, Record, read_one};
use crate::notation::{fen, san};
use crate::{Game, Variant};

/// The published Equinox sample, with its two illegal drops mended.
const SAMPLE: &str =
    "1. d4 Nc6  2. e3 Nf6  3. c4 e6  4. Nc3 d6  5. b2 f7  6. f3 c7  7. g2 Bd7  8. h2 Bg7
9. Nf2 g5  10. a3 a6  11. Rd1 Qe8  12. Qe1 b7  13. Bd3 Rc8  14. Bg3 h7  15. Kg1 Rf8  16. Rf1 Kg8";
const GOOD: &str = "[Variant \"equinox\"]\n\n1. P@d4 N@c6 *\n\n";

fn read(bytes: impl AsRef<[u8]>, fallback: Option<Variant>) -> Vec<Result<Record, ReadError>> {
    Reader::new(bytes.as_ref(), fallback.map(Into::into)).collect()
}

fn only(bytes: impl AsRef<[u8]>, fallback: Option<Variant>) -> Result<Record, String> {
    let [game] = read(bytes, fallback).try_into().expect("one game");
    game.map_err(|error| error.to_string())
}

fn moves(record: &Record) -> String {
    record.game.plies().map(|(at, mv)| san(&at, mv)).collect::<Vec<_>>().join(" ")
}

#[test]
fn reads_the_published_sample_and_reports_its_slips() {
    let record = only(SAMPLE, Some(Variant::Equinox)).unwrap();
    assert_eq!(
        fen(record.game.position()),
        "2r1qrk1/1ppb1pbp/p1nppn2/6p1/2PP4/P1NBPPB1/1P3NPP/3RQRK1 w - - 0 17"
    );
    assert_eq!(
        only(SAMPLE.replace("c7", "c6"), None).unwrap_err(),
        "game 1, line 1: 6... c6: a black knight already stands on c6 (occupied)"
    );
    let error = only(SAMPLE.replace("h7", "h6"), Some(Variant::Equinox)).unwrap_err();
    assert!(error.starts_with("game 1, line 2: 14... h6") && error.ends_with("(pawn-quota)"));
}

#[test]
fn every_encoding_and_line_ending_gives_the_same_game() {
    let text = "[White \"Réti\"]\n[Variant \"Equinox Chess\"]\n\n1. d4 ; “solid”\nNc6 *\n";
    let expected = only(text, None).unwrap();
    assert_eq!(expected.tag("White"), Some("Réti"));
    let marked = format!("\u{feff}{text}");
    let windows = |c| match c {
        '“' => 0x93,
        '”' => 0x94,
        _ => c as u8,
    };
    let files: [Vec<u8>; 6] = [
        marked.clone().into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.chars().map(windows).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for file in files {
        assert_eq!(only(file, None).unwrap(), expected);
    }
    let unmarked: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(only(unmarked, None).unwrap_err().contains("UTF-16 with no byte order mark"));
}

#[test]
fn takes_scores_as_programs_and_people_write_them() {
    for score in [
        "1.d4 1...Nc6 2.e3",
        "1. d4\n1. ... Nc6\n2 e3 1–0",
        "d4, ♘c6, e3",
        "%escaped\n1. P@d4+ {+0.1/5 0.2s} N@c6!? $14 (1... e5 (1... d5 {)}) 2. c4 1-0) 2. @e3 +- ½-½",
        "{--------------\n. . . .\n\nwhite to play\n--------------}\n1. d4 Nc6 2. e3 {resigns} 1-0 {bye}",
    ] {
        assert_eq!(moves(&only(score, Some(Variant::Equinox)).unwrap()), "P@d4 N@c6 P@e3");
    }
    let chess = only("1. e4 Nf6 2. e5 d5 3. exd6 e.p. e6 4. Nf3 Be7 5. Be2 0-0 6. O-O", None);
    assert!(moves(&chess.unwrap()).ends_with("O-O O-O"));
}

#[test]
fn infers_a_variant_only_when_the_game_shows_it() {
    let variant = |text: &str| only(text, None).map(|record| record.game.variant());
    assert_eq!(variant("[Event \"x\"]\n1. e4 e5 *"), Ok(Variant::Chess));
    for silent in ["", "?", "From Position", "Chess From Position", "unknown"] {
        let game = format!("[Variant \"{silent}\"]\n1. N@e7 P@d5");
        assert_eq!(variant(&game), Ok(Variant::RandomOpening), "{silent}");
    }
    assert_eq!(variant("1. N@e7 P@d5"), Ok(Variant::RandomOpening));
    assert_eq!(variant("1. B@c3 P@d5 2. B@e3"), Ok(Variant::Equinox));
    let placed = "Ke1 Ke8 Qd1 Qd8 Ra1 Ra8 Rh1 Rh8 Bc1 Bc8 Bf1 Bf8 Nb1 Nb8 Ng1 Ng8 e4 e5 Nf3";
    assert_eq!(variant(placed), Ok(Variant::Placement));
    for unclear in [SAMPLE, &SAMPLE.replace("h7", "h6")] {
        assert!(variant(unclear).unwrap_err().contains("could be randomopening or equinox"));
    }
    assert!(variant("[Variant \"Atomic\"]\n1. e4 *").unwrap_err().contains("'Atomic'"));
}

#[test]
fn a_bad_game_is_reported_and_its_neighbours_are_read() {
    let deep = "(".repeat(DEEPEST_VARIATION + 1);
    let long = format!("{{{}}}", "x".repeat(LONGEST_GAME));
    for (movetext, code) in [
        ("1. d4 banana 2. e3 *", "syntax"),
        ("1. d4 d4 *", "occupied"),
        ("1. Nd4 2. Ne5 *", "numbering"),
        ("1. d4 Nc6 2... Nf6 *", "numbering"),
        ("1. d4 {lost brace *", "syntax"),
        ("1. d4 * {lost brace", "syntax"),
        ("1. d4 (1. e4 *", "syntax"),
        ("1. d4 ) *", "syntax"),
        ("[White nobody]\n1. d4 *", "syntax"),
        ("[variant \"placement\"]\n*", "syntax"),
        ("[FEN \"8/8\"]\n*", "fen"),
        (&deep, "limit"),
        (&long, "limit"),
    ] {
        let file = format!("{GOOD}[Variant \"equinox\"]\n{movetext}\n\n{GOOD}");
        let [first, bad, last] = read(file, None).try_into().expect(code);
        let error = bad.unwrap_err();
        assert_eq!((error.game, error.line, error.fault.code()), (2, 6, code));
        assert_eq!(first.unwrap(), last.unwrap());
    }
}

#[test]
fn bare_scores_need_no_result_between_them() {
    let games = read(format!("{SAMPLE}\n\n1. e4 e5\n1. d4"), Some(Variant::Equinox));
    let lengths: Vec<_> = games.into_iter().map(|game| game.unwrap().game.moves().len()).collect();
    assert_eq!(lengths, [32, 2, 1]);
}

#[test]
fn a_lost_bracket_in_a_bare_score_is_reported_and_the_next_score_read() {
    let outcomes = |text: &str| -> Vec<_> {
        let games = read(text, Some(Variant::Equinox)).into_iter();
        games.map(|game| game.map(|game| moves(&game)).map_err(|e| e.fault.code())).collect()
    };
    for bad in ["1. d4 {lost *", "1. d4 (1. c4 *", "1. d4 Nc6 (1... d5"] {
        let expected = [Err("syntax"), Ok("P@e4 P@e5".to_owned())];
        assert_eq!(outcomes(&format!("{bad}\n\n1. e4 {{fine}} e5 *")), expected, "{bad}");
    }
    assert_eq!(outcomes("1. d4 {lost\n\n1. e4 {fine} e5 *"), [Err("syntax")]);
    assert_eq!(outcomes("1. d4 {Plans:\n\n1. castle} e5 *"), [Ok("P@d4 P@e5".to_owned())]);
}

#[test]
fn a_game_that_fits_no_variant_is_told_how_it_fails_in_each() {
    for tags in ["", "[Event \"x\"]"] {
        let error = only(format!("{tags}1. e4 e5 2. Ke3 d5 3. exd5"), None).unwrap_err();
        for part in ["as chess, 2. Ke3: not a legal", "as randomopening, 3. exd5: nothing moves"] {
            assert!(error.contains(part), "{error}");
        }
        assert!(error.contains("as equinox, 2. Ke3") && !error.contains("placement"), "{error}");
    }
    assert_eq!(
        only("1. e4 d5 2. exd5 Qxd5 3. Nc3 Qh8", None).unwrap_err(),
        "game 1, line 1: 3... Qh8: not a legal move in this position (illegal)"
    );
}

#[test]
fn a_fen_alone_shows_its_variant_or_its_fault() {
    let guess = |fen| {
        let record = read_one(Some(fen), "", None).map_err(|fault| fault.to_string())?;
        Ok::<_, String>(record.unwrap().game.variant())
    };
    assert_eq!(guess("4k3/8/8/8/8/8/8/4K2R w K -"), Ok(Variant::Chess));
    assert_eq!(guess("4k3/8/8/8/8/8/8/4K3\u{a0}w – – id \"x\";"), Ok(Variant::Chess));
    let pychess = "8/pppppppp/8/8/8/8/PPPPPPPP/8/nnbbrrqkNNBBRRQK w - - 0 1";
    let record = read_one(Some(pychess), "", Some(Variant::Placement.into())).unwrap().unwrap();
    assert_eq!(record.game, Game::new(Variant::Placement));
    assert!(guess(pychess).unwrap_err().contains("could be randomopening or equinox or placement"));
    let far = "4N3/8/8/8/8/8/8/8[KQRRBBNPPPPPPPPkqrrbbnnpppppppp] b";
    assert_eq!(guess(far), Ok(Variant::RandomOpening));
    assert!(guess("8/8/8/8/8/8/8/8[Kk] w").unwrap_err().contains("board and hand together"));
    assert!(guess("8/8/8/8/8/8/8/8 w").unwrap_err().contains("a king is missing"));
}

#[test]
fn chess960_keeps_its_castling_rights_with_no_variant_tag() {
    let game = "[FEN \"bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1\"]\n1. e4 *";
    for fallback in [None, Some(Variant::Chess)] {
        let written = only(game, fallback).unwrap().to_string();
        assert!(written.contains("[Variant \"fischerandom\"]"), "{written}");
        assert!(fen(only(written, None).unwrap().game.start()).contains(" w HFhf "));
    }
    let stale = only("[FEN \"r3k3/8/8/8/8/8/8/4K1R1 w KQq - 0 1\"] *", None).unwrap();
    assert!(fen(stale.game.start()).contains(" w q "));
}

#[test]
fn headers_are_read_without_playing_the_moves() {
    let file = "[White \"A\"]\n[Variant \"atomic\"]\n1. Ke5 0-1\n\n[Result \"1-0\"]\n1. e4";
    let headers = Reader::new(file.as_bytes(), None).headers();
    let spell = |(tags, words)| format!("{tags:?} {words:?}").replace('"', "");
    assert_eq!(
        headers.map(|tags| spell(tags.unwrap())).collect::<Vec<_>>(),
        ["[(White, A), (Variant, atomic), (Result, 0-1)] [Ke5]", "[(Result, 1-0)] [e4]"]
    );
}

#[test]
fn a_stray_nul_is_passed_over_but_a_binary_file_is_refused() {
    assert_eq!(read(format!("{GOOD}\0\0{GOOD}"), None).into_iter().flatten().count(), 2);
    assert!(only(b"PK\x03\x04\x14\0\0\0 1. d4", None).unwrap_err().contains("not a text file"));
}

#[test]
fn games_stream_and_a_failed_read_ends_them() {
    let endless = GOOD.as_bytes().chain(io::repeat(b' '));
    assert!(Reader::new(endless, None).next().unwrap().is_ok());

    let games: Vec<_> = Reader::new(GOOD.as_bytes().chain(io::repeat(0)), None).collect();
    let codes: Vec<_> =
        games.iter().map(|game| game.as_ref().err().map(|e| e.fault.code())).collect();
    assert_eq!(codes, [None, Some("unreadable")]);
}

#[test]
fn a_draw_that_nobody_claimed_is_no_result() {
    let result = |text: &str| {
        only(text, Some(Variant::Chess)).unwrap().result.map(shakmaty::KnownOutcome::as_str)
    };
    let repeated = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8";
    assert_eq!(result(&format!("{repeated} *")), None);
    assert_eq!(result(repeated), None);
    assert_eq!(result(&format!("{repeated} 1/2-1/2")), Some("1/2-1/2"));
    assert_eq!(result("[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 99 80\"] Ra2 *"), None);
    assert_eq!(result("1. f3 e5 2. g4 Qh4# *"), Some("0-1"));
}

#[test]
fn a_game_with_a_bad_move_is_given_up_to_it_if_that_much_is_sure() {
    let partial = |text: &str| read(text, None).remove(0).unwrap_err().partial;
    let equinox = |score| format!("[Variant \"equinox\"]\n{score}");
    for (text, played, rest) in [
        ("[Event \"x\"]\n1. e4 e5 2. Nf3 Z0 3. Ng5 1-0".to_owned(), "e4 e5 Nf3", "Z0 3. Ng5"),
        ("1. e4 d5 2. exd5 Qxd5 3. Nc3 Qh8".to_owned(), "e4 d5 exd5 Qxd5 Nc3", "Qh8"),
        (
            equinox("1. d4 d5 2. Nf9! {a} (2. c4 {b}) e6 *"),
            "P@d4 P@d5",
            "2. Nf9 $1 {a} (2. c4 {b} ) e6",
        ),
        (equinox("1. d4 d5 2. Nb1 3. c4 *"), "P@d4 P@d5", "2. Nb1 3. c4"),
    ] {
        let record = partial(&text).expect(&text);
        assert_eq!((moves(&record).as_str(), record.unplayed.as_deref()), (played, Some(rest)));
        assert_eq!(partial(&record.to_string()).unwrap().to_string(), record.to_string());
    }
    for unsure in
        ["1. d4 Nc6 2. e3 Z0", "[Event \"x\"] 1. e4 e5 2. Ke3 d5 3. exd5", &equinox("d4 d4")]
    {
        assert_eq!(partial(unsure), None, "{unsure}");
    }
}
