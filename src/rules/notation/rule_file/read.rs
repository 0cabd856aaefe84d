//! What each key of a rule file means.

use arrayvec::ArrayString;
use shakmaty::{Bitboard, Board, ByColor, Color, Rank, Role};

use super::field::{ALLOWANCES, Fault, Field, TOP_KEYS, Table, VERSION, castling_word};
use super::soundness::Draft;
use crate::notation::names::{self, quoted};
use crate::variant::PLACEMENT;
use crate::{Castling, DropRules, Hand, LONGEST_NAME, MOST_QUOTAS, Quota, Rule, RuleSet, Variant};

const PLAY_KEYS: [&str; 3] = ["look-ahead", "first", "castling"];
const SIDE_KEYS: [&str; 3] = ["army", "zones", "quotas"];

/// TOML advises quotation marks for any value that it cannot read, so say what the key takes.
pub(super) fn syntax_fault(text: &str, error: &toml::de::Error) -> Fault {
    let at = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
    let (left, value) = text[..at].rsplit_once('=').unwrap_or_default();
    let is_in_list = value.trim_start().starts_with('[') && !value.contains(']');
    let is_in_value = is_in_list || !value.contains(['\n', '}']);
    let key = left.trim_end().rsplit(|c: char| !c.is_alphanumeric() && c != '-').next();
    let key = key.filter(|_| is_in_value && !error.message().starts_with("duplicate"));
    let key = key.unwrap_or_default().to_lowercase();
    let cause = if Role::ALL.map(names::role).contains(&&*key) {
        format!("'{key}' takes a list of ranks with commas, as in [2, 3, 4], and squares as \"c3\"")
    } else if key == "ranks" {
        format!("'{key}' takes a list of ranks with commas, as in [2, 3, 4]")
    } else if key == "look-ahead" || ALLOWANCES.iter().any(|&(known, _)| known == key) {
        format!("'{key}' takes true or false")
    } else if ["least", "most", "version"].contains(&&*key) {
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

    let sides = ByColor {
        white: file.section("white", &SIDE_KEYS)?,
        black: file.section("black", &SIDE_KEYS)?,
    };
    let mut reading =
        Reading { file, sides: &sides, base, draft: Draft::of(RuleSet::from(base).drops()) };
    reading.read_men()?;
    let quotas = ByColor::new_with(|color| reading.key_of(color, "quotas"));
    for color in Color::ALL.into_iter().filter(|&color| quotas[color].is_some()) {
        reading.draft.rules.sides[color].set_quotas(&[]);
    }
    reading.read_allowances()?;
    reading.for_each_table(Reading::read_zones)?;
    reading.for_each_table(Reading::read_quotas)?;
    let look_ahead = reading.read_play()?;

    let draft = reading.draft;
    draft.check_look_ahead(look_ahead)?;
    draft.check_kings(file.get("start").map_or(0, |field| field.at))?;
    for color in Color::ALL {
        draft.check_army(color, quotas[color].is_none().then_some(base))?;
    }
    draft.check_room()?;
    Ok(RuleSet::named(name, base, draft.rules))
}

struct Reading<'r, 't> {
    file: &'r Table<'t>,
    /// `[white]` and `[black]`.
    sides: &'r ByColor<Table<'t>>,
    base: Variant,
    draft: Draft,
}

impl<'t> Reading<'_, 't> {
    /// The side's own, or else the one for both.
    fn key_of(&self, color: Color, key: &str) -> Option<Field<'t>> {
        self.sides[color].get(key).or_else(|| self.file.get(key))
    }

    /// Reads what holds for both sides, and then what holds for each instead.
    fn for_each_table(
        &mut self,
        read: fn(&mut Self, &Table, &[Color]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (file, sides) = (self.file, self.sides);
        read(self, file, &Color::ALL)?;
        Color::ALL.into_iter().try_for_each(|color| read(self, &sides[color], &[color]))
    }

    /// A game that keeps Placement's pawns may list them in its army and its zones, to no effect.
    fn has_placements_pawns(&self, rules: &DropRules) -> bool {
        self.base == Variant::Placement && rules.start() == PLACEMENT.start()
    }

    fn read_men(&mut self) -> Result<(), Fault> {
        let start = self.file.get("start");
        let mut rules = self.draft.rules;
        if let Some(field) = start {
            let board = field.board()?;
            if board.pawns().intersects(Bitboard::BACKRANKS) {
                return Err(field.fault("pawns never start on the first or last rank"));
            }
            rules.set_start(&board);
            self.draft.rules.set_start(&Board::empty());
        }
        self.file.get("army").map(Field::army).transpose()?;
        for color in Color::ALL {
            let army = self.key_of(color, "army");
            if let Some(field) = army {
                let mut hand = Hand::of(field.army()?);
                if self.has_placements_pawns(&rules) && hand.count(Role::Pawn) == 8 {
                    hand = hand.without_pawns();
                }
                (rules.sides[color].army, self.draft.rules.sides[color].army) = (hand, hand);
                self.draft.note(field.at);
            }
            if let Some(cause) = fault_of_men(&rules, color, self.has_placements_pawns(&rules)) {
                return Err(Fault::new(army.or(start).map_or(0, |field| field.at), cause));
            }
        }
        rules.order = self.file.get("order").map_or(Ok(rules.order), Field::order)?;
        self.draft.rules = rules;
        if let Some(field) = start {
            self.draft.note(field.at);
            if rules.drops() == 0 {
                return Err(
                    field.fault("every man starts on the board, so there is nothing to drop")
                );
            }
        }
        Ok(())
    }

    fn read_allowances(&mut self) -> Result<(), Fault> {
        let table = self.file.section("allow", &ALLOWANCES.map(|(key, _)| key))?;
        for (key, switch) in ALLOWANCES {
            if let Some(field) = table.get(key) {
                *switch(&mut self.draft.rules.allow) = field.switch()?;
                self.draft.note(field.at);
            }
        }
        Ok(())
    }

    fn read_zones(&mut self, table: &Table, colors: &[Color]) -> Result<(), Fault> {
        let table = table.section("zones", &Role::ALL.map(names::role))?;
        for role in Role::ALL {
            let Some(field) = table.get(names::role(role)) else { continue };
            let zone = field.zone()?;
            if role == Role::Pawn && zone.intersects(Bitboard::BACKRANKS) {
                return Err(field.fault("pawns never go on the first or last rank"));
            } else if role != Role::Pawn || !self.has_placements_pawns(&self.draft.rules) {
                for &color in colors {
                    self.draft.rules.sides[color].zones[role] = zone;
                }
            } else if !zone.is_superset(Rank::Second) {
                return Err(
                    field.fault("in placement the pawns start on rank 2: give another start")
                );
            }
            self.draft.note(field.at);
        }
        Ok(())
    }

    fn read_quotas(&mut self, table: &Table, colors: &[Color]) -> Result<(), Fault> {
        let Some(list) = table.get("quotas") else { return Ok(()) };
        let mut quotas = Vec::new();
        let is_theirs =
            |color: &&Color| self.key_of(**color, "quotas").is_some_and(|it| it.at == list.at);
        let colors: Vec<Color> = colors.iter().filter(is_theirs).copied().collect();
        for field in list.list("tables that each start with [[quotas]]")? {
            if quotas.len() == MOST_QUOTAS {
                return Err(field.fault(format!("a side may have {MOST_QUOTAS} quotas at most")));
            }
            quotas.push(quota(&field.table(&["men", "ranks", "least", "most", "code"])?)?);
            for &color in &colors {
                self.draft.rules.sides[color].set_quotas(&quotas);
            }
            self.draft.note(field.at);
        }
        Ok(())
    }

    /// Returns where `look-ahead` is written.
    fn read_play(&mut self) -> Result<Option<usize>, Fault> {
        let (table, rules) = (self.file.section("play", &PLAY_KEYS)?, &mut self.draft.rules);
        if let Some(field) = table.get("first") {
            rules.first = field.choice(&Color::ALL, |side| side.fold_wb("white", "black"))?;
        }
        if let Some(field) = table.get("castling") {
            let choices = [Castling::Corners, Castling::G1, Castling::Any, Castling::None];
            rules.castling = field.choice(&choices, castling_word)?;
        }
        let Some(field) = table.get("look-ahead") else { return Ok(None) };
        rules.look_ahead = field.switch()?;
        Ok(Some(field.at))
    }
}

