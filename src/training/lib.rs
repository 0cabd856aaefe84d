//! Makes training data and networks.

mod data;
mod fit;
mod gate;
mod improve;
mod lesson;
mod train;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand, value_parser};
use tabiya_engine::{Engine, Options, STACK_BYTES};
use tabiya_files::{Fallible, Policy};
use tabiya_files::{LoadedRules, rule_file};

pub use lesson::Lesson;

/// Makes Tabiya's training data and networks. docs/training.md has the recipe.
#[derive(Parser)]
#[command(name = "tabiya-train", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Cores to use. No result depends on it
    #[arg(long, global = true, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    threads: u16,
    /// Write to a file or folder even if it holds something else. Inputs are never written to
    #[arg(long, global = true)]
    force: bool,
}

#[derive(Subcommand)]
enum Command {
    PlayData(train::PlayDataArgs),
    GameData(data::games::Args),
    SetupData(data::setups::Args),
    Train(train::Args),
    Improve(Box<improve::Args>),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    run(&Cli::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(cli: &Cli) -> Fallible {
    let policy = &mut Policy::new(cli.force);
    with_threads(Some(cli.threads), || match &cli.command {
        Command::PlayData(args) => train::play_data(args, policy),
        Command::GameData(args) => data::games::run(args, policy),
        Command::SetupData(args) => data::setups::run(args, policy),
        Command::Train(args) => train::run(args, policy),
        Command::Improve(args) => improve::run(args, policy),
    })
}

/// With `None`, one for each core.
pub fn with_threads<T: Send>(
    threads: Option<u16>,
    work: impl FnOnce() -> Fallible<T> + Send,
) -> Fallible<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0).into());
    pool.stack_size(STACK_BYTES).build()?.install(work)
}

fn drop_game(text: &str) -> Fallible<LoadedRules> {
    let game @ LoadedRules { rules, .. } = rule_file::name_or_file(text)?;
    if rules.has_drops() { Ok(game) } else { Err(format!("{rules} has no drop phase").into()) }
}

/// An engine for very short searches, with these networks in place of the built-in ones.
fn small_engine(network_files: &[PathBuf]) -> Fallible<Engine> {
    let networks = rule_file::load_networks(network_files)?;
    Ok(Engine::with_options(Options { hash_mb: 1, networks, ..Options::default() })?)
}

/// Replaces a file in one step, so that a kill or a full disk leaves the old one.
fn write_whole(path: &Path, bytes: &[u8]) -> Fallible {
    Ok(tabiya_files::write_whole(path, bytes)?)
}

fn at(path: &Path, cause: &dyn Display) -> String {
    format!("{}: {cause}", path.display())
}
