//! What the engine announces: its features, its options and each variant's board.

use tabiya_rules::notation;
use tabiya_rules::{Position, RuleSet};

use crate::options::{Settings, xboard_announcement};

/// XBoard's name for Chess960.
pub(super) const CHESS960: &str = "fischerandom";

/// The reply to `protover`.
pub(super) fn announcement(settings: &Settings) -> String {
    let features = [
        format!("myname=\"Tabiya {}\"", env!("CARGO_PKG_VERSION")),
        variants(settings),
        "ping=1 setboard=1 playother=1 usermove=1 highlight=1 exclude=1".to_owned(),
        "memory=1 smp=1 egt=\"syzygy\" colors=0 sigint=0 sigterm=0 nps=0".to_owned(),
    ];
    let features = features.into_iter().chain(xboard_announcement(settings));
    format!("feature {}\nfeature done=1", features.collect::<Vec<_>>().join("\nfeature "))
}

/// The feature that lists the games, those of loaded rule files included.
pub(super) fn variants(settings: &Settings) -> String {
    let with_drops = settings.games().filter(RuleSet::has_drops);
    let names: Vec<String> = with_drops.map(|rules| notation::names::one_word(&rules)).collect();
    format!("variants=\"normal,{CHESS960},{}\"", names.join(","))
}

/// Teaches XBoard a variant's board. Only in bughouse do captured men stay out of the hands.
pub(super) fn setup(variant: RuleSet) -> String {
    format!("setup (PNBRQKpnbrqk) 8x8+6_bughouse {}", notation::fen(&Position::start(variant)))
}
