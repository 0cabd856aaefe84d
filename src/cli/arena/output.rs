//! The flags of `match` that say what is kept and shown.

use std::path::PathBuf;

use clap::{ArgAction, Args};
use tabiya_files::{Content, Policy};
use tabiya_referee::scoreboard::Progress;
use tabiya_referee::scoresheet::{Files, Scoresheet};
use tabiya_referee::stats::Tally;

use super::ratings::print_result;
use super::report::Meter;
use super::run::claim;
use super::words::usage;
use crate::Fallible;
use crate::analysis::args::Plain;

#[derive(Args, Debug)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputArgs {
    /// Add each game to this file as it ends; `min` leaves out the scores and times
    #[arg(long, value_names = ["FILE", "min"], num_args = 1..=3, action = ArgAction::Set)]
    pgnout: Vec<PathBuf>,
    /// Add each game's last position to this file
    #[arg(long, value_name = "FILE")]
    epdout: Option<PathBuf>,
    /// The games' Event tag
    #[arg(long, value_name = "TEXT")]
    event: Option<String>,
    /// The games' Site tag
    #[arg(long, value_name = "TEXT")]
    site: Option<String>,
    /// How the result is printed
    #[arg(long, value_enum, default_value = "text")]
    format: Plain,
    /// Show the standings on stderr after every N games
    #[arg(long, value_name = "N")]
    ratinginterval: Option<u64>,
    /// Show the games and standings in a browser, at this port of 127.0.0.1 [default: 7865]
    #[cfg(feature = "server")]
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "7865")]
    live: Option<u16>,
}

impl OutputArgs {
    pub(super) fn files(&self, policy: &mut Policy) -> Fallible<Files> {
        let styles = self.pgnout.get(1..).unwrap_or_default();
        // cutechess-cli's `fi` keeps only finished games, and no others are written.
        if let Some(other) = styles.iter().find(|it| !matches!(it.to_str(), Some("min" | "fi"))) {
            return Err(
                usage(format!("--pgnout takes one file, and not {} too", other.display())).into()
            );
        }
        let or_unknown = |tag: &Option<String>| tag.clone().unwrap_or_else(|| "?".to_owned());
        Ok(Files {
            pgn: claim(
                policy,
                "--pgnout",
                self.pgnout.first().map(PathBuf::as_path),
                Content::Games,
            )?,
            has_comments: !styles.contains(&"min".into()),
            event: or_unknown(&self.event),
            site: or_unknown(&self.site),
            epd: claim(policy, "--epdout", self.epdout.as_deref(), Content::Positions)?,
        })
    }

    /// `game` is the one that has just finished.
    pub(super) fn show(&self, meter: &mut Meter, progress: &Progress, game: Option<&Scoresheet>) {
        let Progress { tally, planned } = progress;
        if let Some(forfeit) = game.and_then(Scoresheet::forfeit) {
            meter.say(&forfeit);
        }
        if game.is_some() && self.ratinginterval.is_some_and(|it| tally.games().is_multiple_of(it))
        {
            let [(_, standings), _] = tally.standings().tables();
            meter.say(&standings.to_string());
        }
        let headline = tally.summary().map(|summary| summary.headline());
        meter.show(tally.games(), *planned, headline.unwrap_or_default());
    }

    pub(super) fn print(&self, tally: &Tally) -> Fallible {
        if tally.games() == 0 {
            Ok(())
        } else {
            print_result(tally, self.format, self.event.as_deref())
        }
    }
}

#[cfg(feature = "server")]
mod live {
    use std::sync::Arc;

    use super::{Meter, OutputArgs};
    use crate::Fallible;
    use tabiya_referee::scoreboard::Scoreboard;
    use tabiya_rules::RuleSet;
    use tabiya_server::{LiveView, Server};

    impl OutputArgs {
        pub(in crate::arena) fn live_view(
            &self,
            scoreboard: &Arc<Scoreboard>,
            variant: RuleSet,
            meter: &Meter,
        ) -> Fallible<Option<LiveView>> {
            let Some(port) = self.live else { return Ok(None) };
            let title = self.event.clone().unwrap_or_else(|| format!("Tabiya: {variant}"));
            let server = Server::bind(port).map_err(|error| {
                format!("cannot listen on port {port}: {error}; `--live 0` takes any that is free")
            })?;
            meter.say(&format!("Watch at {}", server.address));
            Ok(Some(server.serve_live(title, Arc::clone(scoreboard))?))
        }
    }
}
