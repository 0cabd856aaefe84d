//! Random games in random mixtures of spellings give the same game or a refusal, never another.

use fastrand::Rng;
use shakmaty::{CastlingMode, Move};

use super::read;
use crate::notation::{play_score, san, uci};
use crate::{Game, Position, Variant};

const GAMES: u64 = 3000;
const HEADINGS: [&str; 8] = [
    "",
    "",
    "Club night, board 3\n\n",
    "Round 2: Smith - Jones\n2024-05-01\n",
    "Move\tWhite\tBlack\n",
    "\"No.\";\"White\";\"Black\"\n",
    "[Event \"Club night\"]\n\n",
    "; typed from the sheet\n",
];
const NUMBERS: [&str; 9] = ["N.", "N. ", "N) ", "N: ", "N\t", "N;", "N,", "N - ", ""];
const GAPS: [&str; 9] = [" ", " ", "\t", ",", ", ", ";", "; ", " | ", " - "];
const ROW_ENDS: [&str; 9] = [" ", "\n", "\n", "\r\n", "\r", "; ", ";\n", ",,\n", "\n\n"];
const NOTES: [&str; 7] = [
    "!?",
    " $14",
    " {good; or e4}",
    " {see\n\n[Source \"notes\"] and\n\n1. e4}",
    " (or Nf3, say)",
    " ; e4 was better\n",
    ";a real comment\n",
];
const RESULTS: [&str; 10] =
    ["", ".", " *", " 1-0", " 0:1", "\n0.5-0.5", " ½ - ½", ";1-0", " White resigns", " (1-0)"];

/// A habit that holds through a score, or one that changes at every use.
struct Habit(&'static [&'static str], Option<&'static str>);

impl Habit {
    fn new(ways: &'static [&'static str], rng: &mut Rng) -> Self {
        Self(ways, rng.choice(ways).copied().filter(|_| rng.u8(..3) > 0))
    }

    fn pick(&self, rng: &mut Rng) -> &'static str {
        self.1.unwrap_or_else(|| self.0[rng.usize(..self.0.len())])
    }
}

fn random_game(rng: &mut Rng) -> Game {
    let mut game = Game::new(*rng.choice(Variant::ALL).unwrap());
    for _ in 0..rng.usize(1..60) {
        let moves: Vec<Move> = game.position().legal_moves().into_iter().collect();
        let rare = moves.iter().find(|mv| mv.is_en_passant() || mv.is_castle());
        let Some(&mv) = rare.or_else(|| rng.choice(&moves)) else { break };
        game.play(mv).unwrap();
    }
    game
}

fn spell(position: &Position, mv: Move, rng: &mut Rng) -> String {
    let usual = san(position, mv);
    let word = match rng.u8(..5) {
        0 => uci(mv, CastlingMode::Standard),
        1 => usual.replace('@', "-").replace('O', "0").replace('x', ":"),
        2 => usual.replace("P@", "").replace('@', "").replace('N', "♘"),
        _ => usual.replace("P@", "").replace('@', ""),
    };
    let suffix = rng.choice(["", " e.p.", "e.p.", " ep", " (e.p.)"]).filter(|_| mv.is_en_passant());
    word + suffix.unwrap_or_default()
}

fn write(game: &Game, rng: &mut Rng) -> String {
    let [numbers, gaps, row_ends] =
        [&NUMBERS[..], &GAPS, &ROW_ENDS].map(|ways| Habit::new(ways, rng));
    let quote = if rng.u8(..4) == 0 { "\"" } else { "" };
    let mut text = rng.choice(HEADINGS).unwrap().to_owned();
    for (ply, (position, mv)) in game.plies().enumerate() {
        if position.turn().is_black() {
            text += gaps.pick(rng);
        } else {
            text += if ply > 0 { row_ends.pick(rng) } else { "" };
            text += &numbers.pick(rng).replace('N', &position.move_number().to_string());
        }
        text.extend([quote, &spell(&position, mv, rng), quote]);
        text += rng.choice(NOTES).filter(|_| rng.u8(..16) == 0).unwrap_or_default();
    }
    // A semicolon that starts a line would make a real comment of the moves after it.
    (text + rng.choice(RESULTS).unwrap()).replace("\n;", "\n")
}

#[test]
fn a_mixture_of_spellings_never_gives_another_game() {
    let mut refused = 0;
    for seed in 0..GAMES {
        let rng = &mut Rng::with_seed(seed);
        let game = random_game(rng);
        let text = write(&game, rng);

        let records = read(&text, Some(game.variant()));
        let mut played = Game::new(game.variant());
        let is_played = play_score(&mut played, &text).is_ok();
        let readings = records.iter().flatten().map(|record| &record.game);
        for reading in readings.chain(is_played.then_some(&played)) {
            assert!(*reading == game, "seed {seed} reads as another game:\n{text}");
        }
        refused += u64::from(!is_played || !matches!(records[..], [Ok(_)]));
    }
    assert!(refused < GAMES / 100, "{refused} of {GAMES} scores were refused");
}
