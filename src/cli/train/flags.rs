//! The flags that several commands of `tabiya-train` share.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::value_parser;
use tabiya_engine::Options;
use tabiya_engine::eval::Purpose;
use tabiya_files::Shard;
use tabiya_files::{LoadedRules, rule_file};
use tabiya_training::chunks::Plan;
use tabiya_training::{Gate, Openings, Recipe, Scope, TaughtGames, Teacher};

#[derive(clap::Args)]
pub struct PlanArgs {
    /// The folder to fill
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many chunks the whole run has
    #[arg(long, value_name = "N")]
    chunks: u32,
    /// Runs with different seeds can share a folder
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Make only the Kth of N interleaved parts
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
}

impl From<PlanArgs> for Plan {
    fn from(args: PlanArgs) -> Self {
        let PlanArgs { out, chunks, seed, shard } = args;
        Self { out, chunks, seed, shard }
    }
}

#[derive(clap::Args)]
pub struct RecipeArgs {
    /// Games in a chunk
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Drops to compare in a quick turn, drawn by the prior
    #[arg(long, default_value_t = 14, value_parser = value_parser!(u16).range(1..))]
    candidates: u16,
    /// Above 1, unlikely drops are candidates more often than the prior says
    #[arg(long, default_value_t = 1.3)]
    temperature: f32,
    /// Plies to search them
    #[arg(long, default_value_t = 1)]
    depth: u32,
    /// Noise on their values at one ply, in the evaluation's units, so that near ties are all played
    #[arg(long, default_value_t = 8.0)]
    noise: f32,
    /// Turns in a hundred that search every drop instead
    #[arg(long, value_name = "N", default_value_t = 15, value_parser = value_parser!(u8).range(..=100))]
    searched: u8,
    /// Nodes for such a turn
    #[arg(long, value_name = "N", default_value_t = 400)]
    turn_nodes: u64,
    /// So many drops at the end are all searched
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..))]
    last_drops: u8,
    /// Nodes for each of those
    #[arg(long, value_name = "N", default_value_t = 800)]
    last_nodes: u64,
    /// Nodes to search the finished setup
    #[arg(long, default_value_t = 1000)]
    nodes: u64,
    /// The share of a label that comes from the next one
    #[arg(long, default_value_t = 0.75)]
    lookahead: f32,
    /// Games in each hundred in which a side builds an army from a chess opening, whatever it meets
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u8).range(..=100))]
    prepared: u8,
}

impl From<RecipeArgs> for Recipe {
    fn from(args: RecipeArgs) -> Self {
        let RecipeArgs {
            games,
            candidates,
            temperature,
            depth,
            noise,
            searched,
            turn_nodes,
            last_drops,
            last_nodes,
            nodes,
            lookahead,
            prepared,
        } = args;
        Self {
            games,
            candidates,
            temperature,
            depth,
            noise,
            searched,
            turn_nodes,
            last_drops,
            last_nodes,
            nodes,
            lookahead,
            prepared,
        }
    }
}

#[derive(clap::Args)]
pub struct GateArgs {
    /// Colour-swapped pairs of games in each test of a new network
    #[arg(long = "gate-pairs", value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(2..))]
    pairs: u32,
    /// Nodes for each drop of those games
    #[arg(long = "gate-nodes", value_name = "N", default_value_t = 400)]
    drop_nodes: u64,
    /// Nodes to judge their finished setups
    #[arg(long, value_name = "N", default_value_t = 4000)]
    judge_nodes: u64,
}

impl From<GateArgs> for Gate {
    fn from(args: GateArgs) -> Self {
        let GateArgs { pairs, drop_nodes, judge_nodes } = args;
        Self { pairs, drop_nodes, judge_nodes }
    }
}

/// Where games of the play phase start, and who plays them.
#[derive(clap::Args)]
pub struct Starts {
    /// Start from the finished setups in these folders of `setup-data`, not from quick ones
    #[arg(long, value_name = "DIR", num_args = 1..)]
    pub setups: Vec<PathBuf>,
    /// The most plies to play from each start
    #[arg(long, default_value_t = 400, value_parser = value_parser!(u16).range(1..))]
    pub plies: u16,
    /// Networks to play with in place of the built-in ones, as in the option `EvalFile`
    #[arg(long, value_name = "FILES", default_value = "")]
    pub networks: String,
}

impl Starts {
    pub fn games(&self, teacher: &Path) -> Result<TaughtGames> {
        let (teacher, openings) = (Teacher::load(teacher)?, Openings::new(&self.setups)?);
        let networks = rule_file::load_networks(&Options::paths(&self.networks))?;
        Ok(TaughtGames { teacher, networks, openings, plies: self.plies })
    }
}

pub fn drop_games(text: &str) -> Result<Scope> {
    if text == Purpose::General.name() {
        return Ok(Scope::general());
    }
    let game @ LoadedRules { rules, .. } = rule_file::name_or_file(text)?;
    if rules.has_drops() { Ok(game.into()) } else { bail!("{rules} has no drop phase") }
}
