//! What the engine announces: its features, its options and each variant's board.

use crate::engine::Options;
use crate::notation;
use crate::protocol::options::xboard_announcement;
use crate::rules::{Position, Variant};

/// XBoard's name for Chess960.
pub(super) const CHESS960: &str = "fischerandom";

/// The reply to `protover`.
pub(super) fn announcement(options: &Options) -> String {
    let with_drops = Variant::ALL.iter().filter(|variant| variant.has_drops());
    let variants = with_drops.map(Variant::to_string).collect::<Vec<_>>().join(",");
    let features = [
        format!("myname=\"Tabiya {}\"", env!("CARGO_PKG_VERSION")),
        format!("variants=\"normal,{CHESS960},{variants}\""),
        "ping=1 setboard=1 playother=1 usermove=1 highlight=1 exclude=1".to_owned(),
        "memory=1 smp=1 egt=\"syzygy\" colors=0 sigint=0 sigterm=0 nps=0".to_owned(),
    ];
    let features = features.into_iter().chain(xboard_announcement(options.clone()));
    format!("feature {}\nfeature done=1", features.collect::<Vec<_>>().join("\nfeature "))
}

/// Teaches XBoard a variant's board. Only in bughouse do captured men stay out of the hands.
pub(super) fn setup(variant: Variant) -> String {
    format!("setup (PNBRQKpnbrqk) 8x8+6_bughouse {}", notation::fen(&Position::start(variant)))
}
