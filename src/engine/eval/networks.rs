//! The built-in networks, and those that take their place.

use std::fmt;
use std::sync::{Arc, OnceLock};

use tabiya_rules::RuleSet;

use super::file::{self, NetworkError};
use super::network::Network;
use super::purpose::Purpose;
use super::setup;
use crate::platform;

/// The networks that an engine evaluates with. Cloning shares them.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Networks {
    /// The later ones go first.
    replacements: Vec<(Purpose, Arc<Network>)>,
    /// Rule files' games, each with the network that it came with. The later ones go first.
    learned: Vec<(RuleSet, Option<Arc<Network>>)>,
}

impl fmt::Debug for Networks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Networks").finish_non_exhaustive()
    }
}

impl<'a> FromIterator<&'a Self> for Networks {
    /// All of them together. Where two have a network for the same thing, the later one counts.
    fn from_iter<I: IntoIterator<Item = &'a Self>>(parts: I) -> Self {
        let mut all = Self::embedded();
        for part in parts {
            all.replacements.extend_from_slice(&part.replacements);
            all.learned.extend_from_slice(&part.learned);
        }
        all
    }
}

impl Networks {
    /// The built-in ones.
    pub fn embedded() -> Self {
        Self::default()
    }

    /// The built-in ones, and the bytes of the network that `tabiya learn` made for this game. A game
    /// with the same rules and another name uses it too.
    pub fn learned(rules: RuleSet, bytes: &[u8]) -> Result<Self, NetworkError> {
        let (purpose, network) = file::decode(bytes)?;
        let learned = vec![(rules, Some(Arc::new(network)))];
        let fits = purpose == Purpose::of(&rules);
        fits.then_some(Self { learned, ..Self::embedded() }).ok_or(NetworkError::OtherRules)
    }

    /// The built-in ones, for a game that is not to use what another has learned.
    pub fn untrained(rules: RuleSet) -> Self {
        Self { learned: vec![(rules, None)], ..Self::embedded() }
    }

    /// Takes the bytes of a network file in place of the network with the same purpose.
    pub fn add(&mut self, bytes: &[u8]) -> Result<(), NetworkError> {
        let (purpose, network) = file::decode(bytes)?;
        self.replacements.push((purpose, Arc::new(network)));
        Ok(())
    }

    /// Tells a built-in network from any other.
    pub(crate) fn embedded_checksum(purpose: Purpose) -> u32 {
        file::stated_checksum(&platform::network(purpose))
    }

    /// The purpose must be a built-in one.
    #[doc(hidden)]
    pub fn get(&self, purpose: Purpose) -> &Arc<Network> {
        self.replacement(purpose).unwrap_or_else(|| built_in(purpose))
    }

    /// The one that was trained on these rules or, failing that, the general one.
    #[doc(hidden)]
    pub fn for_drops(&self, rules: &RuleSet) -> Arc<Network> {
        let purpose = Purpose::of(rules);
        let latest = || self.learned.iter().rev();
        let its_own = latest().find(|(game, _)| game == rules);
        let shared = || latest().find(|(game, it)| it.is_some() && Purpose::of(game) == purpose);
        let trained = self.replacement(purpose).or_else(|| its_own.or_else(shared)?.1.as_ref());
        trained.cloned().unwrap_or_else(|| match rules.built_in_twin() {
            None => setup::specialised(self.get(Purpose::General), rules).into(),
            Some(twin) => self.get(twin.into()).clone(),
        })
    }

    fn replacement(&self, purpose: Purpose) -> Option<&Arc<Network>> {
        self.replacements.iter().rfind(|(its, _)| *its == purpose).map(|(_, network)| network)
    }
}

fn built_in(purpose: Purpose) -> &'static Arc<Network> {
    static DECODED: [OnceLock<Arc<Network>>; Purpose::BUILT_IN.len()] =
        [const { OnceLock::new() }; _];
    let decode = || file::decode(&platform::network(purpose)).expect("a test reads these").1;
    let place = Purpose::BUILT_IN.iter().take_while(|&&it| it != purpose).count();
    DECODED[place].get_or_init(|| decode().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_embedded_network_has_its_purpose_and_survives_a_round_trip() {
        for purpose in Purpose::BUILT_IN {
            let (stated, network) = file::decode(&platform::network(purpose)).unwrap();
            assert_eq!(stated, purpose);
            assert!(file::decode(&file::encode(purpose, &network)).unwrap() == (purpose, network));
        }
    }
}
