//! The subcommands `match`, `setups` and `merge`.

mod entrant;
mod matches;
mod merge;
mod report;
mod rules;
mod run;
mod setups;
mod words;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Match(Box<matches::MatchArgs>),
    Setups(setups::SetupsArgs),
    Merge(merge::MergeArgs),
}

impl Command {
    pub(super) fn run(self) -> super::Outcome {
        match self {
            Self::Match(args) => args.run(),
            Self::Setups(args) => args.run(),
            Self::Merge(args) => args.run(),
        }
    }
}
