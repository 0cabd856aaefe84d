//! The options: one table, from which UCI and XBoard both announce and set them.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use shakmaty::CastlingMode;
use tabiya_engine::{Networks, Options};
use tabiya_files::{LoadedRules, rule_file};
use tabiya_rules::RuleSet;
use tabiya_rules::notation::names::{is_called, one_word};

use crate::error::Error;

const EMPTY: &str = "<empty>";
pub const CLEAR_HASH: &str = "Clear Hash";

/// The value of every option.
#[derive(Clone, Default)]
pub struct Settings {
    pub engine: Options,
    pub variant: RuleSet,
    is_chess960: bool,
    /// `None` until the client says. It must differ from both values, since GUIs send defaults too.
    pub castling_after_drops: Option<bool>,
    pub shows_wdl: bool,
    /// One for each name, the latest last.
    rule_files: Vec<LoadedRules>,
    eval_files: Vec<PathBuf>,
    /// What those hold.
    eval_networks: Networks,
}

/// An option's type, with how to read and store its value.
enum Kind {
    Spin(RangeInclusive<u64>, fn(&Options) -> u64, fn(&mut Options, u64)),
    Check(bool, fn(&mut Settings, bool)),
    SyzygyPath,
    EvalFile,
    Variant,
    CastlingAfterDrops,
    RuleFile,
    Button,
}

