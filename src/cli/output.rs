//! Where a result goes, and in which format.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use serde::Serialize;
use tabiya_files::{Content, Draft, Output, Policy, SIGNATURE};
use tabiya_report as report;
use tabiya_report::Document;

#[derive(Args)]
pub struct OutputArgs<F: ValueEnum + Copy + Send + Sync + 'static> {
    /// [default: what the ending of --out says, or else text]
    #[arg(long, value_enum)]
    format: Option<F>,
    /// Write to this file, not to stdout
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

/// A report on its way to stdout or to a file.
pub struct Report<F> {
    pub draft: Draft,
    pub format: F,
}

impl<F: ValueEnum + Copy + Send + Sync + 'static> OutputArgs<F> {
    /// It comes before the work, so that a bad path wastes no search. What is written in PGN is
    /// games, and no report.
    pub fn open(&self, policy: &mut Policy) -> Result<Report<F>> {
        self.open_with_data("pgn", policy)
    }

    /// What is written in the format `data` is no report, and so replaces none.
    pub fn open_with_data(&self, data: &str, policy: &mut Policy) -> Result<Report<F>> {
        let ending = self.out.as_deref().and_then(Path::extension).unwrap_or_default();
        let ending = ending.to_string_lossy().to_lowercase();
        let named = || F::from_str(if ending == "htm" { "html" } else { &ending }, true).ok();
        let format = match self.format.or_else(named) {
            None if ending == "pgn" => {
                bail!("--out takes the report, which is no PGN: end it in .txt, .json or .html")
            }
            // Every list of formats starts with text.
            format => format.unwrap_or(F::value_variants()[0]),
        };
        let content = if is_called(&format, data) { Content::Data } else { Content::Report };
        Ok(Report {
            draft: Draft::new(claim(policy, "--out", self.out.as_ref(), content)?)?,
            format,
        })
    }
}

fn is_called(format: &impl ValueEnum, name: &str) -> bool {
    format.to_possible_value().is_some_and(|it| it.get_name() == name)
}

/// Claims the file of a flag, if it was given.
pub fn claim(
    policy: &mut Policy,
    flag: &'static str,
    path: Option<&PathBuf>,
    content: Content,
) -> Result<Option<Output>> {
    Ok(path.map(|path| policy.claim(flag, path, content)).transpose()?)
}

impl<F: ValueEnum> Report<F> {
    pub fn on_stdout(format: F) -> Result<Self> {
        Ok(Self { draft: Draft::new(None)?, format })
    }

    /// Adds the rest. Text in a file is signed, so that the next report may replace it.
    pub fn finish(self, rest: &str) -> Result<()> {
        let is_signed = self.draft.is_report() && is_called(&self.format, "text");
        Ok(self.draft.finish([rest, if is_signed { SIGNATURE } else { "" }].concat())?)
    }
}

impl Report<Plain> {
    pub fn write(self, title: &str, data: &impl Serialize, document: Document) -> Result<()> {
        let text = match self.format {
            Plain::Text => document.text,
            Plain::Json => report::json(data)?,
            Plain::Html => document.page(title),
        };
        self.finish(&text)
    }
}

/// The formats that every report has.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Plain {
    Text,
    Json,
    Html,
}

/// The formats of a report that is made of games.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Pgn,
    Json,
    Html,
}

impl From<Format> for report::Format {
    fn from(format: Format) -> Self {
        [Self::Text, Self::Pgn, Self::Json, Self::Html][format as usize]
    }
}
