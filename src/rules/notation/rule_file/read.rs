//! What each key of a rule file means, and which files make no game.

use arrayvec::ArrayString;
use shakmaty::{Color, Role};

use super::field::{ALLOWANCES, Fault, Field, TOP_KEYS, Table, VERSION, castling_word};
use crate::notation::names::{self, quoted};
use crate::notation::phrases;
use crate::{Castling, DropRules, Hand, Quota, Ranks, Roles, Rule, RuleSet, Unfinishable, Variant};
use crate::{LONGEST_NAME, MOST_QUOTAS, check_army};

const PLAY_KEYS: [&str; 3] = ["look-ahead", "first", "castling"];

/// The base's rules with the file's changes so far.
struct Draft {
    rules: DropRules,
    /// The rules after each change to the army's shape, with where that is written.
    history: Vec<(usize, DropRules)>,
}

/// TOML advises quotation marks for any value that it cannot read, so say what the key takes.
pub(super) fn syntax_fault(text: &str, error: &toml::de::Error) -> Fault {
    let at = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
    let (left, value) = text[..at].rsplit_once('=').unwrap_or_default();
    let is_in_list = value.trim_start().starts_with('[') && !value.contains(']');
    let is_in_value = is_in_list || !value.contains(['\n', '}']);
    let key = left.trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '-').next();
    let key = key.filter(|_| is_in_value && !error.message().starts_with("duplicate"));
    let key = key.unwrap_or_default().to_lowercase();
    let cause = if key == "ranks" || Role::ALL.map(names::role).contains(&&*key) {
        format!("'{key}' takes a list of ranks with commas, as in [2, 3, 4]")
    } else if key == "look-ahead" || ALLOWANCES.iter().any(|&(known, _)| known == key) {
        format!("'{key}' takes true or false")
    } else if key == "most" || key == "version" {
        format!("'{key}' takes a whole number")
    } else {
        names::excerpt(error.message())
    };
    Fault::new(at, format!("this is not TOML: {cause}"))
}

/// The name is the file's own unless one is given.
pub(super) fn rule_set(file: &Table, given_name: Option<&str>) -> Result<RuleSet, Fault> {
    // First, since a later version may have keys that this one does not know.
    file.get("version").map(check_version).transpose()?;
    check_headings(file)?;
    file.check_keys(&TOP_KEYS)?;
    let name = if let Some(name) = given_name {
        checked_name(name, 0)?
    } else {
        let field = file.require("name", "\"my-game\"")?;
        checked_name(field.text()?, field.at)?
    };
    let base = base(file.require("base", "\"equinox\"")?)?;

    let mut draft = Draft { rules: *RuleSet::from(base).drops(), history: Vec::new() };
    if let Some(field) = file.get("army") {
        draft.rules.army = army(field, draft.rules.has_placed_pawns)?;
        draft.note(field);
    }
    let quotas = file.get("quotas");
    if quotas.is_some() {
        draft.rules.set_quotas(&[]);
    }
    draft.read_allowances(file)?;
    draft.read_zones(file)?;
    quotas.map(|field| draft.read_quotas(field)).transpose()?;
    draft.read_play(file)?;
    draft.check_army(quotas.is_none().then_some(base))?;
    draft.check_room()?;
    Ok(RuleSet::named(name, base, draft.rules))
}

impl Draft {
    fn note(&mut self, change: Field) {
        self.history.push((change.at, self.rules));
    }

    fn read_allowances(&mut self, file: &Table) -> Result<(), Fault> {
        let table = file.section("allow", &ALLOWANCES.map(|(key, _)| key))?;
        for (key, switch) in ALLOWANCES {
            if let Some(field) = table.get(key) {
                *switch(&mut self.rules.allow) = field.switch()?;
                self.note(field);
            }
        }
        Ok(())
    }

    fn read_zones(&mut self, file: &Table) -> Result<(), Fault> {
        let table = file.section("zones", &Role::ALL.map(names::role))?;
        for role in Role::ALL {
            let Some(field) = table.get(names::role(role)) else { continue };
            let ranks = field.ranks()?;
            if role == Role::Pawn && !ranks.without(Ranks::span(2, 7)).is_empty() {
                return Err(field.fault("pawns never go on the first or last rank"));
            } else if role != Role::Pawn || !self.rules.has_placed_pawns {
                self.rules.zones[role] = ranks;
            } else if !ranks.contains(2) {
                return Err(field.fault("in placement the pawns start on rank 2"));
            }
            self.note(field);
        }
        Ok(())
    }

    fn read_quotas(&mut self, list: Field) -> Result<(), Fault> {
        let mut quotas = Vec::new();
        for field in list.list("tables that each start with [[quotas]]")? {
            if quotas.len() == MOST_QUOTAS {
                return Err(field.fault(format!("a game may have {MOST_QUOTAS} quotas at most")));
            }
            quotas.push(quota(&field.table(&["men", "ranks", "most", "code"])?)?);
            self.rules.set_quotas(&quotas);
            self.note(field);
        }
        Ok(())
    }

