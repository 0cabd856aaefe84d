//! A match or tournament as it runs: a page, and the one question that it keeps asking.
//!
//! The server copies the scoreboard for each request. Nothing is pushed, so no game waits for a page.

mod state;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{io, thread};

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::Html;
use axum::routing::get;
use axum::{Json, Router, middleware};
use tabiya_referee::scoreboard::Scoreboard;

use self::state::LiveState;
use super::{Server, assets, guard};

/// How long the program stays for an open page to fetch the final standings, and to receive them.
const LAST_CALL: Duration = Duration::from_millis(1500);
const DELIVERY: Duration = Duration::from_millis(200);

/// The server runs until the process ends. Dropping this tells the page that the games are over.
pub struct LiveView {
    pub address: String,
    shared: Arc<Shared>,
    last_state_sent: mpsc::Receiver<()>,
}

struct Shared {
    title: String,
    scoreboard: Arc<Scoreboard>,
    was_watched: AtomicBool,
    is_over: AtomicBool,
    sent_last_state: mpsc::Sender<()>,
}

impl LiveView {
    pub fn open(port: u16, title: String, scoreboard: Arc<Scoreboard>) -> io::Result<Self> {
        let server = Server::bind(port)?;
        let (sent_last_state, last_state_sent) = mpsc::channel();
        let (was_watched, is_over) = Default::default();
        let shared = Arc::new(Shared { title, scoreboard, was_watched, is_over, sent_last_state });
        let file = |kind, text: &'static str| get(async move || ([(CONTENT_TYPE, kind)], text));
        let routes = Router::new()
            .route("/", get(Html(include_str!("page/index.html"))))
            .route("/live.js", file("text/javascript", include_str!("page/live.js")))
            .route("/live.css", file("text/css", include_str!("page/live.css")))
            .route("/api/v1/live", get(state))
            .with_state(Arc::clone(&shared))
            .fallback(get(assets::serve))
            .layer(middleware::from_fn(guard::admit));
        let address = server.address();
        thread::Builder::new().spawn(move || server.serve(routes))?;
        Ok(Self { address, shared, last_state_sent })
    }
}

impl Drop for LiveView {
    fn drop(&mut self) {
        self.shared.is_over.store(true, Relaxed);
        if self.shared.was_watched.load(Relaxed)
            && self.last_state_sent.recv_timeout(LAST_CALL).is_ok()
        {
            thread::sleep(DELIVERY);
        }
    }
}

async fn state(State(shared): State<Arc<Shared>>) -> Json<LiveState> {
    shared.was_watched.store(true, Relaxed);
    let is_over = shared.is_over.load(Relaxed);
    let state = LiveState::new(&shared.title, &shared.scoreboard, is_over);
    if is_over {
        let _ = shared.sent_last_state.send(());
    }
    Json(state)
}
