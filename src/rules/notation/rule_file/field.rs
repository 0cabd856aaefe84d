//! A rule file's keys, and TOML's values as the types that they take, each with its place in the text.

use std::ops::RangeInclusive;

use shakmaty::{Bitboard, Board, Color, Role, Square};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::notation::names::{self, excerpt, quoted};
use crate::{Allow, Castling, Order, Ranks};

pub(super) const TOP_KEYS: [&str; 12] = [
    "version", "name", "base", "army", "start", "order", "zones", "quotas", "allow", "play",
    "white", "black",
];
pub(super) const VERSION: u8 = 1;

pub(super) type Switch = fn(&mut Allow) -> &mut bool;
pub(super) const ALLOWANCES: [(&str, Switch); 5] = [
    ("doubled-pawns", |allow| &mut allow.doubled_pawns),
    ("connected-rooks", |allow| &mut allow.connected_rooks),
    ("same-colour-bishops", |allow| &mut allow.same_colour_bishops),
    ("attacks-on-kings", |allow| &mut allow.attacks_on_kings),
    ("attacking-drops", |allow| &mut allow.attacking_drops),
];

pub(super) fn castling_word(castling: Castling) -> &'static str {
    match castling {
        Castling::Corners => "corners",
        Castling::G1 => "g1",
        Castling::None => "none",
        Castling::Any => "any",
    }
}

const LETTERS: &str = "some of the letters K, Q, R, B, N and P";

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| c != ' ' && c != ',')
}

pub(super) struct Fault {
    /// In bytes.
    pub at: usize,
    pub cause: String,
}

impl Fault {
    pub(super) fn new(at: usize, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into() }
    }
}

/// Its keys are read in either letter case.
#[derive(Default)]
pub(super) struct Table<'t> {
    at: usize,
    /// In the order of the text.
    fields: Vec<Field<'t>>,
}

impl<'t> Table<'t> {
    pub(super) fn of_file(table: &'t DeTable<'t>) -> Self {
        let field = |(key, value): (&'t Spanned<toml::de::DeString>, &'t Spanned<DeValue>)| Field {
            key: key.get_ref(),
            at: key.span().start,
            value: value.get_ref(),
        };
        let mut fields: Vec<Field> = table.iter().map(field).collect();
        fields.sort_by_key(|field| field.at);
        Self { at: 0, fields }
    }

    /// Refuses any other key, and any that comes twice.
    pub(super) fn check_keys(&self, known: &[&str]) -> Result<(), Fault> {
        for field in &self.fields {
            let key = quoted(field.key);
            if !known.iter().any(|known| known.eq_ignore_ascii_case(field.key)) {
                let choices = names::listed(known, "and");
                return Err(field.fault(format!("unknown key {key}: here the keys are {choices}")));
            } else if self.get(field.key).is_some_and(|first| first.at != field.at) {
                return Err(field.fault(format!("the key {key} comes twice")));
            }
        }
        Ok(())
    }

    pub(super) fn get(&self, key: &str) -> Option<Field<'t>> {
        self.fields.iter().copied().find(|field| field.key.eq_ignore_ascii_case(key))
    }

    pub(super) fn require(&self, key: &str, example: &str) -> Result<Field<'t>, Fault> {
        let missing = || format!("the key '{key}' is missing, as in {key} = {example}");
        self.get(key).ok_or_else(|| Fault::new(self.at, missing()))
    }

    /// The table of this name, with these keys at most. One that is left out is empty.
    pub(super) fn section(&self, key: &str, known: &[&str]) -> Result<Self, Fault> {
        self.get(key).map_or_else(|| Ok(Self::default()), |field| field.table(known))
    }
}

/// A key and its value, or one of the values in its list.
#[derive(Clone, Copy)]
pub(super) struct Field<'t> {
    key: &'t str,
    pub at: usize,
    value: &'t DeValue<'t>,
}

impl<'t> Field<'t> {
    pub(super) fn fault(self, cause: impl Into<String>) -> Fault {
        Fault::new(self.at, cause)
    }

    pub(super) fn expected(self, what: &str) -> Fault {
        let found = match self.value {
            DeValue::String(text) => format!("the text {}", quoted(text)),
            DeValue::Integer(number) => excerpt(&number.to_string()),
            DeValue::Float(number) => excerpt(number.as_str()),
            DeValue::Boolean(switch) => switch.to_string(),
            DeValue::Datetime(_) => "a date".to_owned(),
            DeValue::Array(items) if items.is_empty() => "an empty list".to_owned(),
            DeValue::Array(_) => "a list".to_owned(),
            DeValue::Table(_) => "a table".to_owned(),
        };
        self.fault(format!("{} takes {what}, not {found}", quoted(self.key)))
    }

