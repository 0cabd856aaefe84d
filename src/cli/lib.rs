//! The command line.

mod analyse;
mod args;
mod army;
mod cutechess;
mod engine;
mod entrant;
mod fairness;
mod games;
mod match_rules;
mod matches;
mod output;
mod results;
mod rule_files;
mod run;
#[cfg(feature = "server")]
mod serve;
mod setups;
mod theory;
#[cfg(feature = "training")]
pub mod train;
mod words;

use std::ffi::OsString;
use std::io::{self, BufReader, Write};
use std::process::ExitCode;
use std::thread;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use tabiya_files::Policy;
use tabiya_protocol as protocol;

/// A chess engine for games that start on an empty board.
///
/// With no subcommand it speaks UCI on stdin and stdout.
#[derive(Parser)]
#[command(name = "tabiya", version, long_version = tabiya_engine::build_summary())]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Write to a file even if it holds something else. Inputs are never written to
    #[arg(long, global = true, display_order = 1000)]
    force: bool,
}

#[derive(Subcommand)]
enum Command {
    Selfplay(engine::SelfplayArgs),
    Rules(rule_files::RulesArgs),
    Learn(rule_files::LearnArgs),
    Analyse(analyse::AnalyseArgs),
    Review(games::ReviewArgs),
    Explore(games::ExploreArgs),
    Players(games::PlayersArgs),
    Puzzles(games::PuzzlesArgs),
    Army(army::ArmyArgs),
    Theory(theory::TheoryArgs),
    Bench(engine::BenchArgs),
    Match(Box<matches::MatchArgs>),
    Ratings(results::RatingsArgs),
    Setups(setups::SetupsArgs),
    Merge(results::MergeArgs),
    CheckEngine(entrant::CheckArgs),
    Fairness(Box<fairness::FairnessArgs>),
    #[cfg(feature = "server")]
    Serve(serve::ServeArgs),
    /// Print a script that makes a shell complete Tabiya's subcommands and flags
    #[command(after_help = "Example:\n  source <(tabiya completions bash)")]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    main_with(&std::env::args_os().collect::<Vec<_>>())
}

/// Runs the program once, with its name and these arguments.
pub fn main_with(arguments: &[OsString]) -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    // Most subcommands search on their own thread, and Windows gives the first one only 1 MB.
    let work = || run_and_report(arguments);
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(tabiya_engine::STACK_BYTES);
        let spawned = builder.spawn_scoped(scope, work);
        spawned.map_or_else(|_| work(), |worker| worker.join().unwrap_or(ExitCode::FAILURE))
    })
}

fn run_and_report(arguments: &[OsString]) -> ExitCode {
    exit_code(match arguments.get(1).and_then(|first| first.to_str()) {
        // OpenBench passes a whole protocol line as one argument.
        Some(request) if request.starts_with("genfens ") => {
            protocol::genfens(request, &protocol::Output::stdout()).map_err(Into::into)
        }
        _ => run(Cli::parse_from(cutechess::with_double_dashes(arguments.iter().cloned()))),
    })
}

/// A failure exits with 1, or with 2 if it is one of clap's.
fn exit_code(outcome: Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    // A reader that has seen enough, such as `head`, is no failure.
    if error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    // If stderr is gone too, the exit status is all that is left.
    let _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}

fn run(cli: Cli) -> Result<()> {
    let policy = &mut Policy::new(cli.force);
    let Some(command) = cli.command else {
        let lines = protocol::lines(BufReader::new(io::stdin()));
        return Ok(protocol::serve(lines, protocol::Output::stdout())?);
    };
    match command {
        Command::Selfplay(args) => args.run(),
        Command::Rules(args) => args.run(),
        Command::Learn(args) => args.run(),
        Command::Analyse(args) => args.run(policy),
        Command::Review(args) => args.run(policy),
        Command::Explore(args) => args.run(policy),
        Command::Players(args) => args.run(policy),
        Command::Puzzles(args) => args.run(policy),
        Command::Army(args) => args.run(policy),
        Command::Theory(args) => args.run(policy),
        Command::Bench(args) => args.run(),
        Command::Match(args) => args.run(policy),
        Command::Ratings(args) => args.run(),
        Command::Setups(args) => args.run(policy),
        Command::Merge(args) => args.run(policy),
        Command::CheckEngine(args) => args.run(policy),
        Command::Fairness(args) => args.run(policy),
        #[cfg(feature = "server")]
        Command::Serve(args) => args.run(),
        Command::Completions { shell } => {
            // The generator panics if a write fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tabiya", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}
