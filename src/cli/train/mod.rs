//! The command line of `tabiya-train`.

mod flags;
mod network;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand, value_parser};
use tabiya_engine::Options;
use tabiya_files::Shard;
use tabiya_files::{Lock, Policy, rule_file};
use tabiya_training::chunks::Plan;
use tabiya_training::{Cycle, Folder, Openings, OwnGames, Recipe, Scope, with_threads};

use flags::{GateArgs, PlanArgs, RecipeArgs, Starts, drop_games};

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
    PlayData(PlayDataArgs),
    GameData(GameDataArgs),
    SetupData(SetupDataArgs),
    Train(network::TrainArgs),
    Improve(Box<ImproveArgs>),
}

/// Plays quick games, and labels their positions by a Stockfish network
#[derive(clap::Args)]
#[command(
    after_help = "Example: tabiya-train play-data --teacher nn.nnue --out data/play --chunks 1000"
)]
struct PlayDataArgs {
    #[command(flatten)]
    plan: PlanArgs,
    /// The network of Stockfish 16 to 17.1 that labels them
    #[arg(long, value_name = "FILE")]
    teacher: PathBuf,
    #[command(flatten)]
    starts: Starts,
}

/// Plays against itself, and labels the quiet positions by its searches and the result
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train game-data --out data/games --chunks 100")]
struct GameDataArgs {
    #[command(flatten)]
    plan: PlanArgs,
    /// Games in a chunk
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// Nodes for each move
    #[arg(long, default_value_t = 2000)]
    nodes: u64,
    /// The share of a label that comes from the next one, and so in the end from the result
    #[arg(long, default_value_t = 0.8)]
    lookahead: f32,
    #[command(flatten)]
    starts: Starts,
}

/// Plays the drop phase against itself, and labels every position
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train setup-data equinox --out data/equinox/1 --chunks 20")]
struct SetupDataArgs {
    /// randomopening, equinox, placement, a rule file, or general for random rule files
    #[arg(value_name = "VARIANT", value_parser = drop_games)]
    scope: Scope,
    #[command(flatten)]
    plan: PlanArgs,
    /// Networks to use in place of the built-in ones, as in the option `EvalFile`
    #[arg(long, value_name = "FILES", default_value = "")]
    networks: String,
    #[command(flatten)]
    recipe: RecipeArgs,
}

/// Keeps improving a setup network by self-play. Run it again to resume
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train improve equinox --out runs/equinox --threads 2")]
struct ImproveArgs {
    /// The folder for the games, the networks and the learning curve
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The network to start from [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Stop after this generation
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    generations: usize,
    /// Stop once so many generations have not raised the curve
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u16).range(1..))]
    patience: u16,
    /// randomopening, equinox, placement, a rule file, or general for random rule files
    #[arg(value_name = "VARIANT", value_parser = drop_games)]
    scope: Scope,
    /// Learn only to beat this frozen network, not by self-play
    #[arg(long, value_name = "FILE")]
    exploit: Option<PathBuf>,
    /// Further folders of chunks to learn from, such as an exploiter's generations
    #[arg(long, value_name = "DIR", num_args = 1..)]
    fold_in: Vec<PathBuf>,
    /// A play network to use in place of the built-in one
    #[arg(long, value_name = "FILE", default_value = "")]
    networks: String,
    /// Chunks of new games in each generation
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(2..))]
    chunks: u32,
    /// Learn from the games of so many generations
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = value_parser!(u16).range(1..))]
    window: u16,
    /// How often each position is learned from, on average
    #[arg(long, value_name = "N", default_value_t = 2.5)]
    reuse: f64,
    /// The learning rate at the start of each generation
    #[arg(long, default_value_t = 0.0007)]
    rate: f32,
    /// The most samples in one step; a small generation takes fewer
    #[arg(long, default_value_t = 2048, value_parser = value_parser!(u32).range(64..))]
    batch: u32,
    /// Runs with different seeds play different games
    #[arg(long, default_value_t = 1)]
    seed: u16,
    /// Play only the Kth of N parts of each generation, in a folder that the shards share or sync.
    /// The first shard also trains
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    recipe: RecipeArgs,
    #[command(flatten)]
    gate: GateArgs,
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let Cli { command, threads, force } = Cli::parse();
    let outcome = with_threads(Some(threads), || run(command, &mut Policy::new(force)));
    crate::exit_code(outcome.unwrap_or_else(|error| Err(error.into())))
}

fn run(command: Command, policy: &mut Policy) -> Result<()> {
    let mut claim = |plan: PlanArgs, setups: &[PathBuf]| -> Result<Plan> {
        let plan = Plan::from(plan);
        policy.reads("a folder of --setups", setups);
        policy.folder("--out", &plan.out, false)?;
        Ok(plan)
    };
    match command {
        Command::PlayData(PlayDataArgs { plan, teacher, starts }) => {
            let (plan, games) = (claim(plan, &starts.setups)?, starts.games(&teacher)?);
            plan.fill(|rng| Ok(games.chunk(rng)))?;
        }
        Command::GameData(GameDataArgs { plan, games, nodes, lookahead, starts }) => {
            let (plan, openings) = (claim(plan, &starts.setups)?, Openings::new(&starts.setups)?);
            let (networks, plies) = (Options::paths(&starts.networks), starts.plies);
            let games = OwnGames { networks, openings, games, nodes, lookahead, plies };
            plan.fill(|rng| games.chunk(rng))?;
        }
        Command::SetupData(SetupDataArgs { scope, plan, networks, recipe }) => {
            let learned = scope.game().and_then(|game| game.checksum.and(game.path.as_deref()));
            let learned = learned.map(rule_file::network_path);
            let networks: Vec<_> = learned.into_iter().chain(Options::paths(&networks)).collect();
            let recipe = Recipe::from(recipe);
            claim(plan, &[])?.fill(|rng| recipe.chunk(&scope, &networks, None, rng))?;
        }
        Command::Train(args) => network::run(&args, policy)?,
        Command::Improve(args) => improve(*args, policy)?,
    }
    Ok(())
}

fn improve(args: ImproveArgs, policy: &mut Policy) -> Result<()> {
    let ImproveArgs {
        out,
        scope,
        exploit,
        fold_in,
        chunks,
        window,
        reuse,
        rate,
        batch,
        seed,
        shard,
        ..
    } = args;
    let (networks, recipe, gate) =
        (Options::paths(&args.networks), args.recipe.into(), args.gate.into());
    policy.reads("a folder of --fold-in", &fold_in);
    policy.folder("--out", &out, shard.holds(0) && Folder::is_foreign(&out))?;
    let _lock = shard.holds(0).then(|| Lock::new(&out)).transpose()?;
    let cycle = Cycle {
        scope,
        exploit,
        fold_in,
        networks,
        chunks,
        window,
        reuse,
        rate,
        batch,
        seed,
        shard,
        recipe,
        gate,
    };
    let champion =
        cycle.improve(&out, args.from.as_deref(), args.generations, args.patience.into())?;
    println!("{}", champion.display());
    Ok(())
}
