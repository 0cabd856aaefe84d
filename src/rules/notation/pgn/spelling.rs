//! The ways to write one move, number, mark or result. Nothing here depends on what came before.

use shakmaty::{Color, KnownOutcome};

use super::error::Fault;
use super::token::Kind;
use crate::notation::names;
use crate::notation::score::MoveNumber;
use crate::notation::text::{DOTS, is_dash, is_separator};

/// Judgements of a move and of a position, with their glyphs.
const MARKS: [(&str, u8); 20] = [
    ("!", 1),
    ("?", 2),
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("=", 10),
    ("∞", 13),
    ("+=", 14),
    ("+/=", 14),
    ("⩲", 14),
    ("=+", 15),
    ("=/+", 15),
    ("⩱", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+-", 18),
    ("-+", 19),
];
/// Words that add nothing to the move or result beside them.
const FILLERS: [&str; 9] =
    ["e.p", "e. p", "ep", "en passant", "check", "checkmate", "mate", "move", "result"];

/// The token that the text starts with, if it starts with one, and the text after it.
pub(super) fn split_token(text: &str) -> (Option<Kind>, &str) {
    let mut characters = text.chars();
    let Some(first) = characters.next() else { return (None, text) };
    if let Some((result, rest)) = split_result(text) {
        return (Some(Kind::End(Some(result))), rest);
    }
    let kind = match first {
        '(' => Some(Kind::Open),
        ')' => Some(Kind::Close),
        '}' => Some(Kind::Bad(Fault::Unopened('}'))),
        '*' => Some(Kind::End(None)),
        '#' if characters.as_str().starts_with(|c: char| c.is_ascii_digit()) => None,
        '0'..='9' => return split_number(text).unwrap_or_else(|| split_word(text)),
        '!' | '?' => return split_judgement(text),
        _ if is_symbol(first) => return split_symbols(text),
        _ if is_separator(first) || first == ':' => None,
        _ => return split_prose(text).unwrap_or_else(|| split_word(text)),
    };
    (kind, characters.as_str())
}

/// As in `1.`, `1:`, `1d4` or `1. ...`.
fn split_number(text: &str) -> Option<(Option<Kind>, &str)> {
    let (digits, rest) = split_while(text, |c| c.is_ascii_digit());
    // A spreadsheet may write a whole number as `1.0`.
    let rest = rest.strip_prefix(".0").filter(|it| it.starts_with(is_separator)).unwrap_or(rest);
    let stands_alone = rest.chars().next().is_none_or(|c| is_separator(c) || ":)({".contains(c));
    let is_before_move = || {
        let word = word_at(rest.strip_prefix(is_dash).unwrap_or(rest));
        word.starts_with(char::is_alphabetic) && resembles_move(word)
    };
    let value = digits.parse().ok().filter(|_| digits != "0000")?;
    let (dots, rest) = split_while(rest, |c| DOTS.contains(&c) || c == ' ' || c == '\t');
    let marks_black = !matches!(dots.trim(), "" | ".");
    (stands_alone || is_before_move())
        .then_some((Some(Kind::Number(MoveNumber { value, marks_black })), rest))
}

fn split_judgement(text: &str) -> (Option<Kind>, &str) {
    let (marks, rest) = split_while(text, |c| matches!(c, '!' | '?'));
    (glyph(&marks[..marks.len().min(2)]), rest)
}

fn split_symbols(text: &str) -> (Option<Kind>, &str) {
    let (symbols, rest) = split_while(text, is_symbol);
    let symbols = symbols.replace(is_dash, "-");
    let is_filler = ["-", "/", "+", "++"].contains(&symbols.as_str());
    (glyph(&symbols).or((!is_filler).then_some(Kind::Word(symbols))), rest)
}

fn glyph(mark: &str) -> Option<Kind> {
    MARKS.iter().find(|&&(known, _)| known == mark).map(|&(_, glyph)| Kind::Glyph(glyph))
}

/// A filler, or an ending in words, which counts as a comment.
fn split_prose(text: &str) -> Option<(Option<Kind>, &str)> {
    let is_alphabetic = |word: &&str| !word.is_empty() && word.chars().all(char::is_alphabetic);
    Some(word_at(text).trim_end_matches(':')).filter(is_alphabetic)?;
    let mut fillers = FILLERS.iter().filter_map(|filler| {
        let (start, rest) = text.split_at_checked(filler.len())?;
        start.eq_ignore_ascii_case(filler).then_some(rest)
    });
    if let Some(rest) = fillers.find(|rest| !rest.starts_with(char::is_alphanumeric)) {
        return Some((None, rest));
    }
    let words = text.split(' ').take(8).map_while(|word| Some(word).filter(is_alphabetic));
    let start = words.map(|word| word.len() + 1).sum::<usize>().min(text.len());
    let last = Some(word_at(&text[start..])).filter(is_alphabetic).unwrap_or_default();
    let (sentence, rest) = text.split_at(start + last.len());
    let is_ending = stated_result(sentence).is_some()
        || ["resigns", "resigned"].contains(&sentence.trim().to_lowercase().as_str());
    is_ending.then(|| (Some(Kind::Comment(sentence.to_owned())), rest))
}

fn split_word(text: &str) -> (Option<Kind>, &str) {
    let mut word = word_at(text);
    // The `e` of a joined `e.p.` is no part of the move.
    if word.len() > 1 && word.ends_with('e') && text[word.len()..].starts_with(".p") {
        word = &word[..word.len() - 1];
    }
    if let Some((piece, rest)) = split_promotion(&text[word.len()..])
        && word.ends_with(['1', '8'])
    {
        return (plain(&format!("{word}={piece}")).map(Kind::Word), rest);
    }
    let glyph = word.strip_prefix('$').and_then(|number| number.parse().ok());
    let kind = glyph.map(Kind::Glyph).or_else(|| plain(word).map(Kind::Word));
    (kind, &text[word.len()..])
}

/// The piece of `e8(Q)` or `e8/Q`, and the text after it.
fn split_promotion(text: &str) -> Option<(char, &str)> {
    let inside = text.strip_prefix(['(', '/'])?;
    let (piece, rest) = (inside.chars().next()?, inside.strip_prefix(['Q', 'R', 'B', 'N'])?);
    let rest = if text.starts_with('(') { rest.strip_prefix(')')? } else { rest };
    let runs_on =
        rest.starts_with(|c: char| c.is_alphanumeric() || "@×:".contains(c) || is_dash(c));
    (!runs_on).then_some((piece, rest.trim_start_matches(['+', '#'])))
}

/// Its first character, and all up to the next that can only start something else.
fn word_at(text: &str) -> &str {
    let is_end =
        |c: char| !c.is_ascii_alphanumeric() && (is_separator(c) || "[{}()*$!?/".contains(c));
    let end = text.char_indices().skip(1).find(|&(_, c)| is_end(c));
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

/// Undoes a typesetter's or a scorer's habits: `♘×f3`, `N-c6`, `e:d6ep`.
fn plain(word: &str) -> Option<String> {
    let letter = |c| match c {
        '×' | ':' => Some('x'),
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        '♙' | '♟' => None,
        _ => Some(if is_dash(c) { '-' } else { c }),
    };
    let mut word: String = word.trim_end_matches(':').chars().filter_map(letter).collect();
    if let Some((from, to)) = word.split_once('-')
        && from.len() <= "Ng1".len()
        && matches!(to.as_bytes(), [b'a'..=b'h', b'1'..=b'8', ..])
    {
        word = format!("{from}{to}");
    }
    if let Some(at) = word.find("6ep").or_else(|| word.find("3ep")) {
        word.replace_range(at + 1..at + 3, "");
    }
    (!word.is_empty()).then_some(word)
}

/// Whether the word was meant as a drop or move, even if it is mistyped or in another language.
pub(super) fn resembles_move(word: &str) -> bool {
    let is_square = |pair: &[u8]| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit();
    let is_castling = ["O-O", "0-0", "o-o"].iter().any(|castling| word.starts_with(castling));
    is_castling || word.len() <= "e7xd8=Q++".len() && word.as_bytes().windows(2).any(is_square)
}

fn split_while(text: &str, belongs: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}

fn is_symbol(c: char) -> bool {
    is_dash(c) || matches!(c, '+' | '=' | '/' | '∞' | '⩲' | '⩱' | '±' | '∓')
}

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
