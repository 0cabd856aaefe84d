//! The subcommands that judge positions, games and armies.

mod analyse;
pub(super) mod args;
mod army;
mod games;
mod progress;
mod review;
mod study;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Analyse(analyse::AnalyseArgs),
    Review(review::ReviewArgs),
    Explore(study::ExploreArgs),
    Players(study::PlayersArgs),
    Puzzles(study::PuzzlesArgs),
    Army(army::ArmyArgs),
}

impl Command {
    pub(super) fn run(self, policy: &mut tabiya_files::Policy) -> super::Fallible {
        match self {
            Self::Analyse(args) => args.run(policy),
            Self::Review(args) => args.run(policy),
            Self::Explore(args) => args.run(policy),
            Self::Players(args) => args.run(policy),
            Self::Puzzles(args) => args.run(policy),
            Self::Army(args) => args.run(policy),
        }
    }
}
