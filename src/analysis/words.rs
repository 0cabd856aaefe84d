//! Small pieces of English.

use tabiya_rules::Position;

/// As in "no pawns", "1 pawn" and "2 pawns".
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

pub fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// What the side whose turn it is makes: a "drop" or a "move".
pub fn turn_noun(position: &Position) -> &'static str {
    if position.is_drop_phase() { "drop" } else { "move" }
}

/// A whole percentage, or a dash for none.
pub fn percent(share: Option<f64>) -> String {
    share.map_or_else(|| "-".to_owned(), |share| format!("{share:.0}%"))
}
