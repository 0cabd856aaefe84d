//! All that the page can ask, and the route by which it asks each.

use serde_json::from_slice;

use crate::error::Error;
use crate::study::ArmyQuestion;
use crate::{analysis, opponent, parts, position, study, transfer, view};

/// A question for [`Board::answer`](crate::Board::answer).
pub enum Request {
    /// What the page needs to show a position, and to take a move in it.
    Position(position::Question),
    /// The FEN of the editor's position, or the rule that it breaks.
    Arrange(position::Arrangement),
    /// The games of a file, with the variant for any that names none, or `auto`.
    Import(String, Vec<u8>),
    /// A game as PGN.
    Export(transfer::Export),
    /// A rule file or a built-in game's name, as a tidy file and in words.
    Rules(Vec<u8>),
    /// The rule files that are on offer.
    ServedRules,
    /// What a side placed, as an army's file.
    ArmyOf(view::AboutSide),
    /// An army's file, tidied, if the variant allows the army.
    ReadArmy(String, Vec<u8>),
    /// The armies that come with the engine.
    BuiltInArmies,
    /// What was played in a position.
    Explorer(study::Exploring),
    /// The engine's move, as an opponent.
    Move(opponent::MoveRequest),
    /// The move that the engine would play.
    Hint(view::AboutGame),
    /// Whether the engine accepts a draw.
    Draw(view::AboutSide),
    /// The best lines and the heat maps, at each depth.
    Analysis(view::AboutGame),
    /// The last turn, judged and explained.
    Why(analysis::Judging),
    /// Each turn as it is judged, and then the review.
    Review(analysis::Judging),
    /// One turn of a review.
    ReviewPart(parts::TurnPart),
    /// The review that such turns add up to.
    ReviewJoin(parts::Turns),
    /// The lines of some of the drops, at each depth.
    RankingPart(parts::RankingPart),
    /// The best lines and the heat maps that such lines add up to.
    RankingJoin(parts::Rankings),
    /// Each player's habits.
    Players(study::Collection),
    /// The puzzles in some games.
    Puzzles(study::Collection),
    /// A report on an army.
    Armies(ArmyQuestion, study::AboutArmy),
}

impl Request {
    /// Reads a request from its route, such as `review` or `import/chess`, and its JSON or file.
    pub fn parse(route: &str, body: &[u8]) -> Result<Self, Error> {
        let file = || body.to_vec();
        Ok(match route {
            "position" => Self::Position(from_slice(body)?),
            "arrange" => Self::Arrange(from_slice(body)?),
            "export" => Self::Export(from_slice(body)?),
            "rules" => Self::Rules(file()),
            "rules/served" => Self::ServedRules,
            "army/of" => Self::ArmyOf(from_slice(body)?),
            "army/built-in" => Self::BuiltInArmies,
            "explorer" => Self::Explorer(from_slice(body)?),
            "move" => Self::Move(from_slice(body)?),
            "hint" => Self::Hint(from_slice(body)?),
            "draw" => Self::Draw(from_slice(body)?),
            "analysis" => Self::Analysis(from_slice(body)?),
            "why" => Self::Why(from_slice(body)?),
            "review" => Self::Review(from_slice(body)?),
            "review/part" => Self::ReviewPart(from_slice(body)?),
            "review/join" => Self::ReviewJoin(from_slice(body)?),
            "analysis/part" => Self::RankingPart(from_slice(body)?),
            "analysis/join" => Self::RankingJoin(from_slice(body)?),
            "players" => Self::Players(from_slice(body)?),
            "puzzles" => Self::Puzzles(from_slice(body)?),
            "armies/versus" => Self::Armies(ArmyQuestion::Versus, from_slice(body)?),
            "armies/counter" => Self::Armies(ArmyQuestion::Counter, from_slice(body)?),
            "armies/weaknesses" => Self::Armies(ArmyQuestion::Weaknesses, from_slice(body)?),
            _ if let Some(it) = route.strip_prefix("import/") => Self::Import(it.into(), file()),
            _ if let Some(it) = route.strip_prefix("army/read/") => {
                Self::ReadArmy(it.into(), file())
            }
            _ => return Err(Error::NoRoute(route.to_owned())),
        })
    }

    /// Whether it needs an engine, and so may take long. Any other has just one event.
    pub fn is_search(&self) -> bool {
        matches!(self, Self::Move(_) | Self::Hint(_) | Self::Draw(_) | Self::Analysis(_))
            || matches!(self, Self::Why(_) | Self::Review(_) | Self::Armies(..))
            || matches!(self, Self::Players(_) | Self::Puzzles(_))
            || matches!(self, Self::ReviewPart(_) | Self::RankingPart(_))
    }
}

/// Generates `page/types.d.ts`, which tells the page's type checker what it sends and is told.
#[cfg(test)]
mod types {
    use std::any::TypeId;
    use std::collections::{BTreeMap, HashSet};
    use std::{env, fs};

    use ts_rs::{Config, TS, TypeVisitor};

    use crate::analysis::{Explained, Ranking, ReviewEvent};
    use crate::position::{Arranged, Arrangement, Description};
    use crate::{opponent::Choice, study::Explored, transfer};

    const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/page/types.d.ts");
    const REWRITE: &str = "TABIYA_WRITE_TYPES=1 cargo test --lib -p tabiya-board types";

    /// The declarations of some types, and of all that they mention.
    #[derive(Default)]
    struct Declarations {
        seen: HashSet<TypeId>,
        by_name: BTreeMap<String, String>,
    }

    impl TypeVisitor for Declarations {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            if !self.seen.insert(TypeId::of::<T>()) {
                return;
            }
            // Only a derived type has a path, and a declaration.
            if T::output_path().is_some() {
                let config = Config::new().with_large_int("number");
                let text =
                    format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
                let namesake = self.by_name.insert(T::ident(&config), text);
                assert_eq!(namesake, None, "two types have one name");
            }
            T::visit_dependencies(self);
            T::visit_generics(self);
        }
    }

    #[test]
    fn the_committed_declarations_are_current() {
        let mut types = Declarations::default();
        types.visit::<(Ranking, Explained, ReviewEvent, Explored, Choice, Description)>();
        types
            .visit::<(Arrangement, Arranged, transfer::Found, transfer::Export, transfer::Rules)>();
        let header = format!("// What the server reads and sends. Generated by: {REWRITE}\n");
        let text = types.by_name.into_values().fold(header, |text, next| text + "\n" + &next);
        let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        if env::var_os("TABIYA_WRITE_TYPES").is_some() {
            fs::write(FILE, &text).unwrap();
        }
        assert!(fs::read_to_string(FILE).unwrap().lines().eq(text.lines()), "run {REWRITE}");
    }
}
