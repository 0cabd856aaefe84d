//! Makes training data and networks. It is public for `tabiya-train` alone.

mod backprop;
mod chunks;
mod example;
mod floats;
mod model;
mod openings;
mod play_data;
mod sample;
mod setup_data;
mod teacher;
mod train;

use std::process::ExitCode;

use clap::Parser;

type Result<T> = std::result::Result<T, crate::output::Failure>;

/// Makes Tabiya's training data and networks. docs/training.md has the recipe.
#[derive(Parser)]
#[command(name = "tabiya-train", version)]
enum Command {
    PlayData(play_data::Args),
    SetupData(setup_data::Args),
    Train(train::Args),
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::PlayData(args) => play_data::run(&args),
        Command::SetupData(args) => setup_data::run(&args),
        Command::Train(args) => train::run(&args),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
