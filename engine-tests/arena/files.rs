//! The files of a run: as the release wrote them, as editors save them, and with users' own text.

use std::fs;

use serde_json::Value;

use super::{moves, tags};
use crate::folder::Folder;

const RELEASED_GAMES: &str = include_str!("released/match.pgn");
const RELEASED_MATCH: &str = "match --variant placement --engine cmd=self name=A \
    --engine cmd=self name=B placer=random --nodes 1 --movetime 5000 --each option.Hash=1 \
    --maxmoves 1 --pgnout games.pgn --resume";
const RELEASED_BOOKS: [(&str, &str); 2] = [
    ("book.epd", include_str!("released/book.epd")),
    ("book.pgn", include_str!("released/book.pgn")),
];

const MATCH: &str = "match --engine @sound --engine @sound --depth 1 --maxmoves 1 --seed 1 \
    --event Réti --pgnout games.pgn --resume";

#[test]
fn a_match_of_the_first_release_gives_the_same_json_and_resumes() {
    let folder = Folder::new();
    folder.write("games.pgn", RELEASED_GAMES);
    let mut result: Value = serde_json::from_str(include_str!("released/match.json")).unwrap();
    result["distinct_games"] = 3.into();
    assert_eq!(folder.json("merge games.pgn"), result);
    assert_eq!(folder.json(&format!("{RELEASED_MATCH} --games 3")), result);

    assert_eq!(folder.json(&format!("{RELEASED_MATCH} --games 4"))["pairs"], 2);
    let pgn = folder.read("games.pgn");
    assert!(pgn.starts_with(RELEASED_GAMES) && moves(&pgn)[3].starts_with("1. K@h1 1... R@h8"));
}

#[test]
fn books_of_the_first_release_resume_and_are_played_from() {
    let folder = Folder::new();
    for (name, text) in RELEASED_BOOKS {
        folder.write(name, text);
        folder
            .run(&format!("setups --variant placement --count 3 --nodes 1 --resume --out {name}"));
        assert!(folder.read(name).starts_with(text) && folder.read(name).contains(" 1 3/3"));
        folder.run(&format!("{MATCH}.{name} --openings file={name}").replace(" --resume", ""));
        let pgn = folder.read(&format!("games.pgn.{name}"));
        assert!(tags(&pgn, "FEN")[0].starts_with("kbqrnrbn/"), "{pgn}");
    }
}

const ARMY: &str = "Ke1 Qd1 Ra1 Rh1 Bc1 Bf1 Nb1 Ng1\n";
const STARTS: &str = "1. K@e1 K@e8 *\n\n1. K@g1 K@g8 *\n";
const TOURNAMENT: &str = "match --variant placement --engine placer=fixed:army.txt \
    --engine placer=random --engine placer=mirror --judge cmd=self nodes=1 \
    --openings file=starts.pgn --pgnout games.pgn min --resume";
const ARMY_BOOK: &str =
    "setups --variant placement --placer fixed:army.txt --random-plies 1 --out book.epd --resume";

fn folder_with_army_and_book() -> Folder {
    let folder = Folder::new();
    folder.write("army.txt", ARMY);
    folder.write("starts.pgn", STARTS);
    folder
}

#[test]
fn runs_of_the_second_release_with_an_army_and_a_book_resume_and_merge() {
    let folder = folder_with_army_and_book();
    let games = include_str!("released/tournament.pgn");
    folder.write("games.pgn", games);
    assert_eq!(folder.json(&format!("{TOURNAMENT} --games 2"))["games"], 6);
    assert!(folder.read("games.pgn").starts_with(games));
    assert_eq!(folder.json("merge games.pgn")["games"], 6);

    let book = include_str!("released/army-book.epd");
    folder.write("book.epd", book);
    folder.run(&format!("{ARMY_BOOK} --count 3"));
    let longer = folder.read("book.epd");
    assert!(longer.starts_with(book) && longer.lines().count() == 3, "{longer}");

    folder.write("fairness.pgn", include_str!("released/fairness.pgn"));
    for command in ["fairness --from", "merge"] {
        assert_eq!(folder.json(&format!("{command} fairness.pgn"))["white_score"], 0.75);
    }
}

