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
    pub(super) fn run(self) -> super::Fallible {
        match self {
            Self::Analyse(args) => args.run(),
            Self::Review(args) => args.run(),
            Self::Explore(args) => args.run(),
            Self::Players(args) => args.run(),
            Self::Puzzles(args) => args.run(),
            Self::Army(args) => args.run(),
        }
    }
}
