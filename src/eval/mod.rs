//! What a position is worth, in either phase.
//!
//! One network values the play phase, and one for each variant values an unfinished setup and
//! orders its drops. All of them score for the side to move, in the same units.

pub(crate) mod file;
pub(crate) mod kernels;
pub(crate) mod network;
pub(crate) mod play;
mod score;
pub(crate) mod setup;
mod setup_features;
pub(crate) mod value;

use std::sync::{Arc, LazyLock};

pub use score::{Score, Wdl};

use crate::rules::Variant;
use network::{Network, Purpose};

/// A network for every purpose. Cloning shares them.
#[derive(Clone)]
pub(crate) struct Networks([Arc<Network>; Purpose::ALL.len()]);

impl Networks {
    pub(crate) fn embedded() -> Self {
        const FILES: [&[u8]; Purpose::ALL.len()] = [
            include_bytes!(env!("TABIYA_PLAY_NETWORK")),
            include_bytes!("networks/randomopening.tnn"),
            include_bytes!("networks/equinox.tnn"),
            include_bytes!("networks/placement.tnn"),
        ];
        static EMBEDDED: LazyLock<Networks> = LazyLock::new(|| {
            Networks(FILES.map(|bytes| Arc::new(file::decode(bytes).expect("a test reads these"))))
        });
        EMBEDDED.clone()
    }

    /// Puts a network in the place of the one with the same purpose.
    pub(crate) fn replace(&mut self, network: Network) {
        let index = network.purpose as usize;
        self.0[index] = Arc::new(network);
    }

    pub(crate) fn get(&self, purpose: Purpose) -> &Network {
        &self.0[purpose as usize]
    }

    pub(crate) fn for_setups(&self, variant: Variant) -> &Network {
        self.get(Purpose::for_drops(variant))
    }
}
