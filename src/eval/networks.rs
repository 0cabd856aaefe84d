//! The built-in networks, and those that take their place.

use std::sync::{Arc, LazyLock};

use super::network::Network;
use super::{Purpose, file};

const EMBEDDED: [&[u8]; Purpose::ALL.len()] = [
    include_bytes!(env!("TABIYA_PLAY_NETWORK")),
    include_bytes!("networks/randomopening.tnn"),
    include_bytes!("networks/equinox.tnn"),
    include_bytes!("networks/placement.tnn"),
];

/// A network for every purpose. Cloning shares them.
#[derive(Clone)]
pub(crate) struct Networks([Arc<Network>; Purpose::ALL.len()]);

impl Networks {
    pub(crate) fn embedded() -> Self {
        static DECODED: LazyLock<Networks> = LazyLock::new(|| {
            let decode = |bytes| Arc::new(file::decode(bytes).expect("a test reads these").1);
            Networks(EMBEDDED.map(decode))
        });
        DECODED.clone()
    }

    /// Tells a built-in network from any other.
    pub(crate) fn embedded_checksum(purpose: Purpose) -> u32 {
        file::stated_checksum(EMBEDDED[purpose as usize])
    }

    pub(crate) fn replace(&mut self, purpose: Purpose, network: Network) {
        self.0[purpose as usize] = Arc::new(network);
    }

    pub(crate) fn get(&self, purpose: Purpose) -> &Network {
        &self.0[purpose as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_embedded_network_has_its_purpose_and_survives_a_round_trip() {
        for purpose in Purpose::ALL {
            let (stated, network) = file::decode(EMBEDDED[purpose as usize]).unwrap();
            assert_eq!(stated, purpose);
            assert!(file::decode(&file::encode(purpose, &network)).unwrap() == (purpose, network));
        }
    }
}
