//! `tabiya ratings`, and the result that `match` and `merge` print too.

use std::io;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use tabiya_referee::scoresheet::count_file;
use tabiya_referee::stats::Tally;

use crate::Fallible;
use crate::analysis::args::Plain;

/// Rate the players of PGN files, from any program and in any variant
#[derive(Args, Debug)]
#[command(
    after_help = "Example:\n  tabiya ratings spring.pgn autumn.pgn --format html > ratings.html"
)]
pub(crate) struct RatingsArgs {
    /// The games
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How the table is printed
    #[arg(long, value_enum, default_value = "text")]
    format: Plain,
}

impl RatingsArgs {
    pub(crate) fn run(&self) -> Fallible {
        let mut tally = Tally::new(false);
        for path in &self.files {
            let left_out = count_file(path, &mut tally)?;
            if left_out > 0 {
                let lack = "a result or the names of two players";
                writeln!(
                    io::stderr(),
                    "{}: {left_out} left out, for want of {lack}",
                    path.display()
                )?;
            }
        }
        if tally.games() == 0 {
            return Err("there is no finished game to rate".into());
        }
        print_result(&tally, self.format, Some("Ratings"))
    }
}

/// A match's summary, or a tournament's standings. `event` is a page's title.
pub(super) fn print_result(tally: &Tally, format: Plain, event: Option<&str>) -> Fallible {
    let document = tally.document();
    let text = match tally.summary() {
        Some(summary) => format.spell(event.unwrap_or("Match"), &summary, document),
        None => format.spell(event.unwrap_or("Tournament"), &tally.standings(), document),
    };
    Ok(io::stdout().write_all(text?.as_bytes())?)
}
