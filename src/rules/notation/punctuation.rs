//! The characters that stand around moves.

pub(super) const QUOTES: [char; 4] = ['"', '“', '”', '„'];
pub(super) const DOTS: [char; 2] = ['.', '…'];

/// What spreadsheets, tables and typists put between moves. Files from DOS end with Control-Z.
pub(super) fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, ',' | ';' | '|' | '\'' | '•' | '\u{200b}' | '\u{1a}')
        || DOTS.contains(&c)
        || QUOTES.contains(&c)
}

pub(super) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐' | '‑' | '–' | '—' | '−')
}
