//! The `KEY=VALUE` words that follow a flag, in cutechess-cli's manner.

use std::fmt::Display;
use std::ops::RangeBounds;
use std::str::FromStr;

use clap::error::ErrorKind;
use tabiya_rules::notation::names::quoted;

/// Wrong usage, which exits with status 2.
pub(crate) fn usage(message: impl Display) -> clap::Error {
    clap::Error::raw(ErrorKind::InvalidValue, format!("{message}\n"))
}

/// The words not yet taken. Of two with the same key, the later one counts.
pub(super) struct Words {
    flag: &'static str,
    /// What was taken off the front of each key.
    prefix: &'static str,
    pairs: Vec<(String, String)>,
}

impl Words {
    pub(super) fn new<'a>(flag: &'static str, words: impl IntoIterator<Item = &'a String>) -> Self {
        let pairs = words.into_iter().map(|word| word.split_once('=').unwrap_or((word, "")));
        let pairs = pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Self { flag, prefix: "", pairs }
    }

    /// Takes the words whose keys start with `prefix`, less that prefix.
    pub(super) fn section(&mut self, prefix: &'static str) -> Self {
        let pairs = self.pairs.extract_if(.., |(key, _)| key.starts_with(prefix));
        let pairs = pairs.map(|(key, value)| (key[prefix.len()..].to_owned(), value)).collect();
        Self { flag: self.flag, prefix, pairs }
    }

    pub(super) fn into_pairs(self) -> Vec<(String, String)> {
        self.pairs
    }

    /// Takes every word with one of these keys, in order.
    pub(super) fn all(&mut self, keys: &[&str]) -> Vec<(String, String)> {
        self.pairs.extract_if(.., |(key, _)| keys.contains(&key.as_str())).collect()
    }

    pub(super) fn text(&mut self, key: &str) -> Option<String> {
        self.all(&[key]).pop().map(|(_, value)| value)
    }

    /// `expected` says what `read` accepts.
    pub(super) fn value<T>(
        &mut self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, clap::Error> {
        let value = self.text(key);
        value.map(|text| read(&text).ok_or_else(|| self.refusal(key, &text, expected))).transpose()
    }

    pub(super) fn number<T: FromStr + PartialOrd>(
        &mut self,
        key: &str,
        expected: &str,
        range: impl RangeBounds<T>,
    ) -> Result<Option<T>, clap::Error> {
        self.value(key, expected, |text| text.parse().ok().filter(|number| range.contains(number)))
    }

    pub(super) fn count<T: FromStr + PartialOrd + From<u8>>(
        &mut self,
        key: &str,
    ) -> Result<Option<T>, clap::Error> {
        self.number(key, "a whole number from 1", T::from(1)..)
    }

    /// What the key's value stands for, if it is one of these.
    pub(super) fn choice<T: Copy>(
        &mut self,
        key: &str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, clap::Error> {
        let expected = choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(" or ");
        self.value(key, &expected, |text| Some(choices.iter().find(|it| it.0 == text)?.1))
    }

    /// A key that stands alone, or is set to `true` or `false`.
    pub(super) fn optional_switch(&mut self, key: &str) -> Result<Option<bool>, clap::Error> {
        let read = |text: &str| if text.is_empty() { Some(true) } else { text.parse().ok() };
        self.value(key, "true or false", read)
    }

    pub(super) fn switch(&mut self, key: &str) -> Result<bool, clap::Error> {
        Ok(self.optional_switch(key)?.unwrap_or(false))
    }

    pub(super) fn refusal(&self, key: &str, value: &str, expected: &str) -> clap::Error {
        self.error(format!("{}{key} must be {expected}, not {}", self.prefix, quoted(value)))
    }

    pub(super) fn missing(&self, key: &str) -> clap::Error {
        self.error(format!("{key}= is missing"))
    }

    pub(super) fn error(&self, message: impl Display) -> clap::Error {
        usage(format!("{}: {message}", self.flag))
    }

    /// Refuses whatever nobody took.
    pub(super) fn finish(&self) -> Result<(), clap::Error> {
        self.pairs.first().map_or(Ok(()), |(key, _)| {
            let key = quoted(&format!("{}{key}", self.prefix));
            Err(self.error(format!("the key {key} is unknown, or has no use here")))
        })
    }
}
