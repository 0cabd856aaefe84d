//! `tabiya completions`.

use std::io::{self, Write};

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Fallible};

/// Print a script that makes a shell complete Tabiya's subcommands and flags
#[derive(Args)]
#[command(after_help = "Example:\n  source <(tabiya completions bash)")]
pub(super) struct CompletionsArgs {
    /// The shell that will read it
    shell: Shell,
}

impl CompletionsArgs {
    pub(super) fn run(self) -> Fallible {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "tabiya", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
