//! Why a game could not be read.

use std::io;

use crate::Variant;
use crate::notation::rule_file::RuleFileError;
use crate::notation::{FenError, ScoreError, UnknownVariant};

/// The most characters in one game, tags and comments included.
pub(super) const LONGEST_GAME: usize = 1_000_000;
pub(super) const MOST_TAGS: usize = 1000;
/// How far brackets may be nested.
pub const DEEPEST_VARIATION: usize = 100;

/// A fault and the line that it is on.
pub(super) type Located = (usize, Fault);

/// What is wrong with a game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The source failed, and nothing more is read from it.
    #[error("cannot read on: {0}")]
    Unreadable(io::Error),
    /// A tag is malformed.
    #[error("a tag must look like [Name \"value\"]")]
    BadTag,
    /// This tag comes twice, with different values.
    #[error("the game has two different {0} tags")]
    Clash(&'static str),
    /// This tag does not fit the game that the score is to be played in.
    #[error("the {0} tag is about another game than this one")]
    OtherGame(&'static str),
    /// Only one game was expected.
    #[error("the text holds more than one game")]
    SeveralGames,
    /// A sheet has Black's column before White's.
    #[error("Black's column stands before White's")]
    SwappedColumns,
    /// A comment or a variation does not end.
    #[error("the {0} that opens here is never closed")]
    Unclosed(&'static str),
    /// A closing bracket or brace has no opening one.
    #[error("this '{0}' closes nothing")]
    Unopened(char),
    /// It has more than a million characters.
    #[error("the game is longer than {LONGEST_GAME} characters")]
    TooLong,
    /// It has more than a thousand tags.
    #[error("the game has more than {MOST_TAGS} tags")]
    TooManyTags,
    /// Its variations are more than a hundred deep.
    #[error("variations are nested more than {DEEPEST_VARIATION} deep")]
    TooDeep,
    /// The `Variant` tag names no known game.
    #[error(transparent)]
    UnknownVariant(UnknownVariant),
    /// The `VariantRules` tag is refused.
    #[error("the VariantRules tag is wrong: {}", .0.cause())]
    Rules(RuleFileError),
    /// It names no variant, and fits all of these.
    #[error("the game names no variant, and could be {}", either(.0))]
    MissingVariant(Vec<Variant>),
    /// It names no variant, and fails in each of these.
    #[error("the game names no variant, and fits none: {}", each(.0))]
    NoVariantFits(Vec<(Variant, Fault)>),
    /// The `FEN` tag is refused.
    #[error(transparent)]
    Fen(FenError),
    /// A drop or move of the main line is refused.
    #[error(transparent)]
    Move(ScoreError),
}

impl Fault {
    /// The code of the broken drop rule, or a word for the kind of fault.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unreadable(_) => "unreadable",
            Self::BadTag
            | Self::Clash(_)
            | Self::Unclosed(_)
            | Self::Unopened(_)
            | Self::OtherGame(_)
            | Self::SeveralGames
            | Self::SwappedColumns => "syntax",
            Self::TooLong | Self::TooManyTags | Self::TooDeep => "limit",
            Self::UnknownVariant(_)
            | Self::Rules(_)
            | Self::MissingVariant(_)
            | Self::NoVariantFits(_) => "variant",
            Self::Fen(_) => "fen",
            Self::Move(error) => error.cause().code(),
        }
    }
}

fn either(variants: &[Variant]) -> String {
    variants.iter().map(Variant::to_string).collect::<Vec<_>>().join(" or ")
}

fn each(faults: &[(Variant, Fault)]) -> String {
    let tell = |(variant, fault): &(Variant, Fault)| format!("as {variant}, {fault}");
    faults.iter().map(tell).collect::<Vec<_>>().join("; ")
}