    fn read_play(&mut self, file: &Table) -> Result<(), Fault> {
        let table = file.section("play", &PLAY_KEYS)?;
        if let Some(field) = table.get("first") {
            self.rules.first = field.choice(&Color::ALL, |side| side.fold_wb("white", "black"))?;
        }
        if let Some(field) = table.get("castling") {
            let choices = [Castling::Corners, Castling::G1, Castling::None];
            self.rules.castling = field.choice(&choices, castling_word)?;
        }
        let look_ahead = table.get("look-ahead");
        if let Some(field) = look_ahead {
            self.rules.look_ahead = field.switch()?;
        }
        let shared = self.rules.shared_ranks();
        if self.rules.look_ahead && !shared.is_empty() {
            let culprit = || self.last_change_from(|rules| rules.shared_ranks().is_empty());
            let cause = format!(
                "look-ahead needs the two sides' zones to be disjoint, but both use {}: \
                 narrow the zones, or set look-ahead = false under [play]",
                phrases::ranks(shared, Color::White)
            );
            return Err(Fault::new(look_ahead.map_or_else(culprit, |field| field.at), cause));
        }
        Ok(())
    }

    /// `lender` is the base, if the file keeps its quotas.
    fn check_army(&self, lender: Option<Variant>) -> Result<(), Fault> {
        let cause = match check_army(&self.rules) {
            Ok(()) => return Ok(()),
            Err(Unfinishable::Proved) => {
                "no army can be finished under these zones, quotas and bans"
            }
            Err(Unfinishable::Presumed) => {
                "no army can be finished, as far as a long search shows: loosen the quotas"
            }
        };
        let mut without_quotas = self.rules;
        without_quotas.set_quotas(&[]);
        let cause = match lender.filter(|_| check_army(&without_quotas).is_ok()) {
            Some(base) => format!("{cause}: the quotas of {base} hold unless you give quotas = []"),
            None => cause.to_owned(),
        };
        Err(Fault::new(self.last_change_from(|rules| check_army(rules).is_ok()), cause))
    }

    fn check_room(&self) -> Result<(), Fault> {
        if self.rules.has_room_for_both_armies() {
            return Ok(());
        }
        let cause = "the two armies cannot both be finished: their zones have too few squares";
        Err(Fault::new(self.last_change_from(DropRules::has_room_for_both_armies), cause))
    }

    /// Where a change stands that turns sound rules into unsound ones. The last ones are unsound.
    fn last_change_from(&self, are_sound: impl Fn(&DropRules) -> bool) -> usize {
        let index = self.history.partition_point(|(_, rules)| are_sound(rules));
        self.history.get(index).or(self.history.last()).map_or(0, |&(at, _)| at)
    }
}

fn check_version(field: Field) -> Result<(), Fault> {
    match field.whole_number() {
        Some(version) if version == i64::from(VERSION) => Ok(()),
        Some(version) if version > i64::from(VERSION) => Err(field.fault(format!(
            "the file is of version {version}, and this Tabiya reads version {VERSION}: use a newer one"
        ))),
        _ => Err(field.expected(&format!("the number {VERSION}"))),
    }
}

fn checked_name(name: &str, at: usize) -> Result<ArrayString<LONGEST_NAME>, Fault> {
    let (name, shown) = (name.trim(), quoted(name));
    let cause = if names::parse_rules(name).is_ok() {
        format!("the name {shown} is a built-in game's: choose another")
    } else if name.contains(|c: char| c.is_control() || c == '\u{feff}') {
        format!("the name {shown} holds a line break or another control character")
    } else if !name.contains(char::is_alphanumeric) {
        format!("the name {shown} needs a letter or a digit")
    } else if let Ok(name) = ArrayString::from(name) {
        return Ok(name);
    } else {
        format!("a name may take {LONGEST_NAME} bytes at most")
    };
    Err(Fault::new(at, cause))
}

fn base(field: Field) -> Result<Variant, Fault> {
    let base = field.text()?.parse::<Variant>().ok().filter(|base| base.has_drops());
    base.ok_or_else(|| field.expected("randomopening, equinox, equinox-g1 or placement"))
}

fn army(field: Field, has_placed_pawns: bool) -> Result<Hand, Fault> {
    let army = Hand::of(field.men()?);
    if let Some(role) = Role::ALL.into_iter().find(|&it| army.count(it) > Hand::ARMY.count(it)) {
        let most = phrases::counted(Hand::ARMY.count(role), Roles::from_iter([role]));
        return Err(field.fault(format!("an army may have {most} at most")));
    }
    match army.count(Role::Pawn) {
        _ if !army.holds(Role::King) => Err(field.fault("an army needs its king")),
        _ if !has_placed_pawns => Ok(army),
        0 | 8 => Ok(army.without_pawns()),
        _ => Err(field.fault("in placement all eight pawns start on the board: leave them out")),
    }
}

fn quota(table: &Table) -> Result<Quota, Fault> {
    let men = table.require("men", "\"P\"")?.men()?.into_iter().collect();
    let field = table.require("ranks", "[3, 4]")?;
    let ranks = Some(field.ranks()?).filter(|ranks| !ranks.is_empty());
    let ranks = ranks.ok_or_else(|| field.expected("at least one rank"))?;
    let most = table.require("most", "2")?.number(0..=u8::MAX, "a whole number")?;
    let mut quota = Quota::new(men, ranks, most);
    if let Some(code) = table.get("code") {
        quota.rule =
            code.choice(&[Rule::PawnQuota, Rule::PieceQuota, Rule::FirstRank], Rule::code)?;
    }
    Ok(quota)
}

/// Names the heading that a key above all headings belongs under.
fn check_headings(file: &Table) -> Result<(), Fault> {
    let zones = Role::ALL.map(|role| (names::role(role), "zones"));
    let allowances = ALLOWANCES.map(|(key, _)| (key, "allow"));
    for (key, heading) in
        zones.into_iter().chain(allowances).chain(PLAY_KEYS.map(|key| (key, "play")))
    {
        if let Some(stray) = file.get(key) {
            return Err(stray.fault(format!("unknown key '{key}': move it under [{heading}]")));
        }
    }
    Ok(())
}
