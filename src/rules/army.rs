//! A setup from a file, followed as closely as the opponent and the rules allow.

use shakmaty::{Bitboard, Board, CastlingMode, Color, Move, Role, Square};

use crate::notation::{MoveError, ScoreError, drop_parts, names, parse_uci, score_words, uci};
use crate::{Position, Rule, RuleSet, Setup, Variant, attacked_by, own_view};

/// White's drops in order. Black's are their reflection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixedSetup {
    /// That of its file.
    pub name: String,
    /// As White's, in order.
    pub drops: Vec<(Role, Square)>,
}

/// Why an army was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum ArmyError {
    #[error(transparent)]
    Unreadable(#[from] ScoreError),
    #[error("{} is not a drop like N@f3", names::quoted(.0))]
    NotADrop(String),
    #[error("two men are put on {0}")]
    SharedSquare(Square),
    #[error("{0} has no drops")]
    NoDrops(String),
    #[error("an army has {wanted} of the {}s, and this has {found}", names::role(*.role))]
    WrongMen { role: Role, wanted: u8, found: usize },
    #[error("in {game} an army needs its {}pawns too", if *.pawns == 8 { "eight " } else { "" })]
    NoPawns { game: String, pawns: u8 },
    #[error("{drop} breaks the rule {} of {game}: {cause}", .cause.code())]
    Refused { drop: String, game: String, cause: MoveError },
    #[error("the sides of {game} differ, and as {}'s this army does not fit: {cause}", names::side(*.side))]
    OfOneSide { game: String, side: Color, cause: Box<Self> },
}

const BUILT_IN: [(&str, Variant, &str); 3] = [
    ("phalanx", Variant::Equinox, include_str!("armies/phalanx.txt")),
    ("textbook", Variant::Equinox, include_str!("armies/textbook.txt")),
    ("raiders", Variant::RandomOpening, include_str!("armies/raiders.txt")),
];

impl FixedSetup {
    /// The armies that come with the engine, each with the game that it was chosen for.
    pub fn built_in() -> impl Iterator<Item = (Variant, Self)> {
        let read = |(name, game, text)| (game, Self::parse(name, text).expect("a test reads it"));
        BUILT_IN.into_iter().map(read)
    }

    /// Reads a list of drops with `#` comments. It has yet to be [checked](Self::check).
    pub fn parse(name: &str, text: &str) -> Result<Self, ArmyError> {
        let lines = text.split(['\r', '\n']);
        let list: Vec<&str> = lines.filter_map(|line| line.split('#').next()).collect();
        let mut drops: Vec<(Role, Square)> = Vec::new();
        for token in score_words(&list.join("\n"))? {
            let (role, square) = drop_parts(&token).ok_or(ArmyError::NotADrop(token))?;
            if drops.iter().any(|&(_, taken)| taken == square) {
                return Err(ArmyError::SharedSquare(square));
            }
            drops.push((role, square));
        }
        Ok(Self { name: name.to_owned(), drops })
    }

    /// Checks it for both sides, as anything that swaps colours must.
    pub fn check(&self, variant: RuleSet) -> Result<(), ArmyError> {
        let rules = variant.drops();
        if rules.sides.white == rules.sides.black {
            return self.check_as(Color::White, variant);
        }
        Color::ALL.into_iter().try_for_each(|side| {
            let named = |cause| ArmyError::OfOneSide { game: variant.to_string(), side, cause };
            self.check_as(side, variant).map_err(|cause| named(Box::new(cause)))
        })
    }

    /// Builds the army against an opponent that keeps out of its way, and names the first drop that
    /// the rules refuse even so.
    pub fn check_as(&self, side: Color, variant: RuleSet) -> Result<(), ArmyError> {
        let game = variant.to_string();
        if !variant.has_drops() {
            return Err(ArmyError::NoDrops(game));
        }
        self.check_numbers(side, variant)?;
        let mut position = Position::start(variant);
        let (hand, mut left) = (position.hand(side), self.on_the_board(side));
        left.retain(|&(role, to)| position.board().piece_at(to) != Some(role.of(side)));
        if left.len() < hand.len() && !left.iter().any(|&(role, _)| role == Role::Pawn) {
            return Err(ArmyError::NoPawns { game, pawns: hand.count(Role::Pawn) });
        }
        for role in Role::ALL.into_iter().filter(|&role| hand.holds(role)) {
            let (wanted, found) = (hand.count(role), left.iter().filter(|it| it.0 == role).count());
            if found != wanted.into() {
                return Err(ArmyError::WrongMen { role, wanted, found });
            }
        }
        // A man that is not in hand at all would otherwise be left over unseen.
        left.sort_by_key(|&(role, _)| hand.holds(role));
        while let Some(setup) = position.setup().filter(|_| !left.is_empty()) {
            let next = if setup.turn() == side {
                let next = left.iter().position(|&drop| !may_clear(setup, drop)).unwrap_or(0);
                let (role, to) = left.remove(next);
                let drop = uci(Move::Put { role, to }, CastlingMode::Standard);
                match parse_uci(&position, &drop) {
                    Ok(legal) => legal,
                    Err(cause) => return Err(ArmyError::Refused { drop, game, cause }),
                }
            } else {
                let Some(reply) = self.harmless_reply(&position) else { break };
                reply
            };
            position = position.after(next);
        }
        Ok(())
    }

