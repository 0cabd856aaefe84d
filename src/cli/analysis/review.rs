//! `tabiya review`

use clap::Args;
use tabiya_files::Policy;
use tabiya_report::ReviewWriter;

use super::args::{Format, OutputArgs, SearchArgs};
use super::games::GamesArgs;
use crate::Fallible;

/// Judges every drop and move of every game in a PGN file
#[derive(Args)]
#[command(after_help = "A first look takes 60,000 nodes unless a limit is given. A verdict is \
confirmed at three times that, or nine.

Examples:
  tabiya review games.pgn --threads 2 --out review.html
  echo \"1. d4 Nc6 2. e3 Nf6\" | tabiya review - --variant equinox")]
pub(crate) struct ReviewArgs {
    #[command(flatten)]
    games: GamesArgs,
    #[command(flatten)]
    output: OutputArgs<Format>,
    #[command(flatten)]
    search: SearchArgs,
}

impl ReviewArgs {
    pub(super) fn run(&self, policy: &mut Policy) -> Fallible {
        let (mut games, mut draft) = self.games.open(&self.output, policy)?;
        let (progress, mut pool) =
            (self.games.progress(), self.search.pool(self.games.variant.as_ref())?);
        let mut writer = ReviewWriter::begin(&mut draft, self.output.format().into())?;
        for game in &mut games {
            match game {
                Ok((number, record, rest)) => {
                    let bar = progress(number, &record);
                    let review = pool.review_record(&record, move |_| bar.inc(1));
                    writer.game(&record, &review, rest.as_ref())?;
                }
                Err(problem) => writer.problem(&problem)?,
            }
        }
        self.output.out.as_ref().map_or(Ok(()), |_| games.must_have_any())?;
        writer.end()?;
        self.output.finish(draft, "")?;
        games.must_have_all()
    }
}
