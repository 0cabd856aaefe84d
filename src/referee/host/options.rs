//! The options that a program declares, in either protocol, and whether it takes a value.

use std::ops::RangeInclusive;

use tabiya_rules::notation::names::quoted;

use super::program::{Fault, Program};

/// UCI's names and XBoard's for the same settings, so that one `--each` suits both protocols.
const SYNONYMS: [[&str; 2]; 3] =
    [["Hash", "memory"], ["Threads", "cores"], ["SyzygyPath", "egtpath syzygy"]];

enum Kind {
    Spin(RangeInclusive<i64>),
    /// With the protocol's words for off and on.
    Check([&'static str; 2]),
    Combo(Vec<String>),
    Button,
    Text,
}

struct Declared {
    name: String,
    kind: Kind,
    /// The command that sets it, and what joins that to a value.
    command: (String, &'static str),
}

#[derive(Default)]
pub(super) struct Options(Vec<Declared>);

impl Options {
    /// Takes note of an `option` line. Any other is passed over.
    pub fn declare_uci(&mut self, line: &str) {
        let parts = line.strip_prefix("option name ").and_then(|it| it.split_once(" type "));
        let Some((name, rest)) = parts.map(|(name, rest)| (name.trim(), rest)) else { return };
        let after = |word| rest.split_whitespace().skip_while(|&it| it != word).nth(1);
        let kind = match rest.split_whitespace().next() {
            Some("spin") => spin(after("min"), after("max")),
            Some("check") => Kind::Check(["false", "true"]),
            Some("combo") => combo(rest.split(" var ").skip(1)),
            Some("button") => Kind::Button,
            _ => Kind::Text,
        };
        self.declare(name, kind, (format!("setoption name {name}"), " value "));
    }

    /// Takes note of a feature, if it declares anything that can be set.
    pub fn declare_xboard(&mut self, feature: &str, value: &str) {
        let mut own = |name: &str, kind| self.declare(name, kind, (name.to_owned(), " "));
        match (feature, value, value.split_once(" -")) {
            ("memory", "1", _) => own("memory", Kind::Spin(0..=i64::MAX)),
            ("smp", "1", _) => own("cores", Kind::Spin(1..=i64::MAX)),
            ("egt", ..) => {
                value.split(',').for_each(|it| own(&format!("egtpath {}", it.trim()), Kind::Text));
            }
            ("option", _, Some((name, rest))) => {
                let (kind, rest) = rest.split_once(' ').unwrap_or((rest, ""));
                let mut bounds = rest.split_whitespace().skip(1);
                let kind = match kind {
                    "spin" | "slider" => spin(bounds.next(), bounds.next()),
                    "check" => Kind::Check(["0", "1"]),
                    "combo" => combo(rest.split("///").map(|it| it.trim().trim_start_matches('*'))),
                    "button" | "save" | "reset" => Kind::Button,
                    _ => Kind::Text,
                };
                self.declare(name, kind, (format!("option {name}"), "="));
            }
            _ => {}
        }
    }

    fn declare(&mut self, name: &str, kind: Kind, command: (String, &'static str)) {
        self.0.retain(|known| known.name != name);
        self.0.push(Declared { name: name.to_owned(), kind, command });
    }

    fn get(&self, name: &str) -> Option<&Declared> {
        let find = |name: &str| self.0.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        let synonyms = SYNONYMS.iter().find(|it| it.iter().any(|it| it.eq_ignore_ascii_case(name)));
        find(name).or_else(|| synonyms?.iter().find_map(|name| find(name)))
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn offers(&self, name: &str, choice: &str) -> bool {
        let kind = self.get(name).map(|option| &option.kind);
        matches!(kind, Some(Kind::Combo(choices)) if choices.iter().any(|known| known == choice))
    }

    /// The command that sets an option. Many programs ignore a value that is not spelled their way.
    pub fn command(&self, name: &str, value: &str) -> Result<String, Fault> {
        let unknown = || Fault::Unfit(format!("has no option {}", quoted(name)));
        let Declared { kind, command: (command, joint), .. } =
            self.get(name).ok_or_else(unknown)?;
        let refusal = |expected: &str| {
            let (name, value) = (quoted(name), quoted(value));
            Fault::Unfit(format!("cannot be set up: {name} takes {expected}, not {value}"))
        };
        let value = match (kind, value.to_lowercase().as_str()) {
            (Kind::Spin(range), _) => {
                let number = value.parse().ok().filter(|number| range.contains(number));
                number.ok_or_else(|| refusal(&describe(range)))?.to_string()
            }
            (Kind::Check([off, _]), "false" | "0") => (*off).to_owned(),
            (Kind::Check([_, on]), "true" | "1" | "") => (*on).to_owned(),
            (Kind::Check(_), _) => return Err(refusal("true or false")),
            (Kind::Combo(choices), _) => {
                let exact = choices.iter().find(|it| *it == value);
                let choice = exact.or(choices.iter().find(|it| it.eq_ignore_ascii_case(value)));
                choice.ok_or_else(|| refusal(&choices.join(" or ")))?.clone()
            }
            (Kind::Button, "" | "true") | (Kind::Text, "") => return Ok(command.clone()),
            (Kind::Button, _) => return Err(refusal("no value")),
            (Kind::Text, _) => value.to_owned(),
        };
        Ok(format!("{command}{joint}{value}"))
    }

    /// The command that sets `Seed` within its range, and never to the zero that asks for a fresh one.
    pub fn seed_command(&self, seed: u64) -> Option<String> {
        let (least, most) = match &self.get("Seed")?.kind {
            Kind::Spin(range) => (1.max(*range.start()), i64::from(i32::MAX).min(*range.end())),
            _ => (1, i32::MAX.into()),
        };
        let offset = seed % (u64::try_from(most.checked_sub(least)?).ok()? + 1);
        self.command("Seed", &(least + offset as i64).to_string()).ok()
    }
}

fn spin(least: Option<&str>, most: Option<&str>) -> Kind {
    let bound = |word: Option<&str>, usual| word.and_then(|it| it.parse().ok()).unwrap_or(usual);
    Kind::Spin(bound(least, i64::MIN)..=bound(most, i64::MAX))
}

fn combo<'a>(choices: impl Iterator<Item = &'a str>) -> Kind {
    let choices: Vec<String> = choices.map(|choice| choice.trim().to_owned()).collect();
    if choices.is_empty() { Kind::Text } else { Kind::Combo(choices) }
}

fn describe(range: &RangeInclusive<i64>) -> String {
    match (*range.start(), *range.end()) {
        (i64::MIN, i64::MAX) => "a whole number".to_owned(),
        (least, i64::MAX) => format!("a whole number from {least}"),
        (least, most) => format!("a whole number from {least} to {most}"),
    }
}

/// Whether the value may name a file, which no declaration can vouch for.
pub(super) fn is_text(value: &str) -> bool {
    let is_switch = ["", "<empty>", "true", "false"].contains(&value.to_lowercase().as_str());
    !is_switch && value.parse::<i64>().is_err()
}

/// Whether a line says that one of the program's options did not take. Neither protocol has a word
/// for that. An outright error counts, and so does any mishap with a text option that it names.
pub(super) fn is_complaint(line: &str, program: &Program) -> bool {
    const ERRORS: [&str; 4] = ["error", "tellusererror", "no such option", "unknown option"];
    const SETTERS: [&str; 4] = ["option", "memory", "cores", "egtpath"];
    const MISHAPS: [&str; 9] = [
        "error",
        "warning",
        "fail",
        "cannot",
        "can't",
        "could not",
        "unable",
        "not found",
        "invalid",
    ];
    let line = line.to_lowercase();
    let line = line.strip_prefix("info string ").unwrap_or(&line);
    // An XBoard program says this of any command that it does not know.
    if let Some((_, command)) = line.strip_prefix("error (").and_then(|it| it.split_once("): ")) {
        return SETTERS.iter().any(|setter| command.starts_with(setter));
    }
    let is_about = |(name, value): &(String, String)| {
        let (name, value) = (name.to_lowercase(), value.to_lowercase());
        let subject = name.trim_end_matches("file").trim_end_matches("path").trim();
        let is_named = line.contains(&value) || (!subject.is_empty() && line.contains(subject));
        let rest = line.replace(&value, "");
        (is_named && MISHAPS.iter().any(|word| rest.contains(word)))
            || (subject == "syzygy" && line.starts_with("found 0 "))
    };
    ERRORS.iter().any(|word| line.starts_with(word))
        || program.options.iter().filter(|(_, value)| is_text(value)).any(is_about)
}
