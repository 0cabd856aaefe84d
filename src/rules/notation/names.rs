//! What variants, rules, pieces and endings are called.

use std::fmt;
use std::str::FromStr;

use shakmaty::{CastlingMode, Color, Piece, Role};

use crate::{Outcome, Rule, RuleSet, Variant};

/// A name that belongs to no variant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "unknown variant {}: choose chess, randomopening, equinox, equinox-g1 or placement",
    quoted(.0)
)]
pub struct UnknownVariant(String);

impl fmt::Display for Variant {
    /// The variant's name in `UCI_Variant`, on the command line and in PGN.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Chess => "chess",
            Self::RandomOpening => "randomopening",
            Self::Equinox => "equinox",
            Self::EquinoxG1 => "equinox-g1",
            Self::Placement => "placement",
        })
    }
}

impl FromStr for Variant {
    type Err = UnknownVariant;

    /// Takes any usual spelling: case, spaces, punctuation and the word "chess" make no difference.
    fn from_str(name: &str) -> Result<Self, UnknownVariant> {
        let letters = letters(name);
        match letters.replacen("chess", "", 1).as_str() {
            "" if !letters.is_empty() => Ok(Self::Chess),
            "standard" | "normal" | "orthodox" => Ok(Self::Chess),
            "randomopening" | "randomopenings" => Ok(Self::RandomOpening),
            "equinox" => Ok(Self::Equinox),
            "equinoxg1" => Ok(Self::EquinoxG1),
            "placement" | "pre" => Ok(Self::Placement),
            _ => Err(UnknownVariant(name.to_owned())),
        }
    }
}

impl fmt::Display for RuleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.own_name() {
            Some(name) => f.pad(name),
            None => self.base().fmt(f),
        }
    }
}

impl FromStr for RuleSet {
    type Err = UnknownVariant;

    /// Takes the name of a built-in game, as a [`Variant`] does.
    fn from_str(name: &str) -> Result<Self, UnknownVariant> {
        name.parse::<Variant>().map(Self::from)
    }
}

/// Whether this is the name that a rule file gives its game, in any case and punctuation.
pub fn is_called(rules: &RuleSet, name: &str) -> bool {
    rules.own_name().is_some_and(|own| letters(own) == letters(name))
}

/// The name as one word, for the protocols' lists of variants.
pub fn one_word(rules: &RuleSet) -> String {
    rules.to_string().replace(|c: char| c.is_whitespace() || c == ',' || c == '"', "-")
}

/// As a [`Variant`] is read, but knowing Chess960 too.
pub fn parse_rules(name: &str) -> Result<(RuleSet, CastlingMode), UnknownVariant> {
    match letters(name).replacen("chess", "", 1).as_str() {
        "960" | "frc" | "fischerandom" | "fischerrandom" => {
            Ok((Variant::Chess.into(), CastlingMode::Chess960))
        }
        _ => Ok((name.parse()?, CastlingMode::Standard)),
    }
}

/// What counts in the name of a variant.
pub(super) fn letters(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

impl Rule {
    /// The code that a refused drop reports, such as `pawn-quota`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Phase => "phase",
            Self::NotInHand => "not-in-hand",
            Self::Occupied => "occupied",
            Self::Zone => "zone",
            Self::BishopColour => "bishop-colour",
            Self::DoubledPawn => "doubled-pawn",
            Self::PawnQuota => "pawn-quota",
            Self::PieceQuota => "piece-quota",
            Self::FirstRank => "first-rank",
            Self::RooksConnected => "rooks-connected",
            Self::DeadEnd => "dead-end",
            Self::KingAttacked => "king-attacked",
            Self::GivesCheck => "gives-check",
            Self::Attacks => "attacks",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Checkmate { winner } => write!(f, "{} mates", side(winner)),
            Self::NoLegalDrop { winner } => write!(f, "{} has no legal drop", side(!winner)),
            Self::Stalemate => f.write_str("Draw by stalemate"),
            Self::InsufficientMaterial => f.write_str("Draw by insufficient material"),
            Self::FiftyMoves => f.write_str("Draw by the fifty-move rule"),
            Self::Repetition => f.write_str("Draw by threefold repetition"),
        }
    }
}

/// "White" or "Black".
pub fn side(color: Color) -> &'static str {
    color.fold_wb("White", "Black")
}

/// As in "knight".
pub fn role(role: Role) -> &'static str {
    match role {
        Role::Pawn => "pawn",
        Role::Knight => "knight",
        Role::Bishop => "bishop",
        Role::Rook => "rook",
        Role::Queen => "queen",
        Role::King => "king",
    }
}

/// As in "black knight".
pub fn piece(piece: Piece) -> String {
    format!("{} {}", piece.color.fold_wb("white", "black"), role(piece.role))
}

/// Reads a kind of piece from its letter or its name, in either case.
pub fn parse_role(text: &str) -> Option<Role> {
    Role::ALL.into_iter().find(|&kind| {
        text.eq_ignore_ascii_case(role(kind)) || text.eq_ignore_ascii_case(&kind.char().to_string())
    })
}

/// As in "1, 2 and 4".
pub fn listed(items: &[impl ToString], conjunction: &str) -> String {
    let words: Vec<String> = items.iter().map(ToString::to_string).collect();
    match words.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// A user's text made fit for a one-line message: short, and with no control characters.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    let printable = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    let mut excerpt: String = text.chars().take(LONGEST).map(printable).collect();
    if text.chars().nth(LONGEST).is_some() {
        excerpt += "...";
    }
    excerpt
}

/// An [`excerpt`] in quotation marks.
pub fn quoted(text: &str) -> String {
    format!("'{}'", excerpt(text))
}
