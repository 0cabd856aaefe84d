//! An analysis or a file's reviews, written out in each format.

mod html;
mod pgn;
mod text;

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::picture::poster;
use super::{Analysis, Review};
use crate::notation::pgn::Record;

/// It changes only when a field is removed or changes its meaning.
const JSON_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum AnalysisFormat {
    Text,
    Json,
    Svg,
    Html,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ReviewFormat {
    Text,
    Pgn,
    Json,
    Html,
}

/// Lists the `top` drops, though JSON always has them all. Only text can be coloured.
pub(crate) fn write_analysis(
    out: &mut dyn Write,
    analysis: &Analysis,
    format: AnalysisFormat,
    top: usize,
    is_coloured: bool,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a> {
        version: u32,
        #[serde(flatten)]
        analysis: &'a Analysis,
    }
    match format {
        AnalysisFormat::Text => text::write_analysis(out, analysis, top, is_coloured),
        AnalysisFormat::Svg => out.write_all(poster::draw(analysis, top).as_bytes()),
        AnalysisFormat::Html => html::write_analysis(out, analysis, top),
        AnalysisFormat::Json => {
            serde_json::to_writer(&mut *out, &Versioned { version: JSON_VERSION, analysis })?;
            writeln!(out)
        }
    }
}

/// A game that could not be reviewed.
#[derive(Debug, Serialize)]
pub(crate) struct Problem {
    pub line: Option<usize>,
    pub code: &'static str,
    /// It names the game, the line and the code too.
    pub message: String,
}

/// Writes each game as it comes, so that nothing piles up in memory.
pub(crate) struct ReviewWriter<'a> {
    out: &'a mut dyn Write,
    format: ReviewFormat,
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
    },
    Failed {
        game: usize,
        error: &'a Problem,
    },
}

impl<'a> ReviewWriter<'a> {
    pub(crate) fn begin(out: &'a mut dyn Write, format: ReviewFormat) -> io::Result<Self> {
        match format {
            ReviewFormat::Json => write!(out, "{{\"version\":{JSON_VERSION},\"games\":[")?,
            ReviewFormat::Html => html::begin(out, "Review of the drops")?,
            ReviewFormat::Text | ReviewFormat::Pgn => {}
        }
        Ok(Self { out, format, games: 0 })
    }

    pub(crate) fn game(&mut self, record: &Record, review: &Review) -> io::Result<()> {
        self.games += 1;
        match self.format {
            ReviewFormat::Text => text::write_review(self.out, self.games, record, review),
            ReviewFormat::Pgn => write!(self.out, "{}", pgn::annotated(record, review)),
            ReviewFormat::Html => html::write_review(self.out, self.games, record, review),
            ReviewFormat::Json => self.json(&JsonGame::Reviewed {
                game: self.games,
                tags: record.tags.iter().map(|(name, value)| (&**name, &**value)).collect(),
                result: result(record),
                review,
            }),
        }?;
        self.out.flush()
    }

    pub(crate) fn problem(&mut self, problem: &Problem) -> io::Result<()> {
        self.games += 1;
        let note = format!("Not reviewed: {}", problem.message);
        match self.format {
            ReviewFormat::Text => writeln!(self.out, "{note}\n"),
            // Readers of PGN pass over a line that starts like this.
            ReviewFormat::Pgn => writeln!(self.out, "% {note}\n"),
            ReviewFormat::Html => html::write_problem(self.out, &note),
            ReviewFormat::Json => self.json(&JsonGame::Failed { game: self.games, error: problem }),
        }
    }

    pub(crate) fn end(self) -> io::Result<()> {
        match self.format {
            ReviewFormat::Json => writeln!(self.out, "\n]}}"),
            ReviewFormat::Html => html::end(self.out),
            ReviewFormat::Text | ReviewFormat::Pgn => Ok(()),
        }
    }

    fn json(&mut self, game: &JsonGame) -> io::Result<()> {
        writeln!(self.out, "{}", if self.games > 1 { "," } else { "" })?;
        Ok(serde_json::to_writer(&mut *self.out, game)?)
    }
}

fn result(record: &Record) -> &'static str {
    record.result.map_or("*", shakmaty::KnownOutcome::as_str)
}

/// As in `Game 2: Réti - Lasker, 1-0 (equinox)`.
fn game_title(number: usize, record: &Record) -> String {
    let [white, black] = ["White", "Black"].map(|side| {
        let name = record.tag(side).filter(|name| !matches!(name.trim(), "" | "?"));
        crate::notation::names::excerpt(name.unwrap_or(side))
    });
    let result = record.result.map(|result| format!(", {result}")).unwrap_or_default();
    format!("Game {number}: {white} - {black}{result} ({})", record.game.variant())
}
