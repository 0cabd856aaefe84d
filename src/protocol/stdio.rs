//! Lines from the client, whatever their length or encoding, and lines to it.

use std::fmt::Display;
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::process;
use std::sync::{Arc, Mutex, PoisonError};

use tabiya_rules::notation::text;

pub const MAX_LINE_BYTES: usize = 1 << 20;

/// One line, trimmed.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// Without its line break.
    pub text: String,
    /// The line was over 1 MB, and `text` is only its start.
    pub is_cut: bool,
}

/// Ends when the input does, or fails.
pub fn lines(mut reader: impl BufRead) -> impl Iterator<Item = Line> {
    std::iter::from_fn(move || read_lines(&mut reader)).flatten()
}

/// The lines up to the next line feed. The text is decoded only then, as a client waits for its answer.
fn read_lines(reader: &mut impl BufRead) -> Option<Vec<Line>> {
    let mut bytes = Vec::new();
    let longest = (MAX_LINE_BYTES + "\r\n".len()) as u64;
    reader.take(longest).read_until(b'\n', &mut bytes).ok().filter(|&read| read > 0)?;
    if bytes.len() as u64 == longest && bytes.pop_if(|last| *last == b'\n').is_none() {
        reader.skip_until(b'\n').ok()?;
    }
    let ending = bytes.iter().rev().take(2).take_while(|byte| b"\r\n".contains(byte)).count();
    let is_cut = bytes.len() - ending > MAX_LINE_BYTES;
    let text = text::decode(&bytes);
    log::trace!("> {}", text.trim_end());
    let line = |text: &str| Line { text: text.trim().to_owned(), is_cut };
    Some(text.lines().take(if is_cut { 1 } else { usize::MAX }).map(line).collect())
}

/// Where the lines to the client go. Clones share it.
#[derive(Clone)]
pub struct Output(pub Arc<Mutex<dyn Write + Send>>);

impl Output {
    /// That of a program which a client has started.
    pub fn stdout() -> Self {
        Self(Arc::new(Mutex::new(io::stdout())))
    }

    /// Writes whole lines, from any thread. If the client has gone, so does the process.
    pub(crate) fn send(&self, lines: impl Display) {
        let text = format!("{lines}\n");
        log::trace!("< {}", text.trim_end());
        let mut sink = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match sink.write_all(text.as_bytes()).and_then(|()| sink.flush()) {
            Ok(()) => {}
            Err(error) if error.kind() == ErrorKind::BrokenPipe => process::exit(0),
            Err(error) => {
                log::error!("cannot write to stdout: {error}");
                process::exit(1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_over_the_limit_are_cut_and_the_next_one_is_whole() {
        for (excess, ending) in
            [(0, "\n"), (0, "\r\n"), (1, "\n"), (1, "\r\n"), (2, "\n"), (5000, "\n")]
        {
            let input = format!("{}{ending}next", "x".repeat(MAX_LINE_BYTES + excess));
            let lines: Vec<Line> = lines(input.as_bytes()).collect();
            assert_eq!(lines[0].is_cut, excess > 0);
            assert_eq!(lines[1..], [Line { text: "next".into(), is_cut: false }]);
        }
    }

    #[test]
    fn latin_1_is_text_and_a_carriage_return_ends_a_line() {
        assert!(lines(&b"Jos\xe9\r\nuci\rd\r"[..]).map(|line| line.text).eq(["José", "uci", "d"]));
    }
}
