//! Flags that mean the same in every subcommand.

use std::path::Path;
use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};

use tabiya_engine::{Limits, Options};
use tabiya_files::LoadedRules;
pub(super) use tabiya_files::rule_file::name_or_file as variant;

/// How long each search runs.
#[derive(Args, Clone, Debug)]
pub(super) struct LimitArgs {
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
pub(super) struct EngineArgs {
    /// Search threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    pub threads: u16,
    /// Size of the hash table in MB
    #[arg(long, value_name = "MB", default_value_t = 16, value_parser = value_parser!(u32).range(1..))]
    pub hash: u32,
}

impl LimitArgs {
    /// The limits given, or else the usual ones.
    pub(super) fn or(&self, usual: Limits) -> Limits {
        let movetime = self.movetime.map(Duration::from_millis);
        let given = Limits { movetime, nodes: self.nodes, depth: self.depth, ..Limits::default() };
        if given.is_bounded() { given } else { usual }
    }

    pub(super) fn or_movetime(&self, default_ms: u64) -> Limits {
        self.or(Limits::movetime(Duration::from_millis(default_ms)))
    }
}

impl EngineArgs {
    /// With the networks that were learned for these games.
    pub(super) fn options<'a>(&self, games: impl IntoIterator<Item = &'a LoadedRules>) -> Options {
        let networks = games.into_iter().map(|game| &game.networks).collect();
        Options {
            threads: self.threads.into(),
            hash_mb: self.hash as usize,
            networks,
            ..Options::default()
        }
    }
}

/// The format that was asked for, or else the one that the file's ending names.
pub(super) fn chosen_format<F: ValueEnum>(asked: Option<F>, path: Option<&Path>) -> Option<F> {
    asked.or_else(|| {
        let ending = path?.extension()?.to_str()?;
        F::from_str(if ending.eq_ignore_ascii_case("htm") { "html" } else { ending }, true).ok()
    })
}
