//! Bytes as text: UTF-8, UTF-16 with a byte order mark, or Windows-1252. Also its punctuation.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Streams the source as UTF-8 in which every line ends with `\n`.
pub fn reader<R: Read>(source: R) -> Text<R> {
    let source = BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source));
    Text { source, undecoded: Vec::new(), decoded: Cursor::default() }
}

/// All that [`reader`] gives for these bytes.
pub fn decode(bytes: &[u8]) -> String {
    io::read_to_string(reader(bytes)).expect("the reader gives UTF-8, and a slice cannot fail")
}

/// What [`reader`] gives.
pub struct Text<R> {
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// The end of a block, if the next one may complete it: part of a character, or a `\r`.
    undecoded: Vec<u8>,
    decoded: Cursor<String>,
}

impl<R: Read> Text<R> {
    /// Some more of the text. It is empty only at the end.
    pub(super) fn next_block(&mut self) -> io::Result<String> {
        loop {
            let block = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                block => block?,
            };
            let length = block.len();
            self.undecoded.extend(block);
            self.source.consume(length);
            let held = if length == 0 { 0 } else { unfinished(&self.undecoded) };
            let text = text(self.undecoded.drain(..self.undecoded.len() - held).as_slice());
            if length == 0 || !text.is_empty() {
                return Ok(text);
            }
        }
    }
}

impl<R: Read> BufRead for Text<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.decoded.fill_buf()?.is_empty() {
            self.decoded = Cursor::new(self.next_block()?);
        }
        self.decoded.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.decoded.consume(length);
    }
}

impl<R: Read> Read for Text<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.decoded.read(out)
    }
}

fn unfinished(block: &[u8]) -> usize {
    match block.utf8_chunks().last() {
        _ if block.ends_with(b"\r") => 1,
        last => last.map_or(0, |chunk| chunk.invalid().len()),
    }
}

/// Files are often joined, so one may hold both encodings, and byte order marks anywhere.
fn text(bytes: &[u8]) -> String {
    let pieces = bytes.utf8_chunks().flat_map(|chunk| {
        [chunk.valid().into(), WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0]
    });
    pieces.collect::<String>().replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "")
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text_wherever_a_block_ends() {
        let clean = "Réti “é”\n\nend\n";
        let marked = format!("\u{feff}{clean}");
        let files: [Vec<u8>; 7] = [
            marked.clone().into(),
            clean.replace("end", "\u{feff}end").into(),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            WINDOWS_1252.encode(clean).0.into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for file in files {
            for (start, rest) in (0..file.len()).map(|cut| file.split_at(cut)) {
                assert_eq!(io::read_to_string(reader(start.chain(rest))).unwrap(), clean);
            }
        }
    }

    #[test]
    fn the_encoding_may_show_late_or_change() {
        let ascii = "x".repeat(100_000);
        let file = [ascii.as_bytes(), b"\xe9 ", "é".as_bytes()].concat();
        assert_eq!(decode(&file), format!("{ascii}é é"));
    }
}
