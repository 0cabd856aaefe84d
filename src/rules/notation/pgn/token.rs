//! The pieces that a score is cut into, and how far into its game each stands.

use shakmaty::KnownOutcome;

use super::error::Fault;
use crate::notation::score::MoveNumber;

#[derive(Debug)]
pub enum Kind {
    Tag(String, String),
    /// A line of prose above a score.
    Title(String),
    Number(MoveNumber),
    /// Anything that should be a drop or a move.
    Word(String),
    Glyph(u8),
    Comment(String),
    Open,
    Close,
    End(Option<KnownOutcome>),
    Bad(Fault),
}

#[derive(Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub line: usize,
    /// How many line breaks lie between the token before and this one.
    pub breaks: usize,
    /// Within brackets, which may hold prose: the token as it stands, with the punctuation before it.
    pub written: String,
}

/// The counts that tell what a token means, and where a game ends. They are kept after a fault too.
#[derive(Default)]
pub(super) struct Progress {
    pub has_tags: bool,
    pub has_movetext: bool,
    /// How many semicolons have stood between moves.
    pub semicolons: usize,
    /// How many variations are open.
    pub depth: usize,
    /// How many words the main line has.
    pub plies: usize,
    /// The ply that is next by the main line's numbers, if it has any.
    pub due: Option<u64>,
    pub follows_number: bool,
}

impl Progress {
    pub(super) fn follow(&mut self, kind: &Kind) {
        self.has_movetext |= matches!(kind, Kind::Number(..) | Kind::Word(_) | Kind::Open);
        self.follows_number = matches!(kind, Kind::Number(_));
        match kind {
            Kind::Tag(..) => self.has_tags = true,
            Kind::Open => self.depth += 1,
            Kind::Close => self.depth = self.depth.saturating_sub(1),
            // Black's move may be numbered like White's, which must not set the count back.
            Kind::Number(number) if self.depth == 0 && self.due != Some(number.ply() + 1) => {
                self.due = Some(number.ply());
            }
            Kind::Word(_) if self.depth == 0 => {
                self.plies += 1;
                self.due = self.due.map(|ply| ply + 1);
            }
            _ => {}
        }
    }

    /// Whether the number is the one that is due after so many more plies.
    pub(super) fn expects(&self, number: MoveNumber, more_plies: usize) -> bool {
        self.due.is_some_and(|due| due + more_plies as u64 == number.ply())
    }
}