/// How XBoard sets an option.
enum InXBoard {
    ByName,
    ByCommand(&'static str),
    Never,
}

#[rustfmt::skip]
fn table() -> [(&'static str, InXBoard, Kind); 16] {
    use InXBoard::{ByCommand, ByName, Never};
    use Kind::{Button, Check, Spin};
    [
        ("Hash", ByCommand("memory"),
            Spin(Options::HASH_MB, |o| o.hash_mb as u64, |o, mb| o.hash_mb = mb as usize)),
        (CLEAR_HASH, Never, Button),
        ("Threads", ByCommand("cores"),
            Spin(Options::THREADS, |o| o.threads as u64, |o, count| o.threads = count as usize)),
        // It only tells the client that pondering is possible.
        ("Ponder", Never, Check(false, |_, _| {})),
        ("Move Overhead", ByName,
            Spin(0..=10_000, |o| o.move_overhead.as_millis() as u64,
                |o, ms| o.move_overhead = Duration::from_millis(ms))),
        ("MultiPV", ByName,
            Spin(Options::MULTI_PV, |o| o.multi_pv as u64, |o, lines| o.multi_pv = lines as usize)),
        ("UCI_Variant", Never, Kind::Variant),
        ("UCI_Chess960", Never, Check(false, |s, on| s.is_chess960 = on)),
        ("Castling After Drops", Never, Kind::CastlingAfterDrops),
        ("Variety", ByName,
            Spin(Options::VARIETY, |o| o.variety.into(), |o, cp| o.variety = cp as u32)),
        ("Seed", ByName, Spin(0..=i32::MAX as u64, |o| o.seed, |o, seed| o.seed = seed)),
        ("UCI_ShowWDL", Never, Check(false, |s, on| s.shows_wdl = on)),
        ("Skill Level", ByName,
            Spin(0..=Options::FULL_SKILL.into(), |o| o.skill_level.into(),
                |o, level| o.skill_level = level as u8)),
        ("SyzygyPath", ByCommand("egtpath"), Kind::SyzygyPath),
        ("EvalFile", ByName, Kind::EvalFile),
        (rule_file::OPTION, ByName, Kind::RuleFile),
    ]
}

/// The `option` lines, each with its line break.
pub fn uci_announcement(settings: &Settings) -> String {
    let lines = table().map(|(name, _, kind)| {
        let kind = match kind {
            Kind::Spin(range, value, _) => {
                let (default, (min, max)) = (value(&Options::default()), range.into_inner());
                format!("spin default {default} min {min} max {max}")
            }
            Kind::Check(default, _) => format!("check default {default}"),
            Kind::SyzygyPath | Kind::EvalFile | Kind::RuleFile => format!("string default {EMPTY}"),
            Kind::Variant => {
                let names: Vec<String> = settings.games().map(|it| one_word(&it)).collect();
                format!("combo default {} var {}", RuleSet::default(), names.join(" var "))
            }
            Kind::CastlingAfterDrops => "combo default auto var auto var true var false".to_owned(),
            Kind::Button => "button".to_owned(),
        };
        format!("option name {name} type {kind}\n")
    });
    #[cfg(feature = "tuning")]
    let lines = [lines.concat(), tuning::announcement()];
    lines.concat()
}

/// The `option` features, with the values that they have now.
pub fn xboard_announcement(settings: &Settings) -> impl Iterator<Item = String> {
    table().into_iter().filter_map(move |(name, in_xboard, kind)| match (in_xboard, kind) {
        (InXBoard::ByName, Kind::Spin(range, value, _)) => {
            let (value, (min, max)) = (value(&settings.engine), range.into_inner());
            Some(format!("option=\"{name} -spin {value} {min} {max}\""))
        }
        (InXBoard::ByName, Kind::EvalFile) => {
            let paths = std::env::join_paths(&settings.eval_files).unwrap_or_default();
            Some(format!("option=\"{name} -file {}\"", paths.display()))
        }
        (InXBoard::ByName, Kind::RuleFile) => Some(format!("option=\"{name} -file \"")),
        _ => None,
    })
}

/// The settings with one option changed, by XBoard's `option` or by a command of its own.
pub fn with_xboard(settings: &Settings, name: &str, value: &str) -> Result<Settings, Error> {
    let found = table().into_iter().find(|(known, in_xboard, _)| match in_xboard {
        InXBoard::ByName => *known == name,
        InXBoard::ByCommand(command) => *command == name,
        InXBoard::Never => false,
    });
    let (.., mut kind) = found.ok_or_else(|| Error::Unknown("option", name.into()))?;
    if let (Kind::Spin(range, ..), Ok(small)) = (&mut kind, value.parse::<u8>()) {
        // The engine checks it, in words that suit the dialog box in which XBoard shows them.
        *range = small.into()..=small.into();
    }
    settings.clone().with(name, kind, value)
}

impl Settings {
    pub fn castling(&self) -> CastlingMode {
        CastlingMode::from_chess960(self.is_chess960)
    }

    /// The built-in games, and those of the rule files that were loaded.
    pub fn games(&self) -> impl Iterator<Item = RuleSet> {
        RuleSet::built_in().chain(self.rule_files.iter().map(|file| file.rules))
    }

    pub fn game_named(&self, name: &str) -> Result<RuleSet, Error> {
        let advice = match self.rule_files.last() {
            _ if rule_file::is_toml(Path::new(name)) => {
                format!(", or load that file with the option {}", rule_file::OPTION)
            }
            Some(last) => format!(", or a loaded game such as {}", last.rules),
            None => String::new(),
        };
        let loaded = self.games().find(|rules| is_called(rules, name));
        name.parse().or_else(|unknown| loaded.ok_or(Error::Variant(unknown, advice)))
    }

    /// These settings with one option changed.
    pub fn with_uci(&self, name: &str, value: &str) -> Result<Self, Error> {
        #[cfg(feature = "tuning")]
        if let Some(outcome) = tuning::set(name, value) {
            return outcome.map(|()| self.clone());
        }
        let found = table().into_iter().find(|(known, ..)| known.eq_ignore_ascii_case(name));
        let (name, _, kind) = found.ok_or_else(|| Error::Unknown("option", name.into()))?;
        self.clone().with(name, kind, value)
    }

    fn with(mut self, name: &str, kind: Kind, value: &str) -> Result<Self, Error> {
        let paths = || Options::paths(if value == EMPTY { "" } else { value });
        let switch =
            |words| value.to_lowercase().parse().map_err(|_| Error::bad_value(name, words, value));
        match kind {
            Kind::Spin(range, _, store) => store(&mut self.engine, spin(name, value, &range)?),
            Kind::Check(_, store) => store(&mut self, switch("true or false")?),
            Kind::CastlingAfterDrops => {
                let is_on =
                    (!value.eq_ignore_ascii_case("auto")).then(|| switch("auto, true or false"));
                self.castling_after_drops = is_on.transpose()?;
            }
            Kind::SyzygyPath => self.engine.syzygy_folders = paths(),
            Kind::EvalFile if paths() != self.eval_files => {
                self.eval_files = paths();
                self.eval_networks = rule_file::load_networks(&self.eval_files)?;
            }
            Kind::Variant => self.variant = self.game_named(value)?,
            Kind::RuleFile if !value.is_empty() && value != EMPTY => {
                let loaded = rule_file::load(Path::new(value))?;
                let name = loaded.rules.to_string();
                if is_called(&self.variant, &name) {
                    self.variant = loaded.rules;
                }
                self.rule_files.retain(|file| !is_called(&file.rules, &name));
                self.rule_files.push(loaded);
            }
            Kind::EvalFile | Kind::RuleFile | Kind::Button => {}
        }
        let learned = self.rule_files.iter().map(|file| &file.networks);
        self.engine.networks = learned.chain([&self.eval_networks]).collect();
        Ok(self)
    }
}

fn spin<T: FromStr + PartialOrd + Display>(
    name: &str,
    value: &str,
    range: &RangeInclusive<T>,
) -> Result<T, Error> {
    let expected = format!("a whole number from {} to {}", range.start(), range.end());
    let number = value.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| Error::bad_value(name, expected, value))
}

#[cfg(feature = "tuning")]
mod tuning {
    use std::sync::atomic::Ordering::Relaxed;

    use tabiya_engine::search::tunables::{ALL, Tunable};

    /// Each option is followed by its line for an SPSA tuner, in OpenBench's format.
    pub fn announcement() -> String {
        let line = |Tunable { name, value, range, step }: &Tunable| {
            let (default, min, max) = (value.load(Relaxed), range.start(), range.end());
            format!(
                "option name {name} type spin default {default} min {min} max {max}\n\
                 info string {name}, int, {default}, {min}, {max}, {step}, 0.002\n"
            )
        };
        ALL.iter().map(line).collect()
    }

    /// Gives `None` if no tunable has this name.
    pub fn set(name: &str, value: &str) -> Option<Result<(), super::Error>> {
        let tunable = ALL.iter().find(|tunable| tunable.name.eq_ignore_ascii_case(name))?;
        let number = super::spin(tunable.name, value, &tunable.range);
        Some(number.map(|number| tunable.value.store(number, Relaxed)))
    }
}
