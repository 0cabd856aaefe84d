//! The board in a browser: its page, and the answers to all that the page asks.
//!
//! [`Board::answer`] turns a [`Request`] into events. It knows no transport and starts no thread.
//! It keeps no game either: each request carries its own, so tabs are independent and a restart
//! loses nothing. The page in turn knows no rule.

mod analysis;
mod engines;
mod error;
mod opponent;
mod parts;
mod position;
mod request;
#[cfg(test)]
mod strategy;
mod study;
mod transfer;
mod view;

use serde_json::json;
use tabiya_engine::{Control, Limits, Options};
use tabiya_rules::RuleSet;

pub use engines::LONGEST_SEARCH;
use engines::{Engines, Job};
pub use error::Error;
pub use position::{describe, flag_fall};
pub use request::Request;
pub use view::{Diagram, Ending, GameMoves, Side, play, uci, variant};

/// The most bytes that a request may bring.
pub const LARGEST_BODY: usize = 1 << 20;

/// What the page is told. `page/types.d.ts` declares the forms.
pub type Event = serde_json::Value;

/// The page's files. A release build holds them, and a debug build reads them from `page/`.
#[cfg(not(target_family = "wasm"))]
#[derive(rust_embed::Embed)]
#[folder = "page"]
pub struct Page;

/// Answers any number of pages, on the threads that ask.
pub struct Board {
    engines: Engines,
    served: Vec<String>,
}

impl Board {
    /// No search goes beyond `cap`. The page offers these games beside the built-in ones.
    pub fn new(options: Options, cap: Limits, games: &[RuleSet]) -> Self {
        let own = games.iter().filter(|rules| !rules.is_built_in());
        Self { engines: Engines::new(options, cap), served: own.map(view::variant).collect() }
    }

    /// Tells a request's progress, if it has any, and at last its answer. A bad request is refused
    /// before any event, and a search ends early when `control` is stopped.
    pub fn answer(
        &self,
        request: Request,
        control: &Control,
        tell: impl Fn(Event) + Sync,
    ) -> Result<(), Error> {
        let job = &Job { engines: &self.engines, control, tell: &tell };
        tell(match request {
            Request::Position(question) => json!(position::describe(&question)?),
            Request::Arrange(arrangement) => json!(position::arrange(&arrangement)?),
            Request::Import(variant, file) => json!(transfer::import(&variant, &file)?),
            Request::Export(game) => json!({ "pgn": transfer::export(game)? }),
            Request::Rules(file) => json!(transfer::read_rules(&file)?),
            Request::ServedRules => json!(self.served),
            Request::ArmyOf(side) => json!({ "text": study::army_of(&side)? }),
            Request::ReadArmy(variant, file) => {
                json!({ "text": study::read_army(&variant, &file)? })
            }
            Request::BuiltInArmies => study::built_in_armies(),
            Request::Explorer(games) => json!(study::explore(&games)?),
            Request::Move(turn) => json!(opponent::choose_move(job, &turn)?),
            Request::Hint(about) => json!(opponent::hint(job, &about.game)?),
            Request::Draw(offer) => json!({ "accepts": opponent::accepts_draw(job, &offer)? }),
            Request::Analysis(about) => return analysis::analyse(job, &about.game),
            Request::Why(game) => json!(analysis::why(job, &game)?),
            Request::Review(game) => json!(analysis::review(job, &game)?),
            Request::ReviewPart(part) => json!(parts::judge(job, &part)?),
            Request::ReviewJoin(turns) => json!(parts::join_review(&turns)?),
            Request::RankingPart(part) => return parts::rank(job, &part),
            Request::RankingJoin(depth) => json!(parts::join_ranking(&depth)?),
            Request::Players(games) => study::players(job, &games)?,
            Request::Puzzles(games) => study::puzzles(job, &games)?,
            Request::Armies(question, army) => study::armies(job, question, &army)?,
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;
    use std::thread;

    use super::*;

    #[test]
    fn a_review_is_told_turn_by_turn_on_the_thread_that_asks() {
        let board = Board::new(Options::default(), Limits::depth(2), &[]);
        let body = json!({ "game": { "variant": "chess", "moves": ["e4", "e5"] } }).to_string();
        let (asker, events) = (thread::current().id(), Mutex::new(Vec::new()));
        let request = Request::parse("review", body.as_bytes()).unwrap();
        let tell = |event: Event| {
            assert_eq!(thread::current().id(), asker);
            events.lock().unwrap().push((event["done"].as_f64(), event["review"].is_object()));
        };
        board.answer(request, &Control::new(), tell).unwrap();
        let told = [(Some(0.5), false), (Some(1.0), false), (Some(1.0), true)];
        assert_eq!(events.into_inner().unwrap(), told);
    }
}
