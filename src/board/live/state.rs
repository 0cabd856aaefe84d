//! What the live page is told.

use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::{Color, Role};
use tabiya_referee::scoreboard::{LiveGame, Progress, Scoreboard};
use tabiya_report::document::Table;
use tabiya_rules::notation::names::excerpt;
use tabiya_rules::notation::spell_line;

use crate::view;
use crate::view::Gesture;

/// How many of a game's last plies are spelt out.
const RECENT_PLIES: usize = 6;

#[derive(Serialize)]
pub(super) struct LiveState {
    title: String,
    played: u64,
    planned: u64,
    over: bool,
    /// A match's standing in one line.
    headline: Option<String>,
    games: Vec<GameView>,
    tables: [(&'static str, Table); 2],
    remarks: Vec<String>,
}

#[derive(Serialize)]
struct GameView {
    number: u64,
    white: Seat,
    black: Seat,
    pieces: BTreeMap<String, String>,
    /// `None` once the drops are over.
    hands: Option<BTreeMap<String, u8>>,
    last: Option<Gesture>,
    check: Option<String>,
    moves: String,
    ending: Option<String>,
}

#[derive(Serialize)]
struct Seat {
    name: String,
    milliseconds: Option<u64>,
    /// Whether its clock is running.
    running: bool,
    thinking: bool,
    /// From its own side, with the depth.
    score: Option<String>,
}

impl LiveState {
    pub(super) fn new(title: &str, scoreboard: &Scoreboard, over: bool) -> Self {
        let Progress { tally, planned } = scoreboard.progress().clone();
        let standings = tally.standings();
        Self {
            title: title.to_owned(),
            played: tally.games(),
            planned,
            over,
            headline: tally.summary().filter(|_| tally.games() > 0).map(|it| it.headline()),
            games: scoreboard.games().iter().map(GameView::new).collect(),
            tables: standings.tables(),
            remarks: standings.remarks(),
        }
    }
}

impl GameView {
    fn new(live: &LiveGame) -> Self {
        let (position, moves) = (live.game.position(), live.game.moves());
        let men = Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color)));
        let hands = men.map(|man| (view::piece(man), position.hand(man.color).count(man.role)));
        let king = position.board().king_of(position.turn());
        let first = moves.len().saturating_sub(RECENT_PLIES);
        let recent = live.game.plies().nth(first).map(|(at, _)| spell_line(&at, &moves[first..]));
        Self {
            number: live.number,
            white: Seat::new(live, Color::White),
            black: Seat::new(live, Color::Black),
            pieces: position
                .board()
                .iter()
                .map(|(at, it)| (at.to_string(), view::piece(it)))
                .collect(),
            hands: position.is_drop_phase().then(|| hands.collect()),
            last: Gesture::last(&live.game),
            check: king.filter(|_| position.is_check()).map(|square| square.to_string()),
            moves: recent.unwrap_or_default(),
            ending: live.ending.as_ref().map(|(result, reason)| {
                result.map_or(reason.clone(), |result| format!("{result}  {reason}"))
            }),
        }
    }
}

impl Seat {
    fn new(live: &LiveGame, color: Color) -> Self {
        let thinking = live.ending.is_none() && live.game.position().turn() == color;
        let spent = live.running_since.filter(|_| thinking).map(|since| since.elapsed());
        let left = live.times_left[color].map(|it| it.saturating_sub(spent.unwrap_or_default()));
        Self {
            name: excerpt(&live.names[color]),
            milliseconds: left.map(|left| left.as_millis() as u64),
            running: spent.is_some(),
            thinking,
            score: live.scores[color].map(|(score, depth)| format!("{score}/{depth}")),
        }
    }
}
