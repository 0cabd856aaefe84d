//! The flags of `match` that end games early.

use std::env;

use clap::Args;
use tabiya_referee::adjudication::{Adjudication, TablebaseRule};

use super::rules;
use crate::Fallible;

#[derive(Args, Debug)]
#[command(next_help_heading = "Adjudication")]
pub(super) struct EndingArgs {
    /// Stop after the last drop, and let this engine score the setup: cmd=COMMAND nodes=N ...
    #[arg(long, value_name = "KEY=VALUE", num_args = 1.., conflicts_with_all = ["draw", "resign", "maxmoves", "tb"])]
    pub judge: Vec<String>,
    /// Adjudicate draws: movenumber=N movecount=N score=CP
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    pub draw: Vec<String>,
    /// Adjudicate losses: movecount=N score=CP [twosided=true]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    pub resign: Vec<String>,
    /// Adjudicate a draw after so many moves of play; 0 never does
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub maxmoves: u32,
    /// Adjudicate by the Syzygy tables in these folders
    #[arg(long, value_name = "FOLDERS")]
    tb: Option<String>,
    /// Use the tables only with so many men or fewer
    #[arg(long, value_name = "N")]
    tbpieces: Option<usize>,
    /// Count a win by the tables even if the fifty-move rule would come first
    #[arg(long)]
    tbignore50: bool,
}

impl EndingArgs {
    pub(super) fn adjudication(&self) -> Fallible<Adjudication> {
        Ok(Adjudication {
            // As in cutechess-cli, these zeros switch a rule off.
            draw: rules::read("--draw", &self.draw, rules::draw)?
                .filter(|it| (it.after_move, it.moves) != (0, 0)),
            resign: rules::read("--resign", &self.resign, rules::resign)?.filter(|it| it.moves > 0),
            max_moves: Some(self.maxmoves).filter(|&moves| moves > 0),
            tablebases: self.tb.as_deref().map(|folders| self.tablebases(folders)).transpose()?,
        })
    }

    fn tablebases(&self, folders: &str) -> Fallible<TablebaseRule> {
        let mut rule = TablebaseRule::open(folders.split(';').flat_map(env::split_paths))?;
        rule.most_men = self.tbpieces.unwrap_or(rule.most_men);
        rule.ignores_fifty_moves = self.tbignore50;
        Ok(rule)
    }

    /// For the checksum. The tables may lie elsewhere on each machine.
    pub(super) fn table_setting(&self) -> Option<String> {
        self.tb.as_ref().map(|_| format!("tb={} {}", self.tbpieces.unwrap_or(0), self.tbignore50))
    }
}
