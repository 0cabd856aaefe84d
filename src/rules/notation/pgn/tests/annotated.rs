//! Comments, marks and variations are kept, and written back.

use super::{SAMPLE, only, read};
use crate::Variant;
use crate::notation::pgn::{Annotation, Record};
use crate::notation::spell_line;

const STUDY: &str = include_str!("../../../../../engine-tests/seeds/pgn/annotated.pgn");

fn equinox(text: &str) -> Record {
    only(text, Some(Variant::Equinox)).unwrap()
}

/// All that is written after the tags, on one line. It must read back as the same record.
fn movetext(record: &Record) -> String {
    let written = record.to_string();
    assert_eq!(equinox(&written).to_string(), written);
    written.split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

#[test]
fn a_study_comes_back_with_all_that_it_had() {
    let study = equinox(STUDY);
    assert_eq!(
        movetext(&study),
        "{Before the first drop} 1. P@d4 {Très solide [%clk 0:04:58]} 1... N@c6 $1 2. P@e3 $6 \
         (2. P@e4 {sharper} 2... P@e5 (2... P@d6) 3. N@f3) 2... N@f6 3. P@c4 P@e6 \
         {Black is already short of room} 1-0"
    );
    assert_eq!(study.ending, None);
    let written = study.to_string();
    for tag in STUDY.lines().filter(|line| line.starts_with('[')) {
        assert!(written.contains(tag), "{tag}");
    }
    let (position, _) = study.game.plies().nth(2).unwrap();
    let variation = &study.annotations[2].variations[0];
    assert_eq!(spell_line(&position, &variation.moves), "2. P@e4 P@e5 3. N@f3");
}

#[test]
fn what_cannot_be_played_in_brackets_is_kept_as_text() {
    for (score, kept) in [
        ("1. d4 (1. e4 -- 2. d4! {a} (2. c4)) *", "1. P@d4 (1. P@e4 -- 2. d4! {a} (2. c4)) *"),
        ("1. d4 (see Réti-Alekhine, 1925) *", "1. P@d4 (see Réti-Alekhine, 1925) *"),
        ("1. d4 (1... d5) *", "1. P@d4 (1... d5) *"),
        ("1. d4 (1. e4 e5 1-0) ({Also} 1. d4) *", "1. P@d4 (1. P@e4 P@e5 1-0) ({Also} 1. P@d4) *"),
        ("(1. e4) 1. d4?! += $201 () *", "{(1. e4)} 1. P@d4 $6 $14 $201 *"),
    ] {
        assert_eq!(movetext(&equinox(score)), kept);
    }
}

#[test]
fn only_a_comment_that_states_the_result_is_the_ending() {
    let ending = |comments| equinox(&format!("1. d4 {comments} 1-0")).ending;
    for stated in ["Black resigns", "White wins on time.", "Black makes an illegal move: x"] {
        assert_eq!(ending(format!("{{{stated}}}")).as_deref(), Some(stated));
    }
    for note in ["{White wins a pawn}", "{fine} {[%clk 0:01:00]}", "{a} {Black is cramped}"] {
        assert_eq!(ending(note.to_owned()), None);
    }
}

#[test]
fn commands_are_left_out_and_replaced_within_a_comment() {
    let mut note = Annotation::commented("Très [%eval #3] solide [%clk 0:04:58]");
    assert_eq!(note.prose().as_deref(), Some("Très solide"));
    note.set_command("eval", Some("0.31"));
    assert_eq!(note.comment.as_deref(), Some("[%eval 0.31] Très solide [%clk 0:04:58]"));
    note.set_command("clk", None);
    assert_eq!(note.comment.as_deref(), Some("[%eval 0.31] Très solide"));
}

#[test]
fn a_comment_between_games_goes_to_the_nearer() {
    let next = "[Variant \"equinox\"]\n1. e4 *";
    for (between, after, before) in [
        ("\n{a}\n\n", Some("a"), None),
        ("\n\n{a}\n\n", Some("a"), None),
        ("\n; a\n{b}\n\n{c}\n", Some("a b"), Some("c")),
        ("\n\n{c}\n", None, Some("c")),
    ] {
        let games = read(format!("1. d4 1-0{between}{next}"), Some(Variant::Equinox));
        let [first, second] = [0, 1].map(|index| games[index].as_ref().unwrap());
        assert_eq!(first.annotations[0].comment.as_deref(), after, "{between:?}");
        assert_eq!(second.preface.as_deref(), before, "{between:?}");
    }
    assert_eq!(movetext(&equinox("1. d4 1-0\n\n\n{last}\n")), "1. P@d4 {last} 1-0");
}

#[test]
fn what_is_written_reads_back() {
    let text = "[White \"A \"B\" \\\"]\\\" C:\\\"]\n[Variant \"random opening\"]\n\
                {first} 1. d4?? {bad} (1. e4 {good} e5 (1... d5)) 1... Nc6 {fine} {Black resigns} 1-0";
    let record = only(text, None).unwrap();
    assert_eq!(record.tag("White"), Some("A \"B\" \"]\" C:\\"));
    assert_eq!(record.ending.as_deref(), Some("Black resigns"));
    let written = record.to_string();
    assert!(written.contains("{first} 1. P@d4 $4 {bad} (1. P@e4 {good} 1... P@e5 (1... P@d5))"));
    assert_eq!(only(&written, None).unwrap().to_string(), written);
}

#[test]
fn a_comment_on_the_line_of_a_result_stays_with_its_game() {
    let games = read("1. d4 1-0 {late}\n{early} 1. e4 *", Some(Variant::Equinox));
    let [first, second] = games.try_into().map(|pair: [_; 2]| pair.map(Result::unwrap)).unwrap();
    assert_eq!(first.annotations[0].comment.as_deref(), Some("late"));
    assert!(first.result.is_some());
    assert_eq!(second.preface.as_deref(), Some("early"));
}

#[test]
fn no_line_breaks_inside_a_command() {
    let score = SAMPLE.replace("  ", " {[%eval 0.31]} ");
    let written = only(&score, Some(Variant::Equinox)).unwrap().to_string();
    assert_eq!(written.matches("[%eval 0.31]").count(), score.matches("[%eval").count());
}

#[test]
fn commands_do_not_make_a_line_too_long() {
    for arrows in 1..40 {
        let list = vec!["Ga1b2"; arrows].join(",");
        let note = format!(" {{[%eval 0.31] [%clk 0:04:58] [%csl Ra1,Rb2] [%cal {list}] 5 %}} ");
        let written = equinox(&SAMPLE.replace("  ", &note)).to_string();
        let mut lines = written.split_once("\n\n").unwrap().1.lines();
        assert!(lines.all(|it| it.len() <= 79 && !it.starts_with(['[', '%'])), "{written}");
        assert_eq!(written.matches("Ga1b2").count(), arrows * SAMPLE.matches("  ").count());
        assert_eq!(equinox(&written).to_string(), written);
    }
}
