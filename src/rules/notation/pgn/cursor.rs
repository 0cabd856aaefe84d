//! A place in a stream of text, with a view of what comes next.

use std::io::{self, Read};

use super::error::LONGEST_GAME;
use crate::notation::text::{self, Text};

/// How many bytes ahead can be seen. It bounds the work of every guess about a layout.
const LOOK_AHEAD: usize = 4096;
/// Archives, pictures and databases have a NUL this near their start.
const SIGNATURE_LENGTH: usize = 16;
/// Enough of an endless token for its game to be refused as too long.
pub(super) const LONGEST_TOKEN: usize = (LONGEST_GAME + 1) * char::MAX.len_utf8();

pub(super) struct Cursor<R> {
    text: Text<R>,
    buffer: String,
    at: usize,
    /// How many bytes there have been, and how many of the last ones were NUL.
    length: usize,
    zeros: usize,
    has_ended: bool,
    /// What ended the stream early.
    pub failure: Option<io::Error>,
    /// The line of the next character, from 1.
    pub line: usize,
}

impl<R: Read> Cursor<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            text: text::reader(source),
            buffer: String::new(),
            at: 0,
            length: 0,
            zeros: 0,
            has_ended: false,
            failure: None,
            line: 1,
        }
    }

    /// The text that comes next. It is empty only at the end.
    pub(super) fn ahead(&mut self) -> &str {
        while self.buffer.len() - self.at < LOOK_AHEAD && !self.has_ended {
            self.failure = self.read_block().err();
            self.has_ended |= self.failure.is_some();
        }
        let rest = &self.buffer[self.at..];
        &rest[..rest.floor_char_boundary(LOOK_AHEAD)]
    }

    /// Moves past so many bytes of what is [`ahead`](Self::ahead), and gives them.
    pub(super) fn take(&mut self, length: usize) -> &str {
        let taken = &self.buffer[self.at..][..length];
        self.at += length;
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }

    /// Puts other text in place of so many bytes of what is [`ahead`](Self::ahead).
    pub(super) fn replace(&mut self, length: usize, text: &str) {
        self.buffer.replace_range(self.at..self.at + length, text);
    }

    /// Moves up to the next such character however far it is, and gives what came before it.
    pub(super) fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> String {
        let mut taken = String::new();
        loop {
            let ahead = self.ahead();
            let length = ahead.find(&is_end).unwrap_or(ahead.len());
            match self.take(length) {
                "" => return taken,
                more if taken.len() < LONGEST_TOKEN => taken += more,
                _ => {}
            }
        }
    }

    fn read_block(&mut self) -> io::Result<()> {
        let block = self.text.next_block()?;
        self.has_ended = block.is_empty();
        let is_binary = block.find('\0').is_some_and(|at| self.length + at < SIGNATURE_LENGTH);
        self.length += block.len();
        self.zeros = if block.bytes().all(|byte| byte == 0) { self.zeros + block.len() } else { 0 };
        self.buffer.drain(..std::mem::take(&mut self.at));
        if is_binary || self.zeros > LONGEST_GAME {
            self.buffer.clear();
            return Err(io::Error::other(
                "this is not a text file, or is UTF-16 with no byte order mark",
            ));
        }
        // A later NUL is padding, or the trace of a crash.
        self.buffer += &block.replace('\0', " ");
        Ok(())
    }
}
