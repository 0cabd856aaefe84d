//! The subcommands that judge positions and games.

mod analyse;
mod review;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    Analyse(analyse::AnalyseArgs),
    Review(review::ReviewArgs),
}

impl Command {
    pub(super) fn run(self) -> super::Fallible {
        match self {
            Self::Analyse(args) => args.run(),
            Self::Review(args) => args.run(),
        }
    }
}
