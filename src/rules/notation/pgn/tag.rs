//! The names of tags, and how a tag is written.

use super::error::MOST_TAGS;
use crate::notation::text::QUOTES;

/// The tags that every game has, in their fixed order, with their values when unknown.
pub(super) const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];
/// It holds the rules of a game that is not built in, so that no rule file is needed to read it.
pub(super) const RULES: &str = "VariantRules";
/// The tags that follow from the game itself.
pub(super) const DERIVED: [&str; 5] = ["Result", "Variant", RULES, "SetUp", "FEN"];

/// The usual spelling, if this is one of those tags in any case.
pub(super) fn standard_name(name: &str) -> Option<&'static str> {
    let mut standard = ROSTER.iter().map(|&(name, _)| name).chain(DERIVED);
    standard.find(|known| known.eq_ignore_ascii_case(name))
}

/// The standard tags do not count, since the writer adds them.
pub fn are_too_many<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> bool {
    names.len() > MOST_TAGS
        && names.filter(|name| standard_name(name).is_none()).count() > MOST_TAGS
}

/// Whether it may stand in a tag's name.
pub fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_+#=:-".contains(c)
}

/// As in `[White "Réti"]`, on one line whatever the value holds.
pub fn written(name: &str, value: &str) -> String {
    let value = value.replace('\\', r"\\").replace('"', r#"\""#);
    format!("[{name} \"{}\"]", value.replace(char::is_control, " "))
}

/// The name in `[Name "`, and the text after that.
pub(super) fn split_opening(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('[')?.trim_start_matches(is_space);
    let (name, rest) = inside.split_at(inside.find(|c| !is_name_character(c))?);
    let value = rest.trim_start_matches(is_space).strip_prefix(QUOTES)?;
    (!name.is_empty()).then_some((name, value))
}

/// The next character of a value, or `None` for the `"]` that closes it, and the text after that.
/// There is neither at the end of the line.
pub(super) fn split_character(text: &str) -> Option<(Option<char>, &str)> {
    let first = text.chars().next().filter(|&c| c != '\n')?;
    let rest = &text[first.len_utf8()..];
    // Few writers escape a quotation mark, so only one before the bracket ends the value. A curly
    // one is never escaped, so it must end the line as well.
    let after_bracket = rest.trim_start_matches(is_space).strip_prefix(']');
    let ends_line = |rest: &str| rest.chars().find(|&c| !is_space(c)).is_none_or(|c| c == '\n');
    Some(match after_bracket {
        Some(rest) if first == '"' || QUOTES.contains(&first) && ends_line(rest) => (None, rest),
        _ if first == '\\' && rest.starts_with(['"', '\\']) && !rest.starts_with("\"]\n") => {
            (rest.chars().next(), &rest[1..])
        }
        _ => (Some(first), rest),
    })
}

fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}
