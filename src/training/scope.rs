//! The games that a network is trained for: one, or any that a rule file might state.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;
use tabiya_engine::Networks;
use tabiya_engine::eval::{Purpose, setup};
use tabiya_files::LoadedRules;
use tabiya_rules::notation::rule_file::parse;
use tabiya_rules::{RuleSet, Variant};

use crate::fit::Model;

/// A game, with what a general network sees of its rules.
type Described = (RuleSet, Vec<u16>);

/// A built-in game is numbered by its network's purpose, so its samples also suit the general network.
const BUILT_IN: [Variant; 3] = [Variant::RandomOpening, Variant::Equinox, Variant::Placement];

#[derive(Clone)]
pub enum Scope {
    Game(Arc<LoadedRules>),
    /// Each other number of 16 bits has a random game, which is invented when it is first needed.
    General(Arc<[OnceLock<Box<Described>>]>),
}

impl From<LoadedRules> for Scope {
    fn from(game: LoadedRules) -> Self {
        Self::Game(game.into())
    }
}

impl From<Variant> for Scope {
    fn from(variant: Variant) -> Self {
        LoadedRules::from(RuleSet::from(variant)).into()
    }
}

impl Scope {
    pub fn general() -> Self {
        Self::General((0..=u16::MAX).map(|_| OnceLock::new()).collect())
    }

    pub fn game(&self) -> Option<&LoadedRules> {
        match self {
            Self::Game(game) => Some(game),
            Self::General(_) => None,
        }
    }

    pub fn purpose(&self) -> Purpose {
        self.game().map_or(Purpose::General, |game| Purpose::of(&game.rules))
    }

    pub fn has_drops(&self) -> bool {
        self.game().is_none_or(|game| game.rules.has_drops())
    }

    /// Whether the network must say the same of a setup and of its mirror image.
    pub(crate) fn is_mirrored(&self) -> bool {
        self.has_drops() && self.game().is_none_or(|game| game.rules.drops().is_mirror_symmetric())
    }

    /// The network that is in use for it now.
    pub(crate) fn model(&self) -> Model {
        match self {
            Self::Game(game) => Model::from_network(&game.networks.for_drops(&game.rules)),
            Self::General(_) => Model::from_network(Networks::embedded().get(Purpose::General)),
        }
    }

    /// The number of a game to play.
    pub(crate) fn draw(&self, rng: &mut Rng) -> u16 {
        let built_in = |game: &LoadedRules| BUILT_IN.into_iter().find(|&it| game.rules == it);
        self.game().map_or_else(|| rng.u16(..), |game| built_in(game).map_or(0, number_of))
    }

    /// The game of this number, and the inputs that tell the network so.
    pub(crate) fn rules(&self, number: u16) -> (RuleSet, &[u16]) {
        match self {
            Self::Game(game) => (game.rules, &[]),
            Self::General(games) => {
                let (rules, inputs) = &**games[usize::from(number)].get_or_init(|| {
                    let built_in = BUILT_IN.into_iter().find(|&it| number_of(it) == number);
                    let rules = built_in.map_or_else(|| random_game(number), RuleSet::from);
                    Box::new((rules, setup::rule_inputs(&rules)))
                });
                (*rules, inputs)
            }
        }
    }
}

fn number_of(variant: Variant) -> u16 {
    Purpose::from(variant).number() as u16
}

fn random_game(number: u16) -> RuleSet {
    let mut rng = Rng::with_seed(number.into());
    let mut drafts = std::iter::repeat_with(|| parse(random_file(&mut rng)));
    drafts.find_map(Result::ok).expect("the drafts never end")
}

/// A built-in game with a few changes of the kinds that people make. It may not be playable.
/// White always starts, since the general network exchanges the colours of any other game.
fn random_file(rng: &mut Rng) -> String {
    const ORDERS: [&str; 8] =
        ["WBBW", "BWWB", "WWBB", "BBWW", "WBB", "BWW", "WWWWBBBB", "BBBBWWWW"];
    const BANS: [(&str, u8); 5] = [
        ("doubled-pawns", 15),
        ("connected-rooks", 15),
        ("same-colour-bishops", 15),
        ("attacks-on-kings", 20),
        ("attacking-drops", 30),
    ];
    let base = match rng.u8(..100) {
        0..48 => "randomopening",
        48..92 => "equinox",
        _ => "placement",
    };
    let mut lines = vec![format!("name = 'random'\nbase = '{base}'")];
    let order = match rng.u8(..100) {
        0..50 => "WB".to_owned(),
        50..78 => "BW".to_owned(),
        78..94 => pick(rng, &ORDERS).to_owned(),
        _ => (0..rng.u8(3..12)).map(|_| pick(rng, &["W", "B"])).collect(),
    };
    lines.push(format!("order = '{order}'"));

    let mut army = random_army(rng);
    let start = match rng.u8(..100) {
        _ if base == "placement" => Some((None, "P")),
        0..5 => Some((Some("4k3/8/8/8/8/8/8/4K3"), "K")),
        5..9 => Some((Some("8/pppppppp/8/8/8/8/PPPPPPPP/8"), "P")),
        9..11 => Some((Some("6k1/5ppp/8/8/8/8/5PPP/6K1"), "KPPP")),
        _ => None,
    };
    if let Some((board, men)) = start {
        lines.extend(board.map(|board| format!("start = '{board}'")));
        let count = if men == "P" { usize::MAX } else { 1 };
        men.chars().for_each(|man| army = army.replacen(man, "", count));
    }
    lines.push(format!("army = '{army}'"));
    if happens(rng, 22) {
        lines.push(format!("{}.army = '{}'", pick(rng, &["white", "black"]), at_odds(&army, rng)));
    }

    let side = |rng: &mut Rng| if happens(rng, 12) { pick(rng, &["white.", "black."]) } else { "" };
    if happens(rng, 50) {
        lines.push(format!("{}zones = {{ {} }}", side(rng), random_zones(rng)));
    }
    if happens(rng, 30) {
        let quotas: Vec<_> = (0..rng.u8(..4)).map(|_| random_quota(rng)).collect();
        lines.push(format!("{}quotas = [{}]", side(rng), quotas.join(", ")));
    }
    for (ban, percent) in BANS {
        if happens(rng, percent) {
            lines.push(format!("allow.{ban} = {}", rng.bool()));
        }
    }
    if happens(rng, 25) {
        lines.push(format!("play.look-ahead = {}", rng.bool()));
    }
    if happens(rng, 15) {
        lines.push(format!("play.castling = '{}'", pick(rng, &["g1", "any", "none"])));
    }
    lines.join("\n")
}

