//! A match or tournament as it runs: a page, and the one question that it keeps asking.
//!
//! The server copies the scoreboard for each request. Nothing is pushed, so no game waits for a page.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use axum::http::header::CONTENT_TYPE;
use axum::response::Html;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};
use shakmaty::Color;
use tabiya_board::Diagram;
use tabiya_referee::{LiveGame, Progress, Scoreboard};
use tabiya_rules::notation::names::excerpt;
use tabiya_rules::notation::spell_line;

/// How long the program stays for an open page to fetch the final standings, and to receive them.
const LAST_CALL: Duration = Duration::from_millis(1500);
const DELIVERY: Duration = Duration::from_millis(200);
/// How many of a game's last plies are spelt out.
const RECENT_PLIES: usize = 6;

/// Dropping this tells the page that the games are over.
pub struct LiveView {
    was_watched: Arc<AtomicBool>,
    is_over: Arc<AtomicBool>,
    last_state_sent: mpsc::Receiver<()>,
}

impl LiveView {
    pub(crate) fn new(title: String, scoreboard: Arc<Scoreboard>) -> (Self, Router) {
        let (sent_last_state, last_state_sent) = mpsc::channel();
        let view = Self { was_watched: Arc::default(), is_over: Arc::default(), last_state_sent };
        let (was_watched, is_over) = (Arc::clone(&view.was_watched), Arc::clone(&view.is_over));
        let answer = async move || {
            was_watched.store(true, Relaxed);
            let is_over = is_over.load(Relaxed);
            if is_over {
                let _ = sent_last_state.send(());
            }
            Json(state(&title, &scoreboard, is_over))
        };
        let file = |kind, text: &'static str| get(async move || ([(CONTENT_TYPE, kind)], text));
        let routes = Router::new()
            .route("/", get(Html(include_str!("live/index.html"))))
            .route("/live.js", file("text/javascript", include_str!("live/live.js")))
            .route("/live.css", file("text/css", include_str!("live/live.css")))
            .route("/api/v1/live", get(answer));
        (view, routes)
    }
}

impl Drop for LiveView {
    fn drop(&mut self) {
        self.is_over.store(true, Relaxed);
        if self.was_watched.load(Relaxed) && self.last_state_sent.recv_timeout(LAST_CALL).is_ok() {
            thread::sleep(DELIVERY);
        }
    }
}

/// `live/live.js` declares the form of this.
fn state(title: &str, scoreboard: &Scoreboard, is_over: bool) -> Value {
    let Progress { tally, planned } = scoreboard.progress().clone();
    let standings = tally.standings();
    json!({
        "title": title,
        "played": tally.games(),
        "planned": planned,
        "over": is_over,
        "headline": tally.summary().filter(|_| tally.games() > 0).map(|it| it.headline()),
        "games": scoreboard.games().iter().map(game).collect::<Value>(),
        "tables": standings.tables(),
        "remarks": standings.remarks(),
    })
}

fn game(live: &LiveGame) -> Value {
    let moves = live.game.moves();
    let first = moves.len().saturating_sub(RECENT_PLIES);
    let recent = live.game.plies().nth(first).map(|(at, _)| spell_line(&at, &moves[first..]));
    json!({
        "number": live.number,
        "white": seat(live, Color::White),
        "black": seat(live, Color::Black),
        "diagram": Diagram::new(&live.game),
        "moves": recent.unwrap_or_default(),
        "ending": live.ending.as_ref().map(|(result, reason)| {
            result.map_or(reason.clone(), |result| format!("{result}  {reason}"))
        }),
    })
}

fn seat(live: &LiveGame, color: Color) -> Value {
    let thinking = live.ending.is_none() && live.game.position().turn() == color;
    let spent = live.running_since.filter(|_| thinking).map(|since| since.elapsed());
    let left = live.times_left[color].map(|it| it.saturating_sub(spent.unwrap_or_default()));
    json!({
        "name": excerpt(&live.names[color]),
        "milliseconds": left.map(|left| left.as_millis() as u64),
        "running": spent.is_some(),
        "thinking": thinking,
        "score": live.scores[color].map(|(score, depth)| format!("{score}/{depth}")),
    })
}
