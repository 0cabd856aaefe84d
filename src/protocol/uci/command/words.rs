//! A line, word by word.

/// The first word, and what follows it.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The text before a keyword, and after it if it is there.
pub(super) fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, Option<&'a str>) {
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        if word == keyword {
            return (text[..text.len() - rest.len()].trim_end(), Some(after));
        }
        rest = after;
    }
    (text, None)
}