/// The usual army, a part of it, or any men.
fn random_army(rng: &mut Rng) -> String {
    const USUAL: &str = "QRRBBNNPPPPPPPP";
    let men: String = match rng.u8(..100) {
        0..58 => USUAL.to_owned(),
        58..88 => {
            let kept = rng.u8(25..90);
            USUAL.chars().filter(|_| happens(rng, kept)).collect()
        }
        _ => (0..rng.u8(3..16))
            .filter_map(|_| rng.choice(USUAL.as_bytes()))
            .map(|&it| char::from(it))
            .collect(),
    };
    format!("K{men}")
}

/// With a few men taken away, or exchanged for others.
fn at_odds(army: &str, rng: &mut Rng) -> String {
    let mut army = army.to_owned();
    for _ in 0..rng.u8(1..=3) {
        let gone = pick(rng, &["Q", "R", "B", "N", "P", "P"]);
        army = army.replacen(gone, pick(rng, &["", "", "", "Q", "R", "B", "N", "N"]), 1);
    }
    army
}

fn random_zones(rng: &mut Rng) -> String {
    let (common, mut zones) = (pick(rng, &[0, 0, 1, 2, 2, 3, 3, 4, 4, 4, 5, 6, 8]), Vec::new());
    for role in ["king", "queen", "rook", "bishop", "knight", "pawn"] {
        let (nearest, farthest) = match role {
            "pawn" if happens(rng, 40) => (2, pick(rng, &[2, 3, 3, 4, 5, 6, 7])),
            "king" if happens(rng, 35) => (1, rng.u8(1..=3)),
            "pawn" => continue,
            _ if happens(rng, 15) => (pick(rng, &[1, 1, 1, 1, 2, 3]), rng.u8(1..=8)),
            _ if common > 0 => (1, common),
            _ => continue,
        };
        let zone = if happens(rng, 5) {
            let squares = |rank| "cdef".chars().map(move |file| format!("{file}{rank}"));
            format!("{:?}", (nearest..=farthest).flat_map(squares).collect::<Vec<_>>())
        } else {
            format!("{:?}", (nearest..=farthest).collect::<Vec<_>>())
        };
        zones.push(format!("{role} = {zone}"));
    }
    zones.join(", ")
}

fn random_quota(rng: &mut Rng) -> String {
    let (men, nearest, most) = match rng.u8(..3) {
        0 => ("P", rng.u8(3..=4), rng.u8(..=4)),
        1 => ("KQRBN", rng.u8(2..=5), rng.u8(..=4)),
        _ => (pick(rng, &["QRBN", "QR", "BN"]), rng.u8(2..=5), rng.u8(..=2)),
    };
    let ranks: Vec<_> = (nearest..=if men == "P" { 4 } else { 8 }).collect();
    format!("{{ men = '{men}', ranks = {ranks:?}, most = {most} }}")
}

fn happens(rng: &mut Rng, percent: u8) -> bool {
    rng.u8(..100) < percent
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_general_network_knows_a_built_in_game_by_the_number_in_its_samples() {
        for variant in BUILT_IN {
            let number = Scope::from(variant).draw(&mut Rng::with_seed(1));
            assert!(Scope::general().rules(number).0 == RuleSet::from(variant));
        }
    }

    #[test]
    fn most_random_files_are_playable_and_few_are_alike() {
        let mut rng = Rng::with_seed(1);
        let games: Vec<_> = (0..300).filter_map(|_| parse(random_file(&mut rng)).ok()).collect();
        let different: HashSet<_> = games.iter().map(RuleSet::fingerprint).collect();
        assert!(games.len() > 150 && different.len() > 130, "{} {}", games.len(), different.len());
    }
}