    pub(super) fn text(self) -> Result<&'t str, Fault> {
        self.value.as_str().map(str::trim).ok_or_else(|| self.expected("text in quotation marks"))
    }

    pub(super) fn switch(self) -> Result<bool, Fault> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub(super) fn whole_number(self) -> Option<i64> {
        let number = self.value.as_integer()?;
        i64::from_str_radix(number.as_str(), number.radix()).ok()
    }

    pub(super) fn number(self, range: RangeInclusive<u8>, what: &str) -> Result<u8, Fault> {
        let number = self.whole_number().and_then(|number| u8::try_from(number).ok());
        let expected =
            || self.expected(&format!("{what} from {} to {}", range.start(), range.end()));
        number.filter(|number| range.contains(number)).ok_or_else(expected)
    }

    pub(super) fn choice<T: Copy>(
        self,
        all: &[T],
        word: fn(T) -> &'static str,
    ) -> Result<T, Fault> {
        let text = self.value.as_str().unwrap_or_default().trim();
        all.iter().copied().find(|&it| word(it).eq_ignore_ascii_case(text)).ok_or_else(|| {
            let words: Vec<String> = all.iter().map(|&it| format!("\"{}\"", word(it))).collect();
            self.expected(&names::listed(&words, "or"))
        })
    }

    pub(super) fn men(self) -> Result<Vec<Role>, Fault> {
        let some = Some(self.army()?).filter(|men| !men.is_empty());
        some.ok_or_else(|| self.expected(LETTERS))
    }

    /// It may have no man.
    pub(super) fn army(self) -> Result<Vec<Role>, Fault> {
        let text = self.text()?;
        // In a FEN that would mean White's men and Black's.
        if text.contains(char::is_uppercase) && text.contains(char::is_lowercase) {
            let expected = "letters of one case (a side's own keys go under [white] or [black])";
            return Err(self.expected(expected));
        }
        let men: Option<_> = letters(text).map(Role::from_char).collect();
        men.ok_or_else(|| self.expected(LETTERS))
    }

    pub(super) fn order(self) -> Result<Order, Fault> {
        let side = |letter: char| Color::from_char(letter.to_ascii_lowercase());
        let turns: Option<Vec<Color>> = letters(self.text()?).map(side).collect();
        turns.and_then(|turns| Order::new(&turns)).ok_or_else(|| {
            let longest = Order::LONGEST;
            self.expected(&format!("up to {longest} letters with both W and B, such as \"WBBW\""))
        })
    }

    /// A whole FEN's other fields would promise what other keys decide, so they are refused.
    pub(super) fn board(self) -> Result<Board, Fault> {
        let text = self.text()?;
        let board = text.parse().ok().filter(|_| text.split('/').count() == 8);
        board.ok_or_else(|| {
            self.expected("the first field of a FEN alone, such as \"8/8/8/8/8/8/7P/8\"")
        })
    }

    pub(super) fn zone(self) -> Result<Bitboard, Fault> {
        let part = |item: Self| match item.value.as_str() {
            Some(name) => {
                let square = name.trim().to_ascii_lowercase().parse::<Square>();
                let expected = "ranks as bare numbers, and squares such as \"c3\"";
                square.map(Bitboard::from).map_err(|_| item.expected(expected))
            }
            None => Ok(Ranks::only(item.number(1..=8, "ranks")?).of(Color::White)),
        };
        let mut items = self.list("a list of ranks or squares, such as [2, 3, \"c4\"]")?;
        items.try_fold(Bitboard::EMPTY, |zone, item| Ok(zone | part(item)?))
    }

    pub(super) fn ranks(self) -> Result<Ranks, Fault> {
        self.list("a list of ranks such as [2, 3]")?.map(|it| it.number(1..=8, "ranks")).collect()
    }

    pub(super) fn list(self, what: &str) -> Result<impl Iterator<Item = Self>, Fault> {
        let items = self.value.as_array().ok_or_else(|| self.expected(what))?;
        Ok(items.iter().map(move |it| Self { at: it.span().start, value: it.get_ref(), ..self }))
    }

    pub(super) fn table(self, known: &[&str]) -> Result<Table<'t>, Fault> {
        let table = self.value.as_table().ok_or_else(|| self.expected("a table of keys"))?;
        let table = Table { at: self.at, ..Table::of_file(table) };
        // In TOML every key below a heading belongs to it.
        let mut strays = TOP_KEYS.iter().filter(|key| !known.contains(key));
        if let Some(stray) = strays.find_map(|key| table.get(key)) {
            let (key, heading) = (quoted(stray.key), quoted(self.key));
            let advice = "move it above the first heading";
            return Err(stray.fault(format!("unknown key {key} under {heading}: {advice}")));
        }
        table.check_keys(known)?;
        Ok(table)
    }
}
