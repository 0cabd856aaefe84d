//! What the engine announces: its features, its options and each variant's board.

use std::str::FromStr;
use std::time::Duration;

use crate::engine::Options;
use crate::notation::{self, names::quoted};
use crate::rules::{Position, Variant};

/// XBoard's name for Chess960.
pub(super) const CHESS960: &str = "fischerandom";

/// The reply to `protover`.
pub(super) fn announcement(options: &Options) -> String {
    let with_drops = Variant::ALL.iter().filter(|variant| variant.has_drops());
    let variants = with_drops.map(Variant::to_string).collect::<Vec<_>>().join(",");
    let Options { multi_pv, variety, seed, skill_level, network_files, .. } = options;
    let networks = std::env::join_paths(network_files).unwrap_or_default();
    let features = [
        format!("myname=\"Tabiya {}\"", env!("CARGO_PKG_VERSION")),
        format!("variants=\"normal,{CHESS960},{variants}\""),
        "ping=1 setboard=1 playother=1 usermove=1 highlight=1 exclude=1".to_owned(),
        "memory=1 smp=1 egt=\"syzygy\" colors=0 sigint=0 sigterm=0 nps=0".to_owned(),
        format!("option=\"Skill Level -spin {skill_level} 0 {}\"", Options::FULL_SKILL),
        format!("option=\"Variety -spin {variety} 0 {}\"", Options::VARIETY.end()),
        format!("option=\"Seed -spin {seed} 0 {}\"", i32::MAX),
        format!("option=\"MultiPV -spin {multi_pv} 1 {}\"", Options::MULTI_PV.end()),
        format!("option=\"Move Overhead -spin {} 0 10000\"", options.move_overhead.as_millis()),
        format!("option=\"EvalFile -file {}\"", networks.display()),
        "done=1".to_owned(),
    ];
    features.map(|feature| format!("feature {feature}")).join("\n")
}

/// The options with one changed, by `option` or by a command of its own. The engine checks ranges.
pub(super) fn with_option(options: &Options, name: &str, value: &str) -> Result<Options, String> {
    fn number<T: FromStr>(name: &str, value: &str) -> Result<T, String> {
        value.parse().map_err(|_| format!("{name} cannot be {}", quoted(value)))
    }
    let mut options = options.clone();
    match name {
        "memory" => options.hash_mb = number(name, value)?,
        "cores" => options.threads = number(name, value)?,
        "egtpath" => options.syzygy_folders = Options::paths(value),
        "Skill Level" => options.skill_level = number(name, value)?,
        "Variety" => options.variety = number(name, value)?,
        "Seed" => options.seed = number(name, value)?,
        "MultiPV" => options.multi_pv = number(name, value)?,
        "Move Overhead" => {
            options.move_overhead = Duration::from_millis(number::<u16>(name, value)?.into());
        }
        "EvalFile" => options.network_files = Options::paths(value),
        _ => return Err(format!("unknown option {}", quoted(name))),
    }
    Ok(options)
}

/// Teaches XBoard a variant's board. Only in bughouse do captured men stay out of the hands.
pub(super) fn setup(variant: Variant) -> String {
    format!("setup (PNBRQKpnbrqk) 8x8+6_bughouse {}", notation::fen(&Position::start(variant)))
}
