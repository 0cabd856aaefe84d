//! Why a game could not be read.

use std::io;

use crate::Variant;
use crate::notation::rule_file::RuleFileError;
use crate::notation::{FenError, ScoreError, UnknownVariant};

/// The most characters in one game, tags and comments included.
pub(super) const LONGEST_GAME: usize = 1_000_000;
pub(super) const MOST_TAGS: usize = 1000;
pub const DEEPEST_VARIATION: usize = 100;

/// A fault and the line that it is on.
pub(super) type Located = (usize, Fault);

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// Nothing more is read after this one.
    #[error("cannot read on: {0}")]
    Unreadable(io::Error),
    #[error("a tag must look like [Name \"value\"]")]
    BadTag,
    #[error("the game has two different {0} tags")]
    Clash(&'static str),
    #[error("the {0} tag is about another game than this one")]
    OtherGame(&'static str),
    #[error("the text holds more than one game")]
    SeveralGames,
    #[error("Black's column stands before White's")]
    SwappedColumns,
    #[error("the {0} that opens here is never closed")]
    Unclosed(&'static str),
    #[error("this '{0}' closes nothing")]
    Unopened(char),
    #[error("the game is longer than {LONGEST_GAME} characters")]
    TooLong,
    #[error("the game has more than {MOST_TAGS} tags")]
    TooManyTags,
    #[error("variations are nested more than {DEEPEST_VARIATION} deep")]
    TooDeep,
    #[error(transparent)]
    UnknownVariant(UnknownVariant),
    #[error("the VariantRules tag is wrong: {}", .0.cause())]
    Rules(RuleFileError),
    #[error("the game names no variant, and could be {}", either(.0))]
    MissingVariant(Vec<Variant>),
    #[error("the game names no variant, and fits none: {}", each(.0))]
    NoVariantFits(Vec<(Variant, Fault)>),
    #[error(transparent)]
    Fen(FenError),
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
