//! Runs the page's searches: only so many, only so long, and only while somebody is listening.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Value, json};
use tabiya_engine::{Control, Engine, Limits, Options};
use tabiya_rules::Game;
use tokio::sync::{Semaphore, mpsc};

use super::engines::Engines;
use super::error::ApiError;

pub const LONGEST_SEARCH: Duration = Duration::from_secs(30);
/// Long enough for a search that has just been called off to make room for its successor.
const WAIT_FOR_ROOM: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Searches {
    options: Options,
    cap: Limits,
    room: Arc<Semaphore>,
    engines: Engines,
}

/// What a search has to work with. The engine is its own, so no tab sways another's results.
pub(super) struct Job {
    pub engine: Engine,
    pub control: Control,
    pub listener: Listener,
}

pub(super) struct Listener(mpsc::UnboundedSender<Value>);

impl Listener {
    pub(super) fn tell(&self, event: impl Serialize) {
        // If the page has gone, the search is already being stopped.
        let _ = self.0.send(json!(event));
    }
}

/// The server drops a response when its connection closes, and so drops this.
struct StopOnDrop(Control);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Searches {
    /// No search goes beyond `cap`, and no more than `at_once` run together.
    pub fn new(options: Options, cap: Limits, at_once: usize) -> Self {
        Self { options, cap, room: Arc::new(Semaphore::new(at_once)), engines: Engines::default() }
    }

    pub(super) fn options(&self) -> Options {
        self.options.clone()
    }

    /// The cap, or this much time if that is less.
    pub(super) fn limits(&self, movetime: Duration) -> Limits {
        let movetime = Some(self.cap.movetime.map_or(movetime, |cap| cap.min(movetime)));
        Limits { movetime, ..self.cap.clone() }
    }

    /// Starts the work on a thread, and answers with a line of JSON for each thing that it tells.
    pub(super) async fn stream(
        &self,
        options: Options,
        work: impl FnOnce(&mut Job) -> Result<(), ApiError> + Send + 'static,
    ) -> Result<Response, ApiError> {
        self.stream_in_game(options, None, work).await
    }

    /// As [`stream`](Self::stream), but the engine remembers its earlier turns in this game.
    pub(super) async fn stream_in_game(
        &self,
        options: Options,
        game: Option<Game>,
        work: impl FnOnce(&mut Job) -> Result<(), ApiError> + Send + 'static,
    ) -> Result<Response, ApiError> {
        let waiting = tokio::time::timeout(WAIT_FOR_ROOM, Arc::clone(&self.room).acquire_owned());
        let Ok(Ok(place)) = waiting.await else {
            let message = "Tabiya is busy with other searches. This one starts when one ends.";
            return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, "busy", message));
        };
        let (sender, mut events) = mpsc::unbounded_channel();
        let control = Control::new();
        let stop = StopOnDrop(control.clone());
        let engines = self.engines.clone();
        tokio::task::spawn_blocking(move || {
            let engine = engines.take(options, game.as_ref()).map_err(ApiError::internal);
            let done = engine.and_then(|engine| {
                let mut job = Job { engine, control, listener: Listener(sender.clone()) };
                let done = work(&mut job);
                engines.put_back(job.engine, game);
                done
            });
            if let Err(error) = done {
                Listener(sender).tell(error.json());
            }
            drop(place);
        });
        let lines = futures_util::stream::poll_fn(move |context| {
            let _lives_with_the_stream = &stop;
            let line = |event: Value| Ok::<_, Infallible>(format!("{event}\n"));
            events.poll_recv(context).map(|event| event.map(line))
        });
        let body = axum::body::Body::from_stream(lines);
        Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response())
    }
}
