//! Limits, positions and scores as XBoard's protocol spells them.

use std::fmt::Write;
use std::time::Duration;

use shakmaty::Color;
use tabiya_engine::{Clock, Limits};
use tabiya_rules::Position;

use crate::host::Evaluation;
use crate::host::answer::bounded;
use crate::limits::Allowance;

/// The protocol has no word for a search without a time limit.
const A_DAY: Duration = Duration::from_hours(24);

/// `level` or `st`, and `sd`. They hold until the next `new`.
pub(super) fn limits(limits: &Limits) -> String {
    let time = match limits.clock {
        Some(Clock { moves_to_go, remaining, increment }) => {
            let (moves, seconds) =
                (moves_to_go.unwrap_or(0), remaining.as_secs_f64().ceil() as u64);
            format!(
                "level {moves} {}:{:02} {}",
                seconds / 60,
                seconds % 60,
                increment.as_secs_f64()
            )
        }
        None => format!("st {}", limits.movetime.unwrap_or(A_DAY).as_secs_f64()),
    };
    limits.depth.iter().fold(time, |time, depth| format!("{time}\nsd {depth}"))
}

/// `time` and `otim`, in centiseconds.
pub(super) fn clocks(allowance: &Allowance) -> String {
    let own = allowance.running_clock().map(|clock| clock.remaining);
    let own = own.or(allowance.limits.movetime).unwrap_or(A_DAY);
    let other = allowance.clocks[!allowance.mover].map_or(own, |clock| clock.remaining);
    let [own, other] = [own, other].map(|time| (time.as_millis() / 10).max(1));
    format!("time {own}\notim {other}\n")
}

/// For a program without `setboard`. It takes the castling rights from where the men stand.
pub(super) fn edit(position: &Position) -> String {
    let mut commands = String::from("edit\n#\n");
    for color in [Color::White, Color::Black] {
        for (square, man) in position.board().iter().filter(|(_, man)| man.color == color) {
            let _ = writeln!(commands, "{}{square}", man.role.upper_char());
        }
        commands += color.fold_wb("c\n", ".");
    }
    commands
}

/// The depth and exact score in a line of thinking: `PLY SCORE TIME NODES MOVES`.
pub(super) fn thinking(line: &str) -> Option<(u32, Evaluation)> {
    const MATE: i32 = 100_000;
    let mut words = line.split_ascii_whitespace();
    let depth = words.next()?.trim_end_matches(['.', '&']).parse().ok()?;
    let (score, _time) = (bounded(words.next()?)?, bounded(words.next()?)?);
    let evaluation = match score.abs() - MATE {
        moves @ 0.. => Evaluation::Mate(moves * score.signum()),
        _ => Evaluation::Centipawns(score),
    };
    // These mark a bound.
    (!line.ends_with(['!', '?'])).then_some((depth, evaluation))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_thinking_gives_its_exact_score() {
        assert_eq!(thinking("9 -156 1084 48000 Nf3 Nc6"), Some((9, Evaluation::Centipawns(-156))));
        assert_eq!(thinking("12. -100003 5 60\tKh1"), Some((12, Evaluation::Mate(-3))));
        assert_eq!([thinking("9 900 5 60 e2e4!"), thinking("1 of 3 books")], [None, None]);
    }
}
