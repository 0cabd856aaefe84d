//! The reviews of a file's games, written one by one.

use std::collections::BTreeMap;
use std::io::{self, Write};

use maud::html;
use serde::Serialize;
use tabiya_analysis::Review;
use tabiya_rules::notation::pgn::Record;

use super::document::{PAGE_END, page_start};
use super::{JSON_VERSION, pgn, review};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Pgn,
    Json,
    Html,
}

/// Why a game, or the rest of one, could not be reviewed.
#[derive(Debug, Serialize)]
pub struct Problem {
    pub line: Option<usize>,
    pub code: &'static str,
    /// It names the game, the line and the code too.
    pub message: String,
}

/// Writes each game as it comes, so that nothing piles up in memory.
pub struct ReviewWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    games: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum JsonGame<'a> {
    Reviewed {
        game: usize,
        tags: BTreeMap<&'a str, &'a str>,
        result: &'static str,
        #[serde(flatten)]
        review: &'a Review,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<&'a Problem>,
    },
    Failed {
        game: usize,
        error: &'a Problem,
    },
}

impl<'a> ReviewWriter<'a> {
    pub fn begin(out: &'a mut dyn Write, format: Format) -> io::Result<Self> {
        match format {
            Format::Json => write!(out, "{{\"version\":{JSON_VERSION},\"games\":[")?,
            Format::Html => write!(out, "{}", page_start("Review"))?,
            Format::Text | Format::Pgn => {}
        }
        Ok(Self { out, format, games: 0 })
    }

    pub fn game(
        &mut self,
        record: &Record,
        review: &Review,
        rest: Option<&Problem>,
    ) -> io::Result<()> {
        self.games += 1;
        let document = || review::document(self.games, record, review);
        match self.format {
            Format::Text => write!(self.out, "{}", document().text),
            Format::Pgn => write!(self.out, "{}", pgn::annotated(record, review)),
            Format::Html => write!(self.out, "{}", document().html.0),
            Format::Json => self.json(&JsonGame::Reviewed {
                game: self.games,
                tags: record.tags.iter().map(|(name, value)| (&**name, &**value)).collect(),
                result: record.result.map_or("*", shakmaty::KnownOutcome::as_str),
                review,
                error: rest,
            }),
        }?;
        rest.map_or(Ok(()), |problem| self.note(problem))?;
        self.out.flush()
    }

    pub fn problem(&mut self, problem: &Problem) -> io::Result<()> {
        self.games += 1;
        if self.format == Format::Json {
            self.json(&JsonGame::Failed { game: self.games, error: problem })?;
        }
        self.note(problem)
    }

    fn note(&mut self, problem: &Problem) -> io::Result<()> {
        let note = format!("Not reviewed: {}", problem.message);
        match self.format {
            Format::Text => writeln!(self.out, "\n{note}"),
            // Readers of PGN pass over a line that starts like this.
            Format::Pgn => {
                writeln!(self.out, "{}\n", textwrap::indent(&textwrap::fill(&note, 77), "% "))
            }
            Format::Html => write!(self.out, "{}", html! { p.problem { (note) } }.0),
            Format::Json => Ok(()),
        }
    }

    pub fn end(self) -> io::Result<()> {
        match self.format {
            Format::Json => writeln!(self.out, "\n]}}"),
            Format::Html => write!(self.out, "{PAGE_END}"),
            Format::Text | Format::Pgn => Ok(()),
        }
    }

    fn json(&mut self, game: &JsonGame) -> io::Result<()> {
        writeln!(self.out, "{}", if self.games > 1 { "," } else { "" })?;
        Ok(serde_json::to_writer(&mut *self.out, game)?)
    }
}
