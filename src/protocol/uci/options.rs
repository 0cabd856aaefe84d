//! The UCI options: one table, for announcing them and for setting them.

use std::fmt::{Display, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use shakmaty::CastlingMode;

use super::info::Dialect;
use crate::engine::Options;
use crate::notation::names::quoted;
use crate::rules::Variant;

const EMPTY: &str = "<empty>";
pub(super) const CLEAR_HASH: &str = "Clear Hash";

/// The value of every option.
#[derive(Clone)]
pub(super) struct Settings {
    pub engine: Options,
    pub dialect: Dialect,
    pub variant: Variant,
    pub castling_after_drops: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: Options::default(),
            dialect: Dialect { castling: CastlingMode::Standard, shows_wdl: false },
            variant: Variant::default(),
            castling_after_drops: true,
        }
    }
}

/// An option's type, with its default and how to store a value.
enum Kind {
    Spin(u64, RangeInclusive<u64>, fn(&mut Settings, u64)),
    Check(bool, fn(&mut Settings, bool)),
    Paths(fn(&mut Settings, Vec<PathBuf>)),
    Variant,
    Button,
}

fn table() -> [(&'static str, Kind); 15] {
    use Kind::{Button, Check, Paths, Spin};
    let default = Options::default();
    let overhead = default.move_overhead.as_millis() as u64;
    [
        (
            "Hash",
            Spin(default.hash_mb as u64, Options::HASH_MB, |s, mb| s.engine.hash_mb = mb as usize),
        ),
        (CLEAR_HASH, Button),
        ("Threads", Spin(1, Options::THREADS, |s, count| s.engine.threads = count as usize)),
        // It only tells the client that pondering is possible.
        ("Ponder", Check(false, |_, _| {})),
        (
            "Move Overhead",
            Spin(overhead, 0..=10_000, |s, ms| s.engine.move_overhead = Duration::from_millis(ms)),
        ),
        ("MultiPV", Spin(1, Options::MULTI_PV, |s, lines| s.engine.multi_pv = lines as usize)),
        ("UCI_Variant", Kind::Variant),
        (
            "UCI_Chess960",
            Check(false, |s, on| s.dialect.castling = CastlingMode::from_chess960(on)),
        ),
        ("Castling After Drops", Check(true, |s, on| s.castling_after_drops = on)),
        ("Variety", Spin(0, Options::VARIETY, |s, cp| s.engine.variety = cp as u32)),
        ("Seed", Spin(0, 0..=i32::MAX as u64, |s, seed| s.engine.seed = seed)),
        ("UCI_ShowWDL", Check(false, |s, on| s.dialect.shows_wdl = on)),
        (
            "Skill Level",
            Spin(default.skill_level.into(), 0..=Options::FULL_SKILL.into(), |s, level| {
                s.engine.skill_level = level as u8;
            }),
        ),
        ("SyzygyPath", Paths(|s, folders| s.engine.syzygy_folders = folders)),
        ("EvalFile", Paths(|s, files| s.engine.network_files = files)),
    ]
}

/// The `option` lines, each with its line break.
pub(super) fn announcement() -> String {
    let mut lines = String::new();
    for (name, kind) in table() {
        let kind = match kind {
            Kind::Spin(default, range, _) => {
                format!("spin default {default} min {} max {}", range.start(), range.end())
            }
            Kind::Check(default, _) => format!("check default {default}"),
            Kind::Paths(_) => format!("string default {EMPTY}"),
            Kind::Variant => Variant::ALL
                .iter()
                .fold(format!("combo default {}", Variant::default()), |text, variant| {
                    format!("{text} var {variant}")
                }),
            Kind::Button => "button".to_owned(),
        };
        let _ = writeln!(lines, "option name {name} type {kind}");
    }
    #[cfg(feature = "tuning")]
    lines.push_str(&tuning::announcement());
    lines
}

impl Settings {
    /// These settings with one option changed.
    pub(super) fn with(&self, name: &str, value: &str) -> Result<Self, String> {
        let mut changed = self.clone();
        #[cfg(feature = "tuning")]
        if let Some(outcome) = tuning::set(name, value) {
            return outcome.map(|()| changed);
        }
        let known = table().into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let (name, kind) = known.ok_or_else(|| format!("unknown option {}", quoted(name)))?;
        match kind {
            Kind::Spin(_, range, store) => {
                store(&mut changed, spin(name, value, &range)?);
            }
            Kind::Check(_, store) => {
                store(
                    &mut changed,
                    value
                        .to_lowercase()
                        .parse()
                        .map_err(|_| refusal(name, value, "true or false"))?,
                );
            }
            Kind::Paths(store) => {
                store(&mut changed, Options::paths(if value == EMPTY { "" } else { value }));
            }
            Kind::Variant => changed.variant = value.parse().map_err(|error| format!("{error}"))?,
            Kind::Button => {}
        }
        Ok(changed)
    }
}

fn spin<T: FromStr + PartialOrd + Display>(
    name: &str,
    value: &str,
    range: &RangeInclusive<T>,
) -> Result<T, String> {
    let expected = format!("a whole number from {} to {}", range.start(), range.end());
    let number = value.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| refusal(name, value, &expected))
}

fn refusal(name: &str, value: &str, expected: &str) -> String {
    format!("{name} takes {expected}, not {}", quoted(value))
}

#[cfg(feature = "tuning")]
mod tuning {
    use std::sync::atomic::Ordering::Relaxed;

    use crate::search::tunables::{ALL, Tunable};

    /// Each option is followed by its line for an SPSA tuner, in OpenBench's format.
    pub(super) fn announcement() -> String {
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
    pub(super) fn set(name: &str, value: &str) -> Option<Result<(), String>> {
        let tunable = ALL.iter().find(|tunable| tunable.name.eq_ignore_ascii_case(name))?;
        let number = super::spin(tunable.name, value, &tunable.range);
        Some(number.map(|number| tunable.value.store(number, Relaxed)))
    }
}