/// Play is ordinary chess, which has its limits on a side's men.
fn fault_of_men(rules: &DropRules, color: Color, has_placements_pawns: bool) -> Option<String> {
    let (side, men) = (&rules.sides[color], rules.sides[color].men());
    let too_many = |most: &str, found: usize| {
        let with =
            if side.starters().is_empty() { "" } else { " with those that start on the board" };
        format!("an army may have {most} at most, and {} has {found}{with}", names::side(color))
    };
    Some(match (men.count(Role::King).into(), men.count(Role::Pawn).into()) {
        (0, _) => format!("an army needs its king, and {} has none", names::side(color)),
        (kings @ 2.., _) => too_many("1 king", kings),
        (_, 9..) if has_placements_pawns => {
            "in placement all eight pawns start on the board: leave them out, or give another start"
                .into()
        }
        (_, pawns @ 9..) => too_many("8 pawns", pawns),
        _ if men.len() > Hand::ARMY.len() => too_many("16 men", men.len()),
        _ => return None,
    })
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

fn quota(table: &Table) -> Result<Quota, Fault> {
    let men = table.require("men", "\"P\"")?.men()?.into_iter().collect();
    let field = table.require("ranks", "[3, 4]")?;
    let ranks = Some(field.ranks()?).filter(|ranks| !ranks.is_empty());
    let ranks = ranks.ok_or_else(|| field.expected("at least one rank"))?;
    let count = |field: Field| field.number(0..=u8::MAX, "a whole number");
    let mut quota = match table.get("least") {
        Some(field) => {
            let most = table.get("most").map_or(Ok(u8::MAX), count)?;
            let least = field.number(0..=most, "a whole number")?;
            Quota { least, ..Quota::new(men, ranks, most) }
        }
        None => Quota::new(men, ranks, count(table.require("most", "2")?)?),
    };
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
