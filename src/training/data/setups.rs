//! `setup-data`: labelled positions of the drop phase.

use super::chunks::Plan;
use super::self_play::Recipe;
use crate::engine::Options;
use crate::output::Fallible;
use crate::rules::Variant;

/// Plays the drop phase against itself, and labels every position
#[derive(clap::Args)]
#[command(after_help = "Example: tabiya-train setup-data equinox --out data/equinox/1 --chunks 20")]
pub(in crate::training) struct Args {
    /// randomopening, equinox or placement
    variant: Variant,
    #[command(flatten)]
    plan: Plan,
    /// Networks to use in place of the built-in ones, as in the option `EvalFile`
    #[arg(long, value_name = "FILES", default_value = "")]
    networks: String,
    #[command(flatten)]
    recipe: Recipe,
}

pub(in crate::training) fn run(args: &Args) -> Fallible {
    if !args.variant.has_drops() {
        return Err(format!("{} has no drop phase", args.variant).into());
    }
    let networks = Options::paths(&args.networks);
    args.plan.fill(|rng| args.recipe.chunk(args.variant, &networks, None, rng))
}
