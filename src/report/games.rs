//! The reports on a file of games: its players, and its puzzles.

use tabiya_analysis::words::{capitalised, counted, turn_noun};
use tabiya_analysis::{Favourite, Player, Puzzle, Puzzles};
use tabiya_rules::Game;
use tabiya_rules::notation::pgn::{Annotation, Record};
use tabiya_rules::notation::{diagram, fen, names};

use super::document::{
    Document, beside, bullets, figure, folded, heading, html_only, note, paragraph, table,
    text_only,
};
use super::position::PLIES_SHOWN;
use super::review::accuracies;
use crate::picture::board;

/// What each player does well, does badly and likes to do.
pub fn players(players: &[Player]) -> Document {
    let legend = "Black's squares are reflected, and given as White's. Lost is in points of winning \
                  chances, over all the games.";
    note(legend) + players.iter().map(player).collect()
}

fn player(player: &Player) -> Document {
    let Player { name, variant, wins, draws, losses, .. } = player;
    let games = counted(player.games, "game");
    let phases = [("Drops".to_owned(), player.placing), ("Play".to_owned(), player.play)];
    let recurring = player.recurring.iter().map(|habit| {
        [
            habit.text.clone(),
            habit.times.to_string(),
            format!("{:.0}", habit.lost),
            habit.worst.clone(),
        ]
    });
    let recurring = if player.recurring.is_empty() {
        text_only("\n".to_owned()) + paragraph("No error recurs.")
    } else {
        table(["Recurring error", ">Times", ">Lost", "Worst"], recurring)
    };
    let favourites =
        player.favourites.chunk_by(|one, other| one.piece == other.piece).map(|squares| {
            let spelt =
                |favourite: &Favourite| format!("{} ({})", favourite.square, favourite.times);
            let list: Vec<_> = squares.iter().map(spelt).collect();
            [capitalised(names::role(squares[0].piece)), list.join(", ")]
        });
    let favourites =
        variant.has_drops().then(|| table(["Piece", "Favourite squares (times)"], favourites));
    heading(&format!("{name}: {games} of {variant}, +{wins} ={draws} -{losses}"))
        + accuracies(phases.into_iter().filter(|(_, tally)| tally.counted > 0))
        + recurring
        + favourites.unwrap_or_default()
}

/// Puzzles to solve, with their answers apart.
pub fn puzzles(found: &Puzzles) -> Document {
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
        let spoiler = html_only(folded("Answer", answer(puzzle)).html);
        heading(&format!("Puzzle {number}: {}", task(puzzle)))
            + beside(&figure(&caption, &board::plain(position)), words + spoiler)
    });
    // In a terminal the answers come last, out of sight.
    let answers =
        numbered().map(|(at, it)| text_only(format!("\nAnswer {at}\n{}", answer(it).text)));
    paragraph(&count) + questions.chain(answers).collect()
}

/// One game for each puzzle: its position, and the answer as its only move.
pub fn puzzles_pgn(found: &Puzzles) -> String {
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
    std::iter::once(solution).chain(why.reasons()).collect()
}