#[test]
fn resuming_notices_a_changed_book_or_army_but_not_a_new_spelling() {
    let folder = folder_with_army_and_book();
    let lines = [format!("{TOURNAMENT} --seed 1 --games"), format!("{ARMY_BOOK} --seed 1 --count")];
    for line in &lines {
        folder.run(&format!("{line} 1"));
    }
    folder.write("army.txt", &ARMY.replace("Ke1 Qd1", "Kd1 Qe1"));
    for line in &lines {
        folder.refuses(&format!("{line} 2"), 1, "cannot be resumed");
    }
    folder.write("army.txt", &format!("# Classical\r\n{}", ARMY.replace("Ke1", "K@e1")));
    folder.write("starts.pgn", &STARTS.replace("K@g1", "K@h1"));
    folder.refuses(&format!("{} 2", lines[0]), 1, "cannot be resumed");
    folder.write("starts.pgn", &STARTS.replace("K@g1", "Kg1 {castled}"));
    for line in &lines {
        folder.run(&format!("{line} 2"));
    }
    assert_eq!(tags(&folder.read("games.pgn"), "Round").len(), 6);
}

#[test]
fn resuming_leaves_in_place_whatever_a_user_added() {
    let folder = Folder::new();
    folder.run(MATCH);
    let games = folder.read("games.pgn");
    let stamped = &games[..games.find("1. ").unwrap()];
    for own in [
        "\n\nA note",
        "\nA note with no blank line before it;\n",
        "\n\n[a note in brackets]\n",
        "\n\n[Event \"Club night\"]\n[Site \"?\"]\n",
        "\n\n[Event \"Réti\"]\n[Site \"?\"]\n\n1. e4 e5 2. Nf3\n",
        "\n\n[Event \"Réti\"]\n[Site \"?\"]\n1. e4 {to be continued",
        &format!("\n\n{stamped}1. e4\n\nI was editing this copy"),
    ] {
        let before = games.trim_end().to_owned() + own;
        folder.write("games.pgn", &before);
        for _ in 0..2 {
            assert_eq!(folder.json(&format!("{MATCH} --games 3"))["games"], 3);
            let added = folder.read("games.pgn").strip_prefix(&before).expect(own).to_owned();
            assert_eq!(tags(&added, "Round"), ["3"], "{own}");
        }
        assert!(!folder.path("games.pgn.torn").exists(), "{own}");
        if !own.contains("[Run ") {
            assert_eq!(folder.json("merge games.pgn")["games"], 3, "{own}");
        }
    }
}

#[test]
fn a_game_is_whole_whatever_its_comments_hold_and_however_its_lines_end() {
    let folder = Folder::new();
    let result = folder.json(MATCH);
    let games = folder.read("games.pgn").replace("limit}", "limit [%clk 0:01] 1-0\n'[a1]'}");
    let games = games.replace('\n', " \n");
    folder.write("games.pgn", &games);
    assert_eq!([folder.json(MATCH), folder.json("merge games.pgn")], [result.clone(), result]);
    assert!(games.contains("[a1]") && folder.read("games.pgn") == games);
}

#[test]
fn a_note_may_follow_a_game_or_a_setup_on_its_line() {
    let folder = Folder::new();
    let result = folder.json(MATCH);
    let games = folder.read("games.pgn");
    for note in [" Réti liked it", " {a fine game}", " ; see 12. e4"] {
        let noted = games.replace("1/2-1/2\n", &format!("1/2-1/2{note}\n"));
        folder.write("games.pgn", &noted);
        assert_eq!([&folder.json("merge games.pgn"), &folder.json(MATCH)], [&result; 2]);
        assert!(noted != games && folder.read("games.pgn") == noted, "{note}");
    }
    let book = RELEASED_BOOKS[0].1.replace('\n', " sharp\n");
    folder.write("book.epd", &book);
    assert_eq!(folder.run("merge book.epd"), book);
}

