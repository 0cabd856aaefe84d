//! Bytes as text: UTF-8, UTF-16 with a byte order mark, or Windows-1252.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Streams the source as UTF-8 in which every line ends with `\n`.
pub(crate) fn reader(source: impl Read) -> impl BufRead {
    let mut unicode = DecodeReaderBytesBuilder::new();
    let source = BufReader::new(unicode.utf8_passthru(true).build(source));
    BufReader::new(Blocks { source, undecoded: Vec::new(), decoded: Cursor::default() })
}

/// All that [`reader`] gives for these bytes.
pub(crate) fn decode(bytes: &[u8]) -> String {
    io::read_to_string(reader(bytes)).expect("the reader gives UTF-8, and a slice cannot fail")
}

struct Blocks<R> {
    source: R,
    /// The end of a block, if the next one may complete it: part of a character, or a `\r`.
    undecoded: Vec<u8>,
    decoded: Cursor<String>,
}

impl<R: BufRead> Read for Blocks<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty() {
            let block = self.source.fill_buf()?;
            let length = block.len();
            self.undecoded.extend(block);
            self.source.consume(length);
            if self.undecoded.is_empty() {
                break;
            }
            let held = if length == 0 { 0 } else { unfinished(&self.undecoded) };
            let whole = self.undecoded.drain(..self.undecoded.len() - held);
            self.decoded = Cursor::new(text(whole.as_slice()));
        }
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
