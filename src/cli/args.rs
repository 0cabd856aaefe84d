//! Flags that mean the same in every subcommand.

use clap::Args;
use clap::value_parser;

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