    /// Whether it lists the right men, if perhaps without their pawns or those that start on the
    /// board.
    pub fn check_numbers(&self, side: Color, variant: RuleSet) -> Result<(), ArmyError> {
        let rules = &variant.drops().sides[side];
        for role in Role::ALL {
            let count = self.drops.iter().filter(|&&(kind, _)| kind == role).count();
            let (held, wanted) = (rules.army.count(role), rules.men().count(role));
            if !(held.into()..=wanted.into()).contains(&count) && (role, count) != (Role::Pawn, 0) {
                return Err(ArmyError::WrongMen { role, wanted, found: count });
            }
        }
        Ok(())
    }

    /// The list as this side's.
    fn on_the_board(&self, side: Color) -> Vec<(Role, Square)> {
        self.drops.iter().map(|&(role, to)| as_whites(side, Move::Put { role, to })).collect()
    }

    /// The opponent's first drop, pawns before pieces, that takes no square from the army.
    fn harmless_reply(&self, position: &Position) -> Option<Move> {
        let side = !position.turn();
        let listed = self.on_the_board(side).into_iter().map(|(role, to)| (to, role.of(side)));
        let army: Board = listed.collect();
        let king = army.king_of(side).or(position.board().king_of(side))?;
        let may_attack = position.setup()?.rules().drops().allow.attacking_drops;
        let in_range = if may_attack { Bitboard::EMPTY } else { attacked_by(&army, side) };
        position.legal_moves().into_iter().min_by_key(|&drop| {
            let attacked = attacked_by(position.after(drop).board(), !side);
            (army.occupied() | in_range).contains(drop.to()) || attacked.contains(king)
        })
    }

    /// The next drop of the list, or the nearest one if its square is taken or refused.
    pub fn choose(&self, setup: &Setup) -> Option<Move> {
        let left = self.left(setup);
        let reserved = left.iter().map(|&(_, square)| square).collect();
        let mut in_order = left.iter().filter(|&&drop| !may_clear(setup, drop)).chain(&left);
        in_order.find_map(|&(role, square)| nearest_drop(setup, role, square, reserved))
    }

    /// Whether this drop of this side's is one of the list.
    pub fn lists(&self, color: Color, drop: Move) -> bool {
        self.drops.contains(&as_whites(color, drop))
    }

    /// The drops still to make. A man that stands elsewhere serves for the nearest of its kind.
    fn left(&self, setup: &Setup) -> Vec<(Role, Square)> {
        let color = setup.turn();
        let mut left = self.on_the_board(color);
        let start = &setup.rules().drops().sides[color].start;
        let is_starter = |&(role, at): &(Role, Square)| own_view(color, start[role]).contains(at);
        left.retain(|man| !is_starter(man));
        let men = setup.board().iter().filter(|(_, piece)| piece.color == color);
        let mut men: Vec<_> = men.map(|(square, piece)| (piece.role, square)).collect();
        men.retain(|man| !is_starter(man));
        men.sort_by_key(|man| !left.contains(man));
        for (role, square) in men {
            let of_its_kind = (0..left.len()).filter(|&index| left[index].0 == role);
            if let Some(served) = of_its_kind.min_by_key(|&at| remoteness(left[at].1, square)) {
                left.remove(served);
            }
        }
        left
    }
}

/// A side's drop as an army's file gives it, which is as White's.
pub fn as_whites(side: Color, drop: Move) -> (Role, Square) {
    (drop.role(), side.fold_wb(drop.to(), drop.to().flip_vertical()))
}

/// A later drop may come between two rooks, or between a piece and a man that it may not attack.
fn may_clear(setup: &Setup, (role, square): (Role, Square)) -> bool {
    matches!(
        setup.check_drop(role, square),
        Err(Rule::RooksConnected | Rule::GivesCheck | Rule::Attacks)
    )
}

/// The legal drop of a piece nearest to a square. Failing that square, it avoids `reserved` and
/// attacked ones, and leans towards home.
pub fn nearest_drop(setup: &Setup, role: Role, wanted: Square, reserved: Bitboard) -> Option<Move> {
    let color = setup.turn();
    let attacked = attacked_by(setup.board(), !color);
    let to = setup.targets(role).into_iter().min_by_key(|&to| {
        let drawbacks = (reserved.contains(to), attacked.contains(to));
        (to != wanted, drawbacks, remoteness(to, wanted), color.relative_rank(to.rank()))
    })?;
    Some(Move::Put { role, to })
}

