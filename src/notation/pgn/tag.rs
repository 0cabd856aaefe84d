//! The names of tags, and how a tag is written.

use super::MOST_TAGS;

/// The tags that every game has, in their fixed order, with their values when unknown.
pub(super) const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];
/// The tags that follow from the game itself.
pub(super) const DERIVED: [&str; 4] = ["Result", "Variant", "SetUp", "FEN"];

/// The usual spelling, if this is one of those tags in any case.
pub(super) fn standard_name(name: &str) -> Option<&'static str> {
    let mut standard = ROSTER.iter().map(|&(name, _)| name).chain(DERIVED);
    standard.find(|known| known.eq_ignore_ascii_case(name))
}

/// The standard tags do not count, since the writer adds them.
pub(crate) fn are_too_many<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> bool {
    names.len() > MOST_TAGS
        && names.filter(|name| standard_name(name).is_none()).count() > MOST_TAGS
}

pub(crate) fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_+#=:-".contains(c)
}

/// As in `[White "Réti"]`, on one line whatever the value holds.
pub(crate) fn written(name: &str, value: &str) -> String {
    let value = value.replace('\\', r"\\").replace('"', r#"\""#);
    format!("[{name} \"{}\"]", value.replace(char::is_control, " "))
}
