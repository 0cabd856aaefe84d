//! Flags that mean the same in every subcommand.

use std::fmt::Display;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::error::ErrorKind;
use clap::{Args, value_parser};
use tabiya_analysis::{AnalystPool, Effort};
use tabiya_engine::{Control, Limits, Options};
use tabiya_files::LoadedRules;
use tabiya_rules::notation::pgn::{self, Fault};
use tabiya_rules::{Game, RuleSet};

/// Wrong usage, which exits with status 2.
pub fn usage(message: impl Display) -> anyhow::Error {
    clap::Error::raw(ErrorKind::InvalidValue, format!("{message}\n")).into()
}

/// How long each search runs.
#[derive(Args, Clone, Debug)]
pub struct LimitArgs {
    /// Milliseconds for each search
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..))]
    pub movetime: Option<u64>,
    /// Nodes for each search
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,
    /// Plies for each search
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub depth: Option<u32>,
}

/// How the engine is set up.
#[derive(Args, Clone, Debug)]
pub struct EngineArgs {
    /// Search threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    pub threads: u16,
    /// Size of the hash table in MB
    #[arg(long, value_name = "MB", default_value_t = 16, value_parser = value_parser!(u32).range(1..))]
    pub hash: u32,
}

impl LimitArgs {
    /// The limits given, or else the usual ones.
    pub fn or(&self, usual: Limits) -> Limits {
        let movetime = self.movetime.map(Duration::from_millis);
        let given = Limits { movetime, nodes: self.nodes, depth: self.depth, ..Limits::default() };
        if given.is_bounded() { given } else { usual }
    }
}

impl EngineArgs {
    /// With the networks that were learned for these games.
    pub fn options<'a>(&self, games: impl IntoIterator<Item = &'a LoadedRules>) -> Options {
        let networks = games.into_iter().map(|game| &game.networks).collect();
        let (threads, hash_mb) = (self.threads.into(), self.hash as usize);
        Options { threads, hash_mb, networks, ..Options::default() }
    }
}

#[derive(Args)]
pub struct PositionArgs {
    /// The position, with the hands in brackets [default: the variant's start]
    #[arg(long)]
    fen: Option<String>,
    /// Drops and moves to make first: a bare score, or one game of PGN
    #[arg(long, value_name = "SCORE")]
    moves: Option<String>,
}

impl PositionArgs {
    pub fn is_given(&self) -> bool {
        self.fen.is_some() || self.moves.is_some()
    }

    pub fn game(&self, variant: Option<RuleSet>) -> Result<Game> {
        let ask = |cause: &str| usage(format!("{cause}: give --variant"));
        let moves = self.moves.as_deref().unwrap_or_default();
        match pgn::read_one(self.fen.as_deref(), moves, variant) {
            Ok(Some(record)) => Ok(record.game),
            Ok(None) => Ok(Game::new(variant.ok_or_else(|| ask("there is no position"))?)),
            Err(fault @ Fault::MissingVariant(_)) => Err(ask(&fault.to_string())),
            Err(fault) => bail!("{fault} ({})", fault.code()),
        }
    }
}

#[derive(Args)]
pub struct SearchArgs {
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
}

impl SearchArgs {
    /// The limits given, or else so many nodes.
    pub fn effort(&self, nodes: u64) -> Effort {
        Effort::new(self.limits.or(Limits::nodes(nodes)))
    }

    pub fn pool(&self, game: Option<&LoadedRules>) -> Result<AnalystPool> {
        let (options, effort) = (self.engine.options(game), self.effort(Effort::NODES));
        Ok(AnalystPool::new(&options, effort, &Control::new())?)
    }
}
