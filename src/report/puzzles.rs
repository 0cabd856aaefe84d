//! Puzzles to solve, with their answers apart.

use tabiya_analysis::puzzles::{Puzzle, Puzzles};
use tabiya_analysis::words::{counted, turn_noun};
use tabiya_rules::Game;
use tabiya_rules::notation::pgn::{Annotation, Record};
use tabiya_rules::notation::{diagram, fen, names};

use super::document::{
    Document, beside, bullets, figure, heading, hidden, note, paragraph, text_only,
};
use super::why::PLIES_SHOWN;
use crate::picture::board;

pub fn document(found: &Puzzles) -> Document {
    let (puzzles, mistakes) =
        (counted(found.list.len(), "puzzle"), counted(found.mistakes, "mistake"));
    let count = format!("Found {puzzles} in {mistakes}. A puzzle needs one clearly best answer.");
    let numbered = || (1..).zip(&found.list);
    let questions = numbered().map(|(number, puzzle)| {
        let position = &puzzle.position;
        let hand: String =
            position.hand(puzzle.side).pieces().map(shakmaty::Role::upper_char).collect();
        let caption = if hand.is_empty() { hand } else { format!("In hand: {hand}") };
        let words = text_only(diagram(position) + "\n") + note(&fen(position));
        let spoiler = Document { text: String::new(), ..hidden("Answer", answer(puzzle)) };
        heading(&format!("Puzzle {number}: {}", task(puzzle)))
            + beside(&figure(&caption, &board::plain(position)), words + spoiler)
    });
    // In a terminal the answers come last, out of sight.
    let answers = numbered().map(|(number, puzzle)| {
        text_only(hidden(&format!("Answer {number}"), answer(puzzle)).text)
    });
    paragraph(&count) + questions.chain(answers).collect()
}

/// One game for each puzzle: its position, and the answer as its only move.
pub fn pgn(found: &Puzzles) -> String {
    let record = |(number, puzzle): (usize, &Puzzle)| {
        let mut game = Game::from_position(puzzle.variant, puzzle.position.clone());
        game.play(puzzle.answer.mv).expect("a searched move is legal");
        let mut record = Record::new(game);
        record.set_tag("Event", format!("Puzzle {number}"));
        record.preface = Some(task(puzzle));
        record.annotations.push(Annotation::commented(sentences(puzzle).join(" ")));
        record.to_string()
    };
    (1..).zip(&found.list).map(record).collect()
}

fn task(puzzle: &Puzzle) -> String {
    format!("{} to {} ({})", names::side(puzzle.side), turn_noun(&puzzle.position), puzzle.variant)
}

fn answer(puzzle: &Puzzle) -> Document {
    let sentences = sentences(puzzle);
    paragraph(&sentences[0]) + bullets(&sentences[1..])
}

fn sentences(Puzzle { game, side, answer, next_best, depth, why, .. }: &Puzzle) -> Vec<String> {
    let solution = format!(
        "{} gives {} winning chances of {:.0}% at depth {depth}, and the next best, {}, {:.0}%. \
         The line is {}. Game {game} had {}.",
        answer.name(),
        names::side(*side),
        answer.score.chances(),
        next_best.name(),
        next_best.score.chances(),
        answer.line.shortened(PLIES_SHOWN),
        why.chosen.name()
    );
    std::iter::once(solution).chain(why.facts.iter().map(|fact| fact.text.clone())).collect()
}
