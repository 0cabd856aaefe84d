//! The command line.

mod analysis;
mod arena;
mod args;
mod bench;
mod completions;
mod fairness;
mod learn;
mod rules;
mod selfplay;
#[cfg(feature = "server")]
mod serve;
#[cfg(feature = "training")]
pub mod train;

use std::io::{self, BufReader, Write};
use std::process::ExitCode;
use std::thread;

use clap::{Parser, Subcommand};
use tabiya_engine as engine;
use tabiya_files::{Failure, Fallible, Policy};
use tabiya_protocol as protocol;

/// A chess engine for games that start on an empty board.
///
/// With no subcommand it speaks UCI on stdin and stdout.
#[derive(Parser)]
#[command(name = "tabiya", version, long_version = engine::build_summary())]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Write to a file even if it holds something else. Inputs are never written to
    #[arg(long, global = true, display_order = 1000)]
    force: bool,
}

#[derive(Subcommand)]
enum Command {
    Selfplay(selfplay::SelfplayArgs),
    Rules(rules::RulesArgs),
    Learn(learn::LearnArgs),
    #[command(flatten)]
    Analysis(analysis::Command),
    Bench(bench::BenchArgs),
    #[command(flatten)]
    Arena(Box<arena::Command>),
    Fairness(Box<fairness::FairnessArgs>),
    #[cfg(feature = "server")]
    Serve(serve::ServeArgs),
    Completions(completions::CompletionsArgs),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    // Most subcommands search on their own thread, and Windows gives the first one only 1 MB.
    let spawned = thread::Builder::new().stack_size(engine::STACK_BYTES).spawn(run_and_report);
    spawned.map_or_else(|_| run_and_report(), |work| work.join().unwrap_or(ExitCode::FAILURE))
}

fn run_and_report() -> ExitCode {
    let first_argument = std::env::args_os().nth(1).unwrap_or_default();
    exit_code(match first_argument.to_str() {
        // OpenBench passes a whole protocol line as one argument.
        Some(request) if request.starts_with("genfens ") => {
            protocol::genfens(request, &protocol::Output::stdout()).map_err(Into::into)
        }
        _ => run(Cli::parse_from(arena::with_double_dashes(std::env::args_os()))),
    })
}

/// A failure exits with 1, or with 2 if it is one of clap's.
fn exit_code(outcome: Fallible) -> ExitCode {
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

fn run(cli: Cli) -> Fallible {
    let policy = &mut Policy::new(cli.force);
    match cli.command {
        None => Ok(protocol::serve(
            protocol::lines(BufReader::new(io::stdin())),
            protocol::Output::stdout(),
        )?),
        Some(Command::Selfplay(args)) => args.run(),
        Some(Command::Rules(args)) => args.run(),
        Some(Command::Learn(args)) => args.run(),
        Some(Command::Analysis(command)) => command.run(policy),
        Some(Command::Bench(args)) => args.run(),
        Some(Command::Arena(command)) => command.run(policy),
        Some(Command::Fairness(args)) => args.run(policy),
        #[cfg(feature = "server")]
        Some(Command::Serve(args)) => args.run(),
        Some(Command::Completions(args)) => args.run(),
    }
}
