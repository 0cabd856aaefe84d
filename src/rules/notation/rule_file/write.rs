//! Rules as TOML: a whole file for people, or one line for a PGN tag.

use shakmaty::{Bitboard, Color, Role};

use super::field::{ALLOWANCES, VERSION, castling_word};
use crate::notation::names;
use crate::{DropRules, Quota, Ranks, Roles, RuleSet, SideRules};

/// The whole rule file. It has every key, but for an empty start, the usual order, and what Black
/// has in common with White. Under a name that is not a built-in game's, it reads back as the same
/// rules. Chess has no drops, and so no file that can be read.
pub fn text(rules: &RuleSet) -> String {
    file(rules, rules.drops().start().occupied().any())
}

/// The same without a start that is the base's. Browsers keep rules under this text, so for the
/// same rules it must never change.
#[doc(hidden)]
pub fn stored_text(rules: &RuleSet) -> String {
    file(rules, false)
}

fn file(rules: &RuleSet, spells_out_start: bool) -> String {
    let (drops, base) = (rules.drops(), RuleSet::from(rules.base()));
    let (white, black) = (&drops.sides.white, &drops.sides.black);
    let name = rules.to_string().replace('\\', r"\\").replace('"', "\\\"");
    let mut top = vec![
        format!("version = {VERSION}"),
        format!("name = \"{name}\""),
        format!("base = \"{base}\""),
        army(white),
    ];
    top.extend((spells_out_start || drops.start() != base.drops().start()).then(|| start(drops)));
    top.extend((drops.order != base.drops().order).then(|| order(drops)));
    top.extend(white.quotas().next().is_none().then(|| NO_QUOTAS.to_owned()));

    let mut tables = vec![("[zones]".to_owned(), zones(white))];
    tables.extend(white.quotas().map(|quota| ("[[quotas]]".to_owned(), quota_keys(quota))));
    tables.extend(switches(drops).map(|(name, keys)| (format!("[{name}]"), keys)));

    let has_own_quotas = !black.quotas().eq(white.quotas());
    let mut own = Vec::from_iter((black.army != white.army).then(|| army(black)));
    own.extend((has_own_quotas && black.quotas().next().is_none()).then(|| NO_QUOTAS.to_owned()));
    tables.push(("[black]".to_owned(), own));
    tables.push(("[black.zones]".to_owned(), changed(zones(black), &zones(white))));
    let quotas = black.quotas().filter(|_| has_own_quotas);
    tables.extend(quotas.map(|quota| ("[[black.quotas]]".to_owned(), quota_keys(quota))));

    tables.retain(|(_, keys)| !keys.is_empty());
    let tables = tables.iter().map(|(heading, keys)| format!("\n{heading}\n{}\n", keys.join("\n")));
    top.join("\n") + "\n" + &tables.collect::<String>()
}

const NO_QUOTAS: &str = "quotas = []";

/// An inline table of what differs from the base. It has no name, and nothing that PGN escapes.
#[doc(hidden)]
pub fn one_line(rules: &RuleSet) -> String {
    let base = RuleSet::from(rules.base());
    let (ours, usual) = (rules.drops(), base.drops());
    let mut top = vec![format!("version = {VERSION}"), format!("base = \"{base}\"")];
    top.extend((ours.start() != usual.start()).then(|| start(ours)));
    top.extend((ours.order != usual.order).then(|| order(ours)));
    top.extend(differences(&ours.sides.white, &usual.sides.white));
    for ((name, keys), (_, usual_keys)) in switches(ours).into_iter().zip(switches(usual)) {
        top.extend(named_table(name, &changed(keys, &usual_keys)));
    }
    top.extend(named_table("black", &differences(&ours.sides.black, &ours.sides.white)));
    inline_table(&top).replace(" = ", "=").replace('"', "'")
}

fn differences(side: &SideRules, usual: &SideRules) -> Vec<String> {
    let mut keys = Vec::from_iter((side.army != usual.army).then(|| army(side)));
    if !side.quotas().eq(usual.quotas()) {
        let quotas: Vec<_> = side.quotas().map(|quota| inline_table(&quota_keys(quota))).collect();
        keys.push(format!("quotas = [{}]", quotas.join(", ")));
    }
    keys.extend(named_table("zones", &changed(zones(side), &zones(usual))));
    keys
}

fn changed(mut keys: Vec<String>, usual: &[String]) -> Vec<String> {
    keys.retain(|key| !usual.contains(key));
    keys
}

fn inline_table(keys: &[String]) -> String {
    format!("{{{}}}", keys.join(", "))
}

fn named_table(name: &str, keys: &[String]) -> Option<String> {
    (!keys.is_empty()).then(|| format!("{name} = {}", inline_table(keys)))
}

fn army(side: &SideRules) -> String {
    format!("army = \"{}\"", side.army.pieces().map(Role::upper_char).collect::<String>())
}

fn start(rules: &DropRules) -> String {
    format!("start = \"{}\"", rules.start())
}

fn order(rules: &DropRules) -> String {
    format!("order = \"{}\"", rules.order)
}

fn zones(side: &SideRules) -> Vec<String> {
    let zone = |role| format!("{} = {}", names::role(role), list(side.zones[role]));
    Roles::ALL.iter().map(zone).collect()
}

fn switches(rules: &DropRules) -> [(&'static str, Vec<String>); 2] {
    let allow = ALLOWANCES.map(|(key, switch)| format!("{key} = {}", switch(&mut { rules.allow })));
    let play = [
        format!("look-ahead = {}", rules.look_ahead),
        format!("first = \"{}\"", rules.first),
        format!("castling = \"{}\"", castling_word(rules.castling)),
    ];
    [("allow", allow.into()), ("play", play.into())]
}

fn quota_keys(quota: Quota) -> Vec<String> {
    let Quota { men, ranks, least, most, rule } = quota;
    let mut keys = vec![
        format!("men = \"{}\"", men.iter().map(Role::upper_char).collect::<String>()),
        format!("ranks = {}", list(ranks.of(Color::White))),
    ];
    keys.extend((least > 0).then(|| format!("least = {least}")));
    keys.extend(quota.has_most().then(|| format!("most = {most}")));
    let has_own_code = rule != Quota::new(men, ranks, most).rule;
    keys.extend(has_own_code.then(|| format!("code = \"{}\"", rule.code())));
    keys
}

/// The whole ranks by their numbers, then any other squares.
fn list(squares: Bitboard) -> String {
    let ranks = Ranks::within(squares);
    let others = squares.without(ranks.of(Color::White)).into_iter().map(|it| format!("\"{it}\""));
    let items: Vec<String> = ranks.numbers().map(|rank| rank.to_string()).chain(others).collect();
    format!("[{}]", items.join(", "))
}
