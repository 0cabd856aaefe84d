//! `tabiya serve`.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::value_parser;
use etcetera::BaseStrategy;
use tabiya_board::{Board, LONGEST_SEARCH};
use tabiya_engine::{Engine, Limits};
use tabiya_files::LoadedRules;
use tabiya_files::rule_file::name_or_file;
use tabiya_server::{BuiltSite, PublicUrl, Server, Sharing};

use crate::args::{EngineArgs, LimitArgs};

const USUAL_PORT: u16 = 7864;

/// Play and analyse on a board in your browser
#[derive(clap::Args)]
#[command(after_help = "\
--movetime, --nodes and --depth cap each search. None runs for more than 30 seconds.

Examples:
  tabiya serve --threads 4
  tabiya serve --listen 0.0.0.0:7866")]
pub struct ServeArgs {
    /// The port on 127.0.0.1, or 0 for any that is free. The browser keeps each port's games apart [default: 7864]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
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
    #[command(flatten)]
    friends: FriendArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Playing a friend")]
struct FriendArgs {
    /// Let other devices in here, to play and watch shared games. They cannot search on this machine
    #[arg(long, value_name = "ADDRESS:PORT")]
    listen: Option<SocketAddr>,
    /// The address under which a proxy or tunnel shows --listen
    #[arg(long, value_name = "URL", requires = "listen")]
    public_url: Option<PublicUrl>,
    /// Where shared games are kept [default: tabiya, in the system's folder for programs' data]
    #[arg(long, value_name = "FOLDER", requires = "listen")]
    data: Option<PathBuf>,
    /// A folder from scripts/build-site.sh, which gives visitors an engine in their own browsers
    #[arg(long, value_name = "FOLDER", requires = "listen")]
    site: Option<PathBuf>,
}

impl FriendArgs {
    fn sharing(&self) -> Result<Option<Sharing>> {
        let Some(address) = self.listen else { return Ok(None) };
        let read = |folder: &PathBuf| {
            BuiltSite::read(folder)
                .map_err(|error| anyhow!("{} is no built site: {error}", folder.display()))
        };
        let site = self.site.as_ref().map(read).transpose()?;
        let listener = TcpListener::bind(address)
            .map_err(|error| anyhow!("cannot listen on {address}: {error}"))?;
        let folder = match &self.data {
            Some(folder) => folder.clone(),
            None => etcetera::base_strategy::choose_native_strategy()
                .context("name a folder for the games with --data")?
                .data_dir()
                .join("tabiya"),
        };
        // A closed stderr is no reason to stop a game.
        let warn = |text: &str| drop(writeln!(io::stderr(), "warning: {text}"));
        let sharing = Sharing::new(listener, self.public_url.clone(), site, &folder, warn);
        sharing
            .map(Some)
            .map_err(|error| anyhow!("cannot keep games in {}: {error}", folder.display()))
    }
}

impl ServeArgs {
    pub fn run(&self) -> Result<()> {
        // Options that cannot work should fail now, and not at the first move.
        let options = Engine::with_options(self.engine.options(&self.variant))?.options().clone();
        let cap = self.limits.or(Limits::movetime(LONGEST_SEARCH));
        let sharing = self.friends.sharing()?;
        let server = self.bind()?;

        let (address, mut stdout) = (&server.address, io::stdout());
        let is_terminal = stdout.is_terminal();
        if let Some(sharing) = &sharing {
            writeln!(stdout, "{}", sharing.address())?;
            if is_terminal {
                writeln!(io::stderr(), "{}Friends come in at that address.\n", sharing.qr_code())?;
            }
        }
        writeln!(stdout, "{address}")?;
        if is_terminal {
            let is_opened = !self.no_open && open::that_detached(address).is_ok();
            let advice = if is_opened { "The board is at" } else { "Point your browser at" };
            writeln!(io::stderr(), "{advice} that address. Press Ctrl+C to stop.")?;
        }
        let games: Vec<_> = self.variant.iter().map(|game| game.rules).collect();
        Ok(server.serve_board(Board::new(options, cap, &games), self.searches.into(), sharing)?)
    }

    /// The host's own board, which steps aside if visitors have been given its usual port.
    fn bind(&self) -> Result<Server> {
        let is_given_away = self.friends.listen.is_some_and(|it| it.port() == USUAL_PORT);
        let port = self.port.unwrap_or(USUAL_PORT + u16::from(is_given_away));
        Server::bind(port).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => anyhow!(
                "port {port} is in use, perhaps by another `tabiya serve`: \
                 choose a free one with --port"
            ),
            _ => anyhow!("cannot listen on port {port}: {error}"),
        })
    }
}
