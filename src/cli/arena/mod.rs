//! The subcommands `match`, `setups` and `merge`.

mod entrant;
mod matches;
mod merge;
mod report;
mod rules;
mod run;
mod setups;
mod words;

pub(super) use matches::MatchArgs;
pub(super) use merge::MergeArgs;
pub(super) use setups::SetupsArgs;
