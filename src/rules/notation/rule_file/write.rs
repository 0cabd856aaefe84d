//! Rules as TOML: a whole file for people, or one line for a PGN tag.

use shakmaty::Role;

use super::field::{ALLOWANCES, VERSION, castling_word};
use crate::notation::names;
use crate::{DropRules, Quota, Ranks, Roles, RuleSet};

/// The whole rule file, with every key. Under a name that is not a built-in game's, it reads back
/// as the same rules. Chess has no drops, and so no file that can be read.
pub fn text(rules: &RuleSet) -> String {
    let (drops, base) = (rules.drops(), rules.base());
    let name = rules.to_string().replace('\\', r"\\").replace('"', "\\\"");
    let mut top = vec![
        format!("version = {VERSION}"),
        format!("name = \"{name}\""),
        format!("base = \"{base}\""),
        army(drops),
    ];
    top.extend(drops.quotas().next().is_none().then(|| "quotas = []".to_owned()));
    let [zones, allow, play] = sections(drops).map(|(name, keys)| (format!("[{name}]"), keys));
    let quotas = drops.quotas().map(|quota| ("[[quotas]]".to_owned(), quota_keys(quota)));
    let tables = [zones].into_iter().chain(quotas).chain([allow, play]);
    let tables = tables.map(|(heading, keys)| format!("\n{heading}\n{}\n", keys.join("\n")));
    top.join("\n") + "\n" + &tables.collect::<String>()
}

/// An inline table of what differs from the base. It has no name, and nothing that PGN escapes.
#[doc(hidden)]
pub fn one_line(rules: &RuleSet) -> String {
    let base = RuleSet::from(rules.base());
    let (ours, usual) = (rules.drops(), base.drops());
    let table = |keys: &[String]| format!("{{{}}}", keys.join(", "));
    let mut top = vec![format!("version = {VERSION}"), format!("base = \"{base}\"")];
    top.extend((ours.army != usual.army).then(|| army(ours)));
    if !ours.quotas().eq(usual.quotas()) {
        let quotas: Vec<String> = ours.quotas().map(|quota| table(&quota_keys(quota))).collect();
        top.push(format!("quotas = [{}]", quotas.join(", ")));
    }
    for ((name, mut keys), (_, usual_keys)) in sections(ours).into_iter().zip(sections(usual)) {
        keys.retain(|key| !usual_keys.contains(key));
        top.extend((!keys.is_empty()).then(|| format!("{name} = {}", table(&keys))));
    }
    table(&top).replace(" = ", "=").replace('"', "'")
}

fn army(rules: &DropRules) -> String {
    format!("army = \"{}\"", rules.army.pieces().map(Role::upper_char).collect::<String>())
}

fn sections(rules: &DropRules) -> [(&'static str, Vec<String>); 3] {
    let zone = |role| format!("{} = {}", names::role(role), list(rules.zones[role]));
    let allow = ALLOWANCES.map(|(key, switch)| format!("{key} = {}", switch(&mut { rules.allow })));
    let play = [
        format!("look-ahead = {}", rules.look_ahead),
        format!("first = \"{}\"", rules.first),
        format!("castling = \"{}\"", castling_word(rules.castling)),
    ];
    [
        ("zones", Roles::ALL.iter().map(zone).collect()),
        ("allow", allow.into()),
        ("play", play.into()),
    ]
}

fn quota_keys(quota: Quota) -> Vec<String> {
    let Quota { men, ranks, most, rule } = quota;
    let mut keys = vec![
        format!("men = \"{}\"", men.iter().map(Role::upper_char).collect::<String>()),
        format!("ranks = {}", list(ranks)),
        format!("most = {most}"),
    ];
    keys.extend(
        (quota != Quota::new(men, ranks, most)).then(|| format!("code = \"{}\"", rule.code())),
    );
    keys
}

fn list(ranks: Ranks) -> String {
    format!("{:?}", ranks.numbers().collect::<Vec<_>>())
}
