//! `setup-data`: labelled positions of the drop phase.

use tabiya_engine::Options;
use tabiya_files::{Fallible, Policy};
use tabiya_files::{LoadedRules, rule_file};

use super::chunks::Plan;
use super::self_play::Recipe;
use crate::drop_game;

/// Plays the drop phase against itself, and labels every position
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train setup-data equinox --out data/equinox/1 --chunks 20")]
pub struct Args {
    /// randomopening, equinox, placement, or a rule file
    #[arg(value_name = "VARIANT", value_parser = drop_game)]
    game: LoadedRules,
    #[command(flatten)]
    plan: Plan,
    /// Networks to use in place of the built-in ones, as in the option `EvalFile`
    #[arg(long, value_name = "FILES", default_value = "")]
    networks: String,
    #[command(flatten)]
    recipe: Recipe,
}

pub fn run(args: &Args, policy: &mut Policy) -> Fallible {
    policy.folder("--out", &args.plan.out, false)?;
    let learned = args.game.checksum.and(args.game.path.as_deref()).map(rule_file::network_path);
    let networks: Vec<_> = learned.into_iter().chain(Options::paths(&args.networks)).collect();
    args.plan.fill(|rng| args.recipe.chunk(args.game.rules, &networks, None, rng))
}
