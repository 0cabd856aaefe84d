//! The built-in networks, and those that take their place.

use std::sync::{Arc, LazyLock};

use tabiya_rules::RuleSet;

use super::network::Network;
use super::{Purpose, file, learned};

static EMBEDDED: [&[u8]; Purpose::BUILT_IN.len()] = [
    tabiya_play_network::PLAY,
    tabiya_setup_networks::RANDOM_OPENING,
    tabiya_setup_networks::EQUINOX,
    tabiya_setup_networks::PLACEMENT,
];

/// A network for every purpose. Cloning shares them.
#[derive(Clone, Default)]
pub struct Networks {
    /// The later ones go first.
    replacements: Vec<(Purpose, Arc<Network>)>,
}

impl Networks {
    pub fn embedded() -> Self {
        Self::default()
    }

    /// Tells a built-in network from any other.
    pub(crate) fn embedded_checksum(purpose: Purpose) -> u32 {
        file::stated_checksum(EMBEDDED[purpose.number()])
    }

    pub fn replace(&mut self, purpose: Purpose, network: Network) {
        self.replacements.push((purpose, Arc::new(network)));
    }

    /// The purpose must be a built-in one.
    pub fn get(&self, purpose: Purpose) -> &Arc<Network> {
        static DECODED: LazyLock<[Arc<Network>; Purpose::BUILT_IN.len()]> = LazyLock::new(|| {
            EMBEDDED.map(|bytes| Arc::new(file::decode(bytes).expect("a test reads these").1))
        });
        self.replacement(purpose).unwrap_or_else(|| &DECODED[purpose.number()])
    }

    /// The one that was trained on these rules or, failing that, on the nearest.
    pub fn for_drops(&self, rules: &RuleSet) -> Arc<Network> {
        let own = self.replacement(Purpose::of(rules)).cloned();
        own.or_else(|| learned::network(rules))
            .unwrap_or_else(|| self.get(Purpose::nearest(rules)).clone())
    }

    fn replacement(&self, purpose: Purpose) -> Option<&Arc<Network>> {
        self.replacements.iter().rfind(|(its, _)| *its == purpose).map(|(_, network)| network)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_embedded_network_has_its_purpose_and_survives_a_round_trip() {
        for (purpose, _) in Purpose::BUILT_IN {
            let (stated, network) = file::decode(EMBEDDED[purpose.number()]).unwrap();
            assert_eq!(stated, purpose);
            assert!(file::decode(&file::encode(purpose, &network)).unwrap() == (purpose, network));
        }
    }
}
