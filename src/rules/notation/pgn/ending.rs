//! The ways to write how a game ended.

use shakmaty::{Color, KnownOutcome};

use crate::notation::names;
use crate::notation::punctuation::is_dash;

/// One side's share, in half points. Ordo writes a draw as `=-=`.
const SHARES: [(&str, u8); 8] =
    [("1/2", 1), ("½", 1), ("0.5", 1), ("0,5", 1), (".5", 1), ("=", 1), ("1", 2), ("0", 0)];
const WINS: [&str; 3] = ["wins", "won", "mates"];
const LOSSES: [&str; 12] = [
    "resigns",
    "resigned",
    "loses",
    "lost",
    "forfeits",
    "ran out of time",
    "has no legal drop",
    "makes an illegal move",
    "disconnects",
    "crashes or disconnects",
    "hangs",
    "floods its output",
];
const DRAWS: [&str; 4] = ["draw", "drawn", "draw agreed", "game drawn"];

/// A result in figures, such as `1-0`, `0 : 1` or `0.5-0.5`, and the text after it.
pub(super) fn split_result(text: &str) -> Option<(KnownOutcome, &str)> {
    let (white, rest) = split_share(text)?;
    let after_dash = rest.trim_start_matches(' ').strip_prefix(|c| c == ':' || is_dash(c));
    let (black, rest) = match after_dash {
        Some(rest) => split_share(rest.trim_start_matches(' '))?,
        None if text.starts_with("1/2") || text.starts_with('½') => (1, rest),
        None => return None,
    };
    let result = match (white, black) {
        (2, 0) => KnownOutcome::Decisive { winner: Color::White },
        (0, 2) => KnownOutcome::Decisive { winner: Color::Black },
        (1, 1) => KnownOutcome::Draw,
        _ => return None,
    };
    let runs_on = rest.starts_with(|c: char| c.is_alphanumeric() || c == '/' || is_dash(c));
    (!runs_on).then_some((result, rest))
}

fn split_share(text: &str) -> Option<(u8, &str)> {
    SHARES.iter().find_map(|&(figure, share)| Some((share, text.strip_prefix(figure)?)))
}

/// The result that a sentence states: "White wins on time" does, and "White wins a pawn" does not.
pub(super) fn stated_result(sentence: &str) -> Option<KnownOutcome> {
    let sentence = sentence.trim().to_lowercase();
    if opens_with(&sentence, &DRAWS) {
        return Some(KnownOutcome::Draw);
    }
    let (subject, deed) = sentence.split_once(' ')?;
    let side = Color::ALL.into_iter().find(|&it| names::side(it).eq_ignore_ascii_case(subject))?;
    let winner = opens_with(deed, &WINS).then_some(side);
    let winner = winner.or(opens_with(deed, &LOSSES).then_some(!side))?;
    Some(KnownOutcome::Decisive { winner })
}

fn opens_with(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().filter_map(|phrase| text.strip_prefix(phrase)).any(|rest| {
        rest.is_empty() || [",", ":", ".", " by ", " on "].iter().any(|how| rest.starts_with(how))
    })
}
