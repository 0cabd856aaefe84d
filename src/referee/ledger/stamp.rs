//! Which run a game or setup belongs to, and its place there.

use std::fmt;

/// What a run makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Match,
    Tournament,
    Setups,
    Fairness,
    EvenOpenings,
}

impl Kind {
    /// With the version of the stamp and of how seeds turn into games.
    fn word(self) -> &'static str {
        match self {
            Self::Match => "match-1",
            Self::Tournament => "tournament-1",
            Self::Setups => "setups-1",
            Self::Fairness => "fairness-1",
            Self::EvenOpenings => "even-1",
        }
    }
}

/// Runs that agree on this agree on every game or setup that both have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RunId {
    pub kind: Kind,
    pub settings: u32,
    pub seed: u64,
}

/// It prints as `match-1 9f3a01c2 7 17/200`: kind, settings, seed, number and total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub run: RunId,
    pub index: u64,
    pub total: u64,
}

impl Stamp {
    /// The PGN tag that holds it. In EPD it is the `id`.
    pub(crate) const TAG: &str = "Run";

    pub fn parse(text: &str) -> Option<Self> {
        let words: Vec<&str> = text.split([' ', '/']).collect();
        let [kind, settings, seed, number, total] = words[..] else { return None };
        let run = RunId {
            kind: [Kind::Match, Kind::Tournament, Kind::Setups, Kind::Fairness, Kind::EvenOpenings]
                .into_iter()
                .find(|known| known.word() == kind)?,
            settings: u32::from_str_radix(settings, 16).ok()?,
            seed: seed.parse().ok()?,
        };
        Some(Self {
            run,
            index: number.parse::<u64>().ok()?.checked_sub(1)?,
            total: total.parse().ok()?,
        })
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RunId { kind, settings, seed } = self.run;
        write!(f, "{} {settings:08x} {seed} {}/{}", kind.word(), self.index + 1, self.total)
    }
}
