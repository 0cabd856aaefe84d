//! What tells one build from another: the node count of fixed searches, and the built-in networks.

use std::sync::LazyLock;

use tabiya_rules::{Game, Variant, notation};

use crate::Engine;
use crate::eval::kernels::Kernel;
use crate::eval::{Networks, Purpose};
use crate::search::limits::{Control, Limits};
use crate::search::report::Report;

const EQUINOX: &str = "d4 Nc6 e3 Nf6 c4 e6 Nc3 d6 b2 f7 f3 c7 g2 Bd7 h2 Bg7 Nf2 g5 a3 a6 Rd1 Qe8 Qe1 b7 \
    Bd3 Rc8 Bg3 h7 Kg1 Rf8 Rf1 Kg8";
const RANDOM_OPENING: &str = "e4 e5 d3 d6 g2 g7 f2 f7 h3 h6 Kg1 Kg8 c4 c5 b3 b6 a4 a5 Nd5 Nd4 Nf5 Nf4 \
    Be3 Be6 Bf1 Bf8 Rb1 Rb8 Rd1 Re8 Qd2 Qd7";
const PLACEMENT: &str = "Kg1 Kb8 Bb1 Bh8 Ba1 Bg8 Nc1 Nd8 Nd1 Ne8 Qh1 Qa8 Re1 Rc8 Rf1 Rf8";
const CHESS: &str = "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 c6 e3 Be7 Bd3 O-O Qc2 Nbd7 Nge2 Re8 O-O Nf8 f3 Be6 \
    Rad1 Rc8 e4 dxe4 fxe4 Ng4 Bxe7 Qxe7 Qd2 Rcd8 h3 Nf6 Qg5 h6 Qe3 Ng6 e5 Nd5 Nxd5 Bxd5 Bxg6 fxg6 \
    Nf4 Qg5 Qg3 Qxg3 Nxd5 cxd5";
/// Games, and after how many plies each is searched.
const POSITIONS: [(Variant, &str, &[usize]); 4] = [
    (Variant::Equinox, EQUINOX, &[0, 9, 20, 29, 32]),
    (Variant::RandomOpening, RANDOM_OPENING, &[0, 11, 22, 28, 32]),
    (Variant::Placement, PLACEMENT, &[3, 16]),
    (Variant::Chess, CHESS, &[0, 14, 25, 38, 44]),
];
const DROP_DEPTH: u32 = 8;
const PLAY_DEPTH: u32 = 14;

/// Searches each position on a new engine with one thread, and passes `print` a line for each.
/// Returns the total, as `N nodes N nps`.
pub fn run(
    depth: Option<u32>,
    kernel: Kernel,
    control: &Control,
    mut print: impl FnMut(&str),
) -> String {
    let mut engine = Engine::with_kernel(kernel);
    let mut total = Report::default();
    for (variant, score, stops) in POSITIONS {
        let mut whole = Game::new(variant);
        notation::play_score(&mut whole, score).expect("a test runs the benchmark");
        for &plies in stops {
            let mut game = whole.clone();
            game.truncate(plies);
            let usual_depth = if game.position().is_drop_phase() { DROP_DEPTH } else { PLAY_DEPTH };
            engine.new_game();
            let report =
                engine.search(&game, &Limits::depth(depth.unwrap_or(usual_depth)), control, |_| {});
            print(&format!(
                "{variant} after {plies} plies: {} searched, {} a second",
                report.nodes,
                report.nodes_per_second()
            ));
            total.nodes += report.nodes;
            total.elapsed += report.elapsed;
        }
    }
    format!("{} nodes {} nps", total.nodes, total.nodes_per_second())
}

/// The version, each built-in network by its checksum, and the vector path on this processor.
pub fn build_summary() -> &'static str {
    static SUMMARY: LazyLock<String> = LazyLock::new(|| {
        format!("{}\nvector path: {}", build_identity(true).join("\n"), Kernel::fastest().name())
    });
    &SUMMARY
}

/// The lines of [`build_summary`] that results depend on.
#[doc(hidden)]
pub fn build_identity(with_general_network: bool) -> [String; 2] {
    let used =
        Purpose::BUILT_IN.into_iter().filter(|&it| with_general_network || it != Purpose::General);
    let networks: Vec<_> =
        used.map(|it| format!("{}-{:08x}", it.name(), Networks::embedded_checksum(it))).collect();
    [env!("CARGO_PKG_VERSION").to_owned(), format!("networks: {}", networks.join(" "))]
}
