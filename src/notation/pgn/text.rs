//! The characters of a file in whichever encoding it was saved.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use super::LONGEST_GAME;

/// Archives, pictures and databases have a NUL this near their start.
const SIGNATURE_LENGTH: usize = 16;
/// What Windows puts at 0x80 to 0x9F, where Latin-1 has only control codes.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

#[derive(Clone, Copy)]
enum Encoding {
    /// A byte that is not part of a UTF-8 sequence is Latin-1, so joined files can mix the two.
    Utf8OrLatin1,
    Utf16(fn([u8; 2]) -> u16),
}

/// A stream of characters with look-ahead, in which every kind of line break is `\n`.
pub(super) struct Text<R> {
    source: BufReader<R>,
    encoding: Option<Encoding>,
    bytes: VecDeque<u8>,
    chars: VecDeque<char>,
    follows_carriage_return: bool,
    /// How many characters there have been, and how many of the last ones were NUL.
    decoded: usize,
    zeros: usize,
    has_ended: bool,
    /// What ended the stream early.
    pub failure: Option<io::Error>,
    /// The line of the next character, from 1.
    pub line: usize,
}

impl<R: Read> Text<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            source: BufReader::new(source),
            encoding: None,
            bytes: VecDeque::new(),
            chars: VecDeque::new(),
            follows_carriage_return: false,
            decoded: 0,
            zeros: 0,
            has_ended: false,
            failure: None,
            line: 1,
        }
    }

    /// The character that follows the next `skipped` ones.
    pub(super) fn peek(&mut self, skipped: usize) -> Option<char> {
        while self.chars.len() <= skipped {
            let c = self.decode()?;
            self.decoded += 1;
            self.zeros = if c == '\0' { self.zeros + 1 } else { 0 };
            match c {
                '\0' if self.decoded <= SIGNATURE_LENGTH || self.zeros > LONGEST_GAME => {
                    self.fail(io::Error::other("this is not a text file"));
                }
                // Padding, or the trace of a crash.
                '\0' => self.chars.push_back(' '),
                '\n' if self.follows_carriage_return => self.follows_carriage_return = false,
                c => {
                    self.follows_carriage_return = c == '\r';
                    self.chars.push_back(if c == '\r' { '\n' } else { c });
                }
            }
        }
        Some(self.chars[skipped])
    }

    pub(super) fn next(&mut self) -> Option<char> {
        self.next_if(|_| true)
    }

    pub(super) fn next_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        let c = self.peek(0).filter(|&c| is_wanted(c))?;
        self.line += usize::from(c == '\n');
        self.chars.pop_front()
    }

    fn decode(&mut self) -> Option<char> {
        let encoding = self.encoding.unwrap_or_else(|| self.detect_encoding());
        self.encoding = Some(encoding);
        match encoding {
            Encoding::Utf8OrLatin1 => self.decode_utf8(),
            Encoding::Utf16(unit) => self.decode_utf16(unit),
        }
    }

    /// Without a byte order mark, UTF-16 shows in the zero half of the first character.
    fn detect_encoding(&mut self) -> Encoding {
        match self.upcoming(2) {
            [0xFF, 0xFE] | [1..=0x7F, 0] => Encoding::Utf16(u16::from_le_bytes),
            [0xFE, 0xFF] | [0, 1..=0x7F] => Encoding::Utf16(u16::from_be_bytes),
            _ => Encoding::Utf8OrLatin1,
        }
    }

    fn decode_utf8(&mut self) -> Option<char> {
        let first = *self.upcoming(1).first()?;
        let sequence = self.upcoming(first.leading_ones().max(1) as usize);
        let valid = str::from_utf8(sequence).ok().and_then(|text| text.chars().next());
        self.bytes.drain(..valid.map_or(1, char::len_utf8));
        let windows = || WINDOWS_1252.chars().nth(usize::from(first - 0x80));
        Some(valid.or_else(windows).unwrap_or(char::from(first)))
    }

    fn decode_utf16(&mut self, unit: fn([u8; 2]) -> u16) -> Option<char> {
        let units = self.upcoming(4).as_chunks().0.iter().copied().map(unit);
        let c = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
        self.bytes.drain(..2 * c.len_utf16());
        Some(c)
    }

    /// The next bytes: `count` of them, unless the stream ends first.
    fn upcoming(&mut self, count: usize) -> &[u8] {
        while self.bytes.len() < count && !self.has_ended {
            match self.source.fill_buf() {
                Ok(block) => {
                    let length = block.len();
                    self.bytes.extend(block);
                    self.source.consume(length);
                    self.has_ended = length == 0;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.fail(error),
            }
        }
        let available = self.bytes.make_contiguous();
        &available[..count.min(available.len())]
    }

    fn fail(&mut self, error: io::Error) {
        self.failure = Some(error);
        self.has_ended = true;
        self.bytes.clear();
    }
}
