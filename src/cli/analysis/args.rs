//! The flags that these subcommands share.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, ValueEnum};
use serde::Serialize;
use tabiya_analysis::{AnalystPool, Effort};
use tabiya_engine::{Control, Limits};
use tabiya_files::LoadedRules;
use tabiya_files::{Content, Draft, Policy, SIGNATURE};
use tabiya_referee::book;
use tabiya_report as report;
use tabiya_report::Document;
use tabiya_rules::notation::pgn::{self, Fault};
use tabiya_rules::{Game, RuleSet};

use crate::Fallible;
use crate::args::{EngineArgs, LimitArgs, chosen_format};

#[derive(Args)]
pub(super) struct PositionArgs {
    /// The position, with the hands in brackets [default: the variant's start]
    #[arg(long)]
    fen: Option<String>,
    /// Drops and moves to make first: a bare score, or one game of PGN
    #[arg(long, value_name = "SCORE")]
    moves: Option<String>,
}

impl PositionArgs {
    pub(super) fn is_given(&self) -> bool {
        self.fen.is_some() || self.moves.is_some()
    }

    pub(super) fn game(&self, variant: Option<RuleSet>) -> Fallible<Game> {
        let ask = |cause: &str| {
            clap::Error::raw(
                ErrorKind::MissingRequiredArgument,
                format!("{cause}: give --variant\n"),
            )
        };
        match pgn::read_one(self.fen.as_deref(), self.moves.as_deref().unwrap_or_default(), variant)
        {
            Ok(Some(record)) => Ok(record.game),
            Ok(None) => Ok(Game::new(variant.ok_or_else(|| ask("there is no position"))?)),
            Err(fault @ Fault::MissingVariant(_)) => Err(ask(&fault.to_string()).into()),
            Err(fault) => Err(format!("{fault} ({})", fault.code()).into()),
        }
    }
}

#[derive(Args)]
pub(super) struct SearchArgs {
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
}

impl SearchArgs {
    /// The limits given, or else so many nodes.
    pub(super) fn effort(&self, nodes: u64) -> Effort {
        let LimitArgs { movetime: None, nodes: None, depth: None } = self.limits else {
            return Effort::new(self.limits.or_movetime(0));
        };
        Effort::new(Limits::nodes(nodes))
    }

    pub(super) fn pool(&self, game: Option<&LoadedRules>) -> Fallible<AnalystPool> {
        Ok(AnalystPool::new(
            &self.engine.options(game),
            self.effort(Effort::NODES),
            &Control::new(),
        )?)
    }
}

#[derive(Args)]
pub(crate) struct OutputArgs<F: ValueEnum + Copy + Send + Sync + 'static> {
    /// [default: what the ending of --out says, or else text]
    #[arg(long, value_enum)]
    format: Option<F>,
    /// Write to this file, not to stdout
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl<F: ValueEnum + Copy + Send + Sync + 'static> OutputArgs<F> {
    /// Every list of formats starts with text.
    pub fn format(&self) -> F {
        chosen_format(self.format, self.out.as_deref()).unwrap_or(F::value_variants()[0])
    }

    pub fn is(&self, format: &str) -> bool {
        self.format().to_possible_value().is_some_and(|it| it.get_name() == format)
    }

    /// It comes before the work, so that a bad path wastes no search. What is written in PGN is
    /// games, and no report.
    pub fn open(&self, policy: &mut Policy) -> Fallible<Draft> {
        self.open_for(if self.is("pgn") { Content::Data } else { Content::Report }, policy)
    }

    pub fn open_for(&self, content: Content, policy: &mut Policy) -> Fallible<Draft> {
        let out = self.out.as_deref();
        let is_pgn = out.and_then(book::Format::of) == Some(book::Format::Pgn);
        if is_pgn && chosen_format(self.format, out).is_none() {
            return Err(
                "--out takes the report, which is no PGN: end it in .txt, .json or .html".into()
            );
        }
        Ok(Draft::new(out.map(|path| policy.claim("--out", path, content)).transpose()?)?)
    }

    /// Signs a text report, so that the next one may replace it.
    pub fn finish(&self, draft: Draft, report: &str) -> Fallible {
        let signature = if draft.is_report() && self.is("text") { SIGNATURE } else { "" };
        Ok(draft.finish([report, signature].concat())?)
    }
}

/// The formats that every report has.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Plain {
    Text,
    Json,
    Html,
}

impl Plain {
    pub(crate) fn spell(
        self,
        title: &str,
        data: &impl Serialize,
        document: Document,
    ) -> Fallible<String> {
        Ok(match self {
            Self::Text => document.text,
            Self::Json => report::json(data)?,
            Self::Html => document.page(title),
        })
    }
}

/// The formats of a report that is made of games.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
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
