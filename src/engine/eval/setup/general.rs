//! The general network: a setup network that also sees the rules, for games that have none of their own.
//!
//! The rules do not change in a game, so their rows are added to the bias once. What is left is an
//! ordinary setup network, as fast as any other, and one that `learn` can go on from.
//!
//! It learns only from games that White starts. Any other is such a game with the colours exchanged.

use shakmaty::{Bitboard, Color, Role};
use tabiya_rules::{Ranks, RuleSet, SideRules};

use super::layout::{self, HEADS, INPUTS, VALUE_HEADS, recoloured_head, recoloured_input};
use super::material_lead;
use crate::eval::kernels::{Block, Kernel};
use crate::eval::network::{Network, VIEWS};

/// What the general network sees of the rules. Its "White" is the side that moves first in play.
pub fn rule_inputs(rules: &RuleSet) -> Vec<u16> {
    let (drops, mut inputs) = (rules.drops(), Vec::new());
    for color in Color::ALL {
        side_inputs(&drops.sides[color], Color::from_white(color == drops.first), &mut inputs);
    }
    let allow = drops.allow;
    let switches = [
        allow.doubled_pawns,
        allow.connected_rooks,
        allow.same_colour_bishops,
        allow.attacks_on_kings,
        allow.attacking_drops,
        drops.look_ahead,
    ];
    inputs.extend(switches.iter().enumerate().map(|(at, &on)| layout::SWITCH.at([at, on.into()])));
    inputs.push(layout::CASTLING_RULE.at([drops.castling as usize]));

    let lead = drops.first.fold_wb(1, -1) * material_lead(rules);
    inputs.push(layout::LEAD.at([(lead + 6).max(0) as usize]));

    // From the last drop back.
    let turns: Vec<bool> = (1..=drops.drops()).map(|it| rules.dropper(it) == drops.first).collect();
    let last = [0, 1, 2].map(|at| usize::from(turns.get(at) == Some(&true)));
    inputs.push(layout::LAST_DROPS.at(last));
    inputs.push(layout::LATE_DROPS.at([turns.iter().take(8).filter(|&&it| it).count()]));
    inputs.push(layout::LENGTH.at([turns.len() / 4]));
    inputs
}

fn side_inputs(side: &SideRules, color: Color, inputs: &mut Vec<u16>) {
    let ranks = |squares: Bitboard| {
        [squares.first(), squares.last()].map(|end| end.map_or(0, |it| it.rank().to_usize()))
    };
    for role in Role::ALL {
        let kind = layout::kind(role.of(color));
        inputs.push(layout::MEN.at([kind, side.men().count(role).into()]));
        let zone = side.zones[role];
        if side.army.holds(role) && zone.any() {
            let [nearest, farthest] = ranks(zone);
            inputs.push(layout::REACH.at([kind, farthest]));
            let squares_in_a_rank = zone.count() / (farthest - nearest + 1);
            inputs.extend((squares_in_a_rank < 7).then(|| layout::NARROW.at([kind])));
            let home = usize::from(role == Role::Pawn);
            inputs.extend((nearest > home).then(|| layout::EXILED.at([kind])));
        }
    }
    let forward = Ranks::span(2, 8).of(Color::White);
    for quota in side.caps() {
        let squares = quota.ranks.of(Color::White);
        let rank = ranks(if squares.intersects(forward) { squares & forward } else { squares })[0];
        let of_pawns = usize::from(quota.men.contains(Role::Pawn));
        if quota.most < side.men().count_of(quota.men) {
            inputs.push(layout::QUOTA.at([color as usize, of_pawns, rank, quota.most.into()]));
        }
    }
}

/// The ordinary setup network that says of this game what the general one says.
pub(crate) fn specialised(general: &Network, rules: &RuleSet) -> Network {
    let (length, is_recoloured) = (general.blocks, rules.drops().first.is_black());
    let source = |image: fn(usize) -> usize, it| if is_recoloured { image(it) } else { it };

    let mut rows = Vec::with_capacity((INPUTS + 1) * length);
    for input in 0..INPUTS {
        rows.extend(&general.rows[source(recoloured_input, input) * length..][..length]);
    }
    rows.extend(general.bias());
    Kernel::fastest().add_rows(
        &mut rows[INPUTS * length..],
        &general.rows,
        &rule_inputs(rules),
        &[],
    );

    let sources = || (0..HEADS).map(|head| source(recoloured_head, head));
    let mut heads: Vec<Block> = Vec::with_capacity(general.heads.len());
    sources().for_each(|it| heads.extend(&general.heads[it * VIEWS * length..][..VIEWS * length]));
    let mut biases: Vec<_> = sources().map(|it| general.head_biases[it]).collect();
    if is_recoloured {
        // A value is White's.
        let weights = heads[..VALUE_HEADS * VIEWS * length].iter_mut().flat_map(|it| &mut it.0);
        weights.for_each(|weight| *weight = -*weight);
        biases[..VALUE_HEADS].iter_mut().for_each(|bias| *bias = bias.saturating_neg());
    }
    let shifts = sources().map(|it| general.head_shifts[it]).collect();
    Network::new(length * Block::LEN, rows, heads, biases, shifts, Vec::new())
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use shakmaty::Move;
    use tabiya_rules::Position;
    use tabiya_rules::notation::rule_file::parse;

    use crate::eval::kernels::Kernel;
    use crate::eval::{Evaluator, Networks};

    #[test]
    fn a_game_with_the_colours_exchanged_has_the_same_values_and_priors() {
        let mut rng = Rng::with_seed(1);
        for base in ["randomopening", "equinox"] {
            let mut games = [["WBB", "white", "black"], ["BWW", "black", "white"]].map(|words| {
                let [order, first, second] = words;
                let text = format!(
                    "name = 'x'\nbase = '{base}'\norder = '{order}'\nplay.first = '{first}'\n\
                     {second}.army = 'KQRRBNNNPPPPPP'"
                );
                let evaluator = Evaluator::new(&Networks::embedded(), Kernel::fastest());
                (Position::start(parse(text).unwrap()), evaluator)
            });
            let flipped =
                |drop: Move| Move::Put { role: drop.role(), to: drop.to().flip_vertical() };
            while games[0].0.is_drop_phase() {
                let [(value, priors), (same_value, same_priors)] =
                    games.each_mut().map(|(position, evaluator)| {
                        let mut priors = Vec::new();
                        let setup = position.setup().unwrap();
                        evaluator.rate_drops(setup, |drop, prior| priors.push((drop, prior)));
                        (evaluator.evaluate_afresh(position), priors)
                    });
                assert!((value - same_value).abs() <= 1, "{value} {same_value}");
                assert_eq!(priors.len(), same_priors.len());
                assert!(
                    priors.iter().all(|&(it, prior)| same_priors.contains(&(flipped(it), prior)))
                );
                let (drop, _) = rng.choice(priors).unwrap();
                games[0].0 = games[0].0.after(drop);
                games[1].0 = games[1].0.after(flipped(drop));
            }
        }
    }
}
