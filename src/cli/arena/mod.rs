//! The subcommands that referee other programs, and those that read what they write.

mod check;
mod cutechess;
mod endings;
mod entrant;
mod matches;
mod merge;
mod output;
mod ratings;
pub(super) mod report;
mod rules;
pub(super) mod run;
mod schedule;
mod setups;
pub(super) mod words;

pub(super) use cutechess::with_double_dashes;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Match(Box<matches::MatchArgs>),
    Ratings(ratings::RatingsArgs),
    Setups(setups::SetupsArgs),
    Merge(merge::MergeArgs),
    CheckEngine(check::CheckArgs),
}

impl Command {
    pub(super) fn run(self, policy: &mut tabiya_files::Policy) -> super::Fallible {
        match self {
            Self::Match(args) => args.run(policy),
            Self::Ratings(args) => args.run(),
            Self::Setups(args) => args.run(policy),
            Self::Merge(args) => args.run(policy),
            Self::CheckEngine(args) => args.run(policy),
        }
    }
}
