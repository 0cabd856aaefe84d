//! Rules as a player is told them.

use shakmaty::{Color, Role};

use crate::notation::{names, phrases};
use crate::{Castling, DropRules, Quota, Roles, RuleSet};

/// The rules in plain English, a sentence or two for each.
pub fn sentences(rules: &RuleSet) -> Vec<String> {
    if !rules.has_drops() {
        return vec!["This is ordinary chess, and nothing is dropped.".to_owned()];
    }
    let rules = rules.drops();
    let mut sentences = vec![army(rules)];
    sentences.extend(zones(rules));
    let can_bind = |quota: &Quota| quota.men.iter().any(|role| rules.army.holds(role));
    sentences.extend(rules.quotas().filter(can_bind).map(|quota| {
        format!("A side may have {}.", phrases::quota_limit(rules, quota, Color::White))
    }));
    sentences.extend(bans(rules).chain(play(rules)).map(str::to_owned));
    sentences
}

fn army(rules: &DropRules) -> String {
    let held = Roles::ALL.iter().filter(|&role| rules.army.holds(role));
    let men: Vec<String> = held
        .map(|role| phrases::counted(rules.army.count(role), Roles::from_iter([role])))
        .collect();
    format!(
        "{}The sides take turns, White first, to drop one man on an empty square: {} each. \
         Ranks count from a side's own edge.",
        if rules.has_placed_pawns { "The pawns start on their usual squares. " } else { "" },
        names::listed(&men, "and")
    )
}

/// One for each zone, naming all the men that have it.
fn zones(rules: &DropRules) -> impl Iterator<Item = String> {
    let held = || Roles::ALL.iter().filter(|&role| rules.army.holds(role));
    held().filter_map(move |role| {
        let alike: Vec<Role> = held().filter(|&it| rules.zones[it] == rules.zones[role]).collect();
        let men: Vec<&str> = alike.iter().copied().map(names::role).collect();
        let ranks = phrases::ranks(rules.zones[role], Color::White);
        (alike[0] == role).then(|| format!("A {} goes on {ranks}.", names::listed(&men, "or")))
    })
}

fn bans(rules: &DropRules) -> impl Iterator<Item = &'static str> {
    let (allow, has_two) = (rules.allow, |role| rules.army.count(role) >= 2);
    let bans = [
        (!allow.doubled_pawns && has_two(Role::Pawn), "A side may have only one pawn on a file."),
        (
            !allow.same_colour_bishops && has_two(Role::Bishop),
            "A side's bishops stand on squares of different colours.",
        ),
        (
            !allow.connected_rooks && has_two(Role::Rook),
            "A side's rooks are never connected: on one rank or file, something must stand between \
             them first.",
        ),
        (
            !allow.attacks_on_kings,
            "A king is not dropped on an attacked square, and no drop may attack a king.",
        ),
        (
            allow.attacks_on_kings && rules.first.is_white(),
            "Attacks on kings count for nothing, except that the last drop may not leave Black's \
             king attacked.",
        ),
        (
            allow.attacks_on_kings && rules.first.is_black(),
            "Attacks on kings count for nothing, except that neither side's last drop may leave \
             White's king attacked.",
        ),
        (!allow.attacking_drops, "A man may not be dropped where it attacks an enemy man."),
        (rules.look_ahead, "A drop is refused if the side could no longer finish its army."),
        (true, "A side with men in hand and no legal drop loses."),
    ];
    bans.into_iter().filter_map(|(holds, sentence)| holds.then_some(sentence))
}

fn play(rules: &DropRules) -> [&'static str; 2] {
    let first = rules.first.fold_wb(
        "When the hands are empty, ordinary chess starts with White to move.",
        "When the hands are empty, ordinary chess starts with Black to move, straight after \
         Black's last drop.",
    );
    let may_be_home = |role| rules.territory(Roles::from_iter([role])).contains(1);
    let castling = match rules.castling {
        _ if !may_be_home(Role::King) || !may_be_home(Role::Rook) => "There is no castling.",
        Castling::Corners => {
            "A king dropped on its usual square may castle with a rook in a corner."
        }
        Castling::G1 => {
            "A king dropped on its usual square may castle with a rook on the a-file or g-file of \
             that rank."
        }
        Castling::None => "There is no castling.",
    };
    [first, castling]
}
