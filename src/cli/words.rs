//! The `KEY=VALUE` words that follow a flag, in cutechess-cli's manner.

use std::fmt::Display;
use std::ops::RangeBounds;
use std::str::FromStr;

use anyhow::Result;
use tabiya_rules::notation::names::quoted;

use crate::args::usage;

/// The words not yet taken. Of two with the same key, the later one counts.
pub struct Words {
    flag: &'static str,
    /// What was taken off the front of each key.
    prefix: &'static str,
    pairs: Vec<(String, String)>,
}

impl Words {
    /// Reads a flag's words, all of them, if the flag was given.
    pub fn read<T>(
        flag: &'static str,
        given: &[String],
        read: fn(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut words = Self::new(flag, given);
        let value = (!given.is_empty()).then(|| read(&mut words)).transpose()?;
        words.finish().map(|()| value)
    }

    pub fn new<'a>(flag: &'static str, words: impl IntoIterator<Item = &'a String>) -> Self {
        let pairs = words.into_iter().map(|word| word.split_once('=').unwrap_or((word, "")));
        let pairs = pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Self { flag, prefix: "", pairs }
    }

    /// Takes the words whose keys start with `prefix`, less that prefix.
    pub fn section(&mut self, prefix: &'static str) -> Self {
        let pairs = self.pairs.extract_if(.., |(key, _)| key.starts_with(prefix));
        let pairs = pairs.map(|(key, value)| (key[prefix.len()..].to_owned(), value)).collect();
        Self { flag: self.flag, prefix, pairs }
    }

    pub fn into_pairs(self) -> Vec<(String, String)> {
        self.pairs
    }

    /// Takes every word with one of these keys, in order.
    pub fn all(&mut self, keys: &[&str]) -> Vec<(String, String)> {
        self.pairs.extract_if(.., |(key, _)| keys.contains(&key.as_str())).collect()
    }

    pub fn text(&mut self, key: &str) -> Option<String> {
        self.all(&[key]).pop().map(|(_, value)| value)
    }

    /// `expected` says what `read` accepts.
    pub fn value<T>(
        &mut self,
        key: &str,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let value = self.text(key);
        value.map(|text| read(&text).ok_or_else(|| self.refusal(key, &text, expected))).transpose()
    }

    pub fn number<T: FromStr + PartialOrd>(
        &mut self,
        key: &str,
        expected: &str,
        range: impl RangeBounds<T>,
    ) -> Result<Option<T>> {
        self.value(key, expected, |text| text.parse().ok().filter(|number| range.contains(number)))
    }

    pub fn count<T: FromStr + PartialOrd + From<u8>>(&mut self, key: &str) -> Result<Option<T>> {
        self.number(key, "a whole number from 1", T::from(1)..)
    }

    /// What the key's value stands for, if it is one of these.
    pub fn choice<T: Copy>(&mut self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let expected = choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(" or ");
        self.value(key, &expected, |text| Some(choices.iter().find(|it| it.0 == text)?.1))
    }

    /// A key that stands alone, or is set to `true` or `false`.
    pub fn optional_switch(&mut self, key: &str) -> Result<Option<bool>> {
        let read = |text: &str| if text.is_empty() { Some(true) } else { text.parse().ok() };
        self.value(key, "true or false", read)
    }

    pub fn switch(&mut self, key: &str) -> Result<bool> {
        Ok(self.optional_switch(key)?.unwrap_or(false))
    }

    pub fn refusal(&self, key: &str, value: &str, expected: &str) -> anyhow::Error {
        self.error(format!("{}{key} must be {expected}, not {}", self.prefix, quoted(value)))
    }

    pub fn missing(&self, key: &str) -> anyhow::Error {
        self.error(format!("{key}= is missing"))
    }

    pub fn error(&self, message: impl Display) -> anyhow::Error {
        usage(format!("{}: {message}", self.flag))
    }

    /// Refuses whatever nobody took.
    pub fn finish(&self) -> Result<()> {
        self.pairs.first().map_or(Ok(()), |(key, _)| {
            let key = quoted(&format!("{}{key}", self.prefix));
            Err(self.error(format!("the key {key} is unknown, or has no use here")))
        })
    }
}
