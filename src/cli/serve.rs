//! `tabiya serve`.

use std::io::{self, ErrorKind, IsTerminal, Write};

use anyhow::{Result, anyhow};
use clap::value_parser;
use tabiya_board::{Board, LONGEST_SEARCH};
use tabiya_engine::{Engine, Limits};
use tabiya_files::LoadedRules;
use tabiya_files::rule_file::name_or_file;
use tabiya_server::Server;

use crate::args::{EngineArgs, LimitArgs};

/// Play and analyse on a board in your browser
#[derive(clap::Args)]
#[command(after_help = "\
--movetime, --nodes and --depth cap each search. None runs for more than 30 seconds.

Example:
  tabiya serve --threads 4")]
pub struct ServeArgs {
    /// The port on 127.0.0.1, or 0 for any that is free. The browser keeps each port's games apart
    #[arg(long, value_name = "N", default_value_t = 7864)]
    port: u16,
    /// Only print the address. By default it is opened too, if stdout is a terminal
    #[arg(long)]
    no_open: bool,
    /// The most searches at once, over all tabs
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..))]
    searches: u8,
    /// Offer the games of these rule files too, with any networks that were learned for them
    #[arg(long, value_name = "FILE", num_args = 1.., value_parser = name_or_file)]
    variant: Vec<LoadedRules>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl ServeArgs {
    pub fn run(&self) -> Result<()> {
        // Options that cannot work should fail now, and not at the first move.
        let options = Engine::with_options(self.engine.options(&self.variant))?.options().clone();
        let cap = self.limits.or(Limits::movetime(LONGEST_SEARCH));
        let port = self.port;
        let server = Server::bind(port).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => anyhow!(
                "port {port} is in use, perhaps by another `tabiya serve`: \
                 choose a free one with --port"
            ),
            _ => anyhow!("cannot listen on port {port}: {error}"),
        })?;

        let address = &server.address;
        writeln!(io::stdout(), "{address}")?;
        if io::stdout().is_terminal() {
            let is_opened = !self.no_open && open::that_detached(address).is_ok();
            let advice = if is_opened { "The board is at" } else { "Point your browser at" };
            writeln!(io::stderr(), "{advice} that address. Press Ctrl+C to stop.")?;
        }
        let games: Vec<_> = self.variant.iter().map(|game| game.rules).collect();
        Ok(server.serve_board(Board::new(options, cap, &games), self.searches.into())?)
    }
}