#[test]
fn resuming_a_book_keeps_a_note_at_its_end() {
    let folder = Folder::new();
    let setups = "setups --variant equinox --placer random --seed 1 --resume --out book.epd";
    folder.run(&format!("{setups} --count 2"));
    let noted = folder.read("book.epd") + "# checked";
    folder.write("book.epd", &noted);
    folder.run(&format!("{setups} --count 3"));
    assert!(folder.read("book.epd").starts_with(&(noted + "\n")));
}

#[test]
fn a_file_cut_anywhere_in_its_first_game_resumes_and_loses_no_byte() {
    let folder = Folder::new();
    let line = format!("{MATCH} --games 1");
    let (result, game) = (folder.json(&line), folder.read("games.pgn").trim_end().to_owned());
    for length in (1..14).chain((14..game.len()).step_by(17)) {
        let torn = &game.as_bytes()[..length];
        fs::write(folder.path("games.pgn"), torn).unwrap();
        folder.write("games.pgn.torn", "");
        assert_eq!(folder.json(&line), result, "{length}");
        assert_eq!(folder.json("merge games.pgn"), result, "{length}");
        assert_eq!(fs::read(folder.path("games.pgn.torn")).unwrap(), [torn, b"\n"].concat());
    }
}

/// The text as Windows, an old Mac and Notepad save it.
fn savings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let latin = text.chars().map(|c| u8::try_from(c).unwrap()).collect();
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [marked.into(), text.replace('\n', "\r").into(), latin, wide]
}

#[test]
fn games_merge_and_resume_however_they_were_saved() {
    let folder = Folder::new();
    let (result, games) = (folder.json(MATCH), folder.read("games.pgn"));
    for saved in savings(&games) {
        fs::write(folder.path("games.pgn"), &saved).unwrap();
        assert_eq!(folder.json("merge games.pgn --force --out merged.pgn"), result);
        assert_eq!(folder.read("merged.pgn"), games);
        if saved.contains(&0) {
            folder.refuses(&format!("{MATCH} --games 3"), 1, "it is in UTF-16");
            assert_eq!(fs::read(folder.path("games.pgn")).unwrap(), saved);
        } else {
            assert_eq!(folder.json(&format!("{MATCH} --games 3")), folder.json("merge games.pgn"));
            assert!(fs::read(folder.path("games.pgn")).unwrap().starts_with(&saved));
        }
    }
}

#[test]
fn books_and_armies_are_read_however_they_were_saved() {
    let book = savings("# Réti\n4k3/8/8/8/8/8/P7/4K3 w - -\n4k3/8/8/8/8/8/7P/4K3 w - -\n");
    let army = savings("# Réti\nKe1 Qd1 Ra1 Rh1\nBc1 Bf1 Nb1 Ng1\n");
    for (book, army) in book.into_iter().zip(army) {
        let folder = Folder::new();
        fs::write(folder.path("book.epd"), book).unwrap();
        fs::write(folder.path("army"), army).unwrap();
        folder.run(&format!("{MATCH} --games 4 --openings file=book.epd"));
        assert!(tags(&folder.read("games.pgn"), "FEN")[2].contains("/7P/"));
        let setup = folder.run("setups --variant placement --count 1 --placer fixed:army");
        assert!(setup.starts_with("rnbqkbnr/"), "{setup}");
    }
}

#[cfg(unix)]
#[test]
fn more_files_merge_than_may_be_open_at_once() {
    let folder = Folder::new();
    let book = folder.run("setups --variant equinox --placer random --count 1100 --seed 1");
    for (number, line) in book.lines().enumerate() {
        folder.write(&format!("{number}.epd"), line);
    }
    let mut shell = folder.command_of("sh", "-c");
    shell.args([r#"ulimit -n 64; exec "$0" merge *.epd"#, crate::client::TABIYA]);
    assert_eq!(crate::folder::succeeded(shell.output().unwrap()), book);
}