/// Files count before ranks, so that a pawn keeps its file and a king its wing.
fn remoteness(one: Square, other: Square) -> u32 {
    3 * one.file().distance(other.file()) + 2 * one.rank().distance(other.rank())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::notation::play_score;

    fn shipped(name: &str) -> FixedSetup {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/setups");
        let text = std::fs::read_to_string(folder.join(name).with_extension("txt")).unwrap();
        FixedSetup::parse(name, &text).unwrap()
    }

    #[test]
    fn the_shipped_setups_are_legal_as_written() {
        for setup in ["classical", "fianchetto", "hedgehog"].map(shipped) {
            for variant in [Variant::RandomOpening, Variant::Equinox] {
                assert_eq!(setup.check(variant.into()), Ok(()));
                let mut game = Game::new(variant);
                for &(role, square) in &setup.drops {
                    for to in [square, square.flip_vertical()] {
                        let drop = setup.choose(game.position().setup().unwrap());
                        assert_eq!(drop, Some(Move::Put { role, to }), "{} {variant}", setup.name);
                        game.play(drop.unwrap()).unwrap();
                    }
                }
                assert!(!game.position().is_drop_phase());
            }
        }
    }

    #[test]
    fn each_built_in_army_suits_its_game() {
        assert!(FixedSetup::built_in().count() >= 2);
        for (variant, army) in FixedSetup::built_in() {
            assert_eq!(army.check(variant.into()), Ok(()), "{}", army.name);
        }
    }

    #[test]
    fn an_army_that_no_opponent_could_allow_is_refused() {
        let check =
            |variant: Variant, text| FixedSetup::parse("", text).unwrap().check(variant.into());
        let pawns = "a2 b2 c2 d2 e3 f2 g2 h2";
        // It stands in Black's half, and on the squares of its own reflection.
        let invaders = format!("Ke6 Qa7 Rb7 Rb8 Bc7 Bd7 Na8 Ne7 {pawns}");
        assert_eq!(check(Variant::RandomOpening, &invaders), Ok(()));
        let classical = format!("Ra1 Rh1 Ke1 Qd1 Bc1 Bf1 Nb1 Ng1 {pawns}");
        assert_eq!(check(Variant::Equinox, &classical), Ok(()));
        let one_colour = format!("Ke1 Qd1 Ra1 Rh1 Bc1 Bg1 Nb1 Nf1 {pawns}");
        for (variant, text, cause) in [
            (Variant::Equinox, invaders.as_str(), "K@e6 breaks the rule zone of equinox"),
            (Variant::RandomOpening, &one_colour, "B@g1 breaks the rule bishop-colour"),
            (Variant::Placement, &classical, "P@e3 breaks the rule not-in-hand"),
            (Variant::Equinox, "Ke1 Qd1 Ra1 Rh1 Bc1 Bf1 Nb1 Ng1", "needs its eight pawns"),
        ] {
            let refusal = check(variant, text).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }

    #[test]
    fn every_army_that_was_really_built_passes() {
        let mut rng = fastrand::Rng::with_seed(1);
        for variant in [Variant::RandomOpening, Variant::Equinox, Variant::Placement].repeat(100) {
            let mut game = Game::new(variant);
            while game.position().is_drop_phase()
                && let Some(drop) = rng.choice(game.position().legal_moves())
            {
                game.play(drop).unwrap();
            }
            let drops = game.moves().iter().step_by(2).map(|it| (it.role(), it.to())).collect();
            let army = FixedSetup { name: String::new(), drops };
            assert!(
                game.position().is_drop_phase() || army.check(variant.into()).is_ok(),
                "{army:?}"
            );
        }
    }

    #[test]
    fn a_taken_square_gives_way_to_a_near_one() {
        let mut game = Game::new(Variant::RandomOpening);
        play_score(&mut game, "N@g8").unwrap();
        let drop = shipped("classical").choose(game.position().setup().unwrap());
        assert_eq!(drop, Some(Move::Put { role: Role::King, to: Square::H8 }));
    }

    #[test]
    fn a_comment_ends_at_any_kind_of_line_end() {
        assert_eq!(
            FixedSetup::parse("", "# a\rKe1 Qd1 # b\r\nRa1 Rh1 # c\nBc1 Bf1 Nb1 Ng1")
                .unwrap()
                .drops
                .len(),
            8
        );
    }

    #[test]
    fn a_bad_list_is_refused_with_the_cause() {
        assert_eq!(
            FixedSetup::parse("", "Kg1 Qz9").unwrap_err().to_string(),
            "'Qz9' is not a drop like N@f3"
        );
        assert_eq!(
            FixedSetup::parse("", "Kg1 Qg1").unwrap_err().to_string(),
            "two men are put on g1"
        );
        let short = FixedSetup::parse("", "Kg1 # Nf3").unwrap().check(Variant::Equinox.into());
        assert_eq!(short.unwrap_err().to_string(), "an army has 2 of the knights, and this has 0");
    }
}
