//! The board's requests over HTTP, and over one WebSocket for each tab.
//!
//! A browser allows six HTTP connections to a host, over all its tabs, so six searches would hold
//! up every other request. Sockets are not counted among them.

use std::collections::HashMap;
use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::rejection::BytesRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::{Stream, StreamExt, TryFutureExt, stream};
use serde::Deserialize;
use serde_json::{Value, json};
use tabiya_board::{Board, Error, Event, Request};
use tabiya_engine::Control;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::AbortHandle;

use crate::site::{LARGEST_BODY, Refusal};

/// Long enough for a search that has just been called off to make room for its successor.
const WAIT_FOR_ROOM: Duration = Duration::from_millis(250);

#[derive(Clone)]
struct Api {
    board: Arc<Board>,
    room: Arc<Semaphore>,
}

pub fn routes(board: Arc<Board>, searches: usize) -> Router {
    let socket = async |State(api), upgrade: WebSocketUpgrade| {
        upgrade.max_message_size(2 * LARGEST_BODY).on_upgrade(|socket| converse(api, socket))
    };
    Router::new()
        .route("/api/v1/socket", get(socket))
        .route("/api/v1/{*route}", post(answer))
        .with_state(Api { board, room: Arc::new(Semaphore::new(searches)) })
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
}

struct StopOnDrop(Control);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Api {
    /// Has the board answer on a thread, so that no other request waits. Dropping the events, as
    /// a closed connection does, ends the search.
    async fn ask(
        self,
        request: Request,
    ) -> Result<impl Stream<Item = Result<Event, Refusal>>, Refusal> {
        let room = self.room.acquire_many_owned(request.is_search().into());
        let place = tokio::time::timeout(WAIT_FOR_ROOM, room).await.map_err(|_| Refusal::Busy)?;
        let (sender, mut events) = mpsc::unbounded_channel();
        let control = Control::new();
        let stop = StopOnDrop(control.clone());
        tokio::task::spawn_blocking(move || {
            // If the page has gone, the search is already being stopped.
            let send = |event| drop(sender.send(event));
            let done = self.board.answer(request, &control, |event| send(Ok(event)));
            done.unwrap_or_else(|error| send(Err(error.into())));
            drop(place);
        });
        Ok(stream::poll_fn(move |context| {
            let _lives_with_the_stream = &stop;
            events.poll_recv(context)
        }))
    }
}

/// A search answers with a line of JSON for each event. The status waits for the first.
async fn answer(
    State(api): State<Api>,
    Path(route): Path<String>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, Refusal> {
    let request = Request::parse(&route, &body?)?;
    let is_search = request.is_search();
    let mut events = api.ask(request).await?;
    let first = events.next().await.unwrap_or(Err(Error::Stopped.into()))?;
    if !is_search {
        return Ok(Json(first).into_response());
    }
    let later = events.map(|event| event.unwrap_or_else(|error| error.event()));
    let lines = stream::iter([first]).chain(later).map(|it| Ok::<_, Infallible>(format!("{it}\n")));
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}

/// A request on the socket. One with no route calls off the request of its number.
#[derive(Deserialize)]
struct Call {
    id: u64,
    route: Option<String>,
    #[serde(default)]
    body: Value,
}

/// Sends each event with its request's number, and then the number alone.
async fn converse(api: Api, socket: WebSocket) {
    let (sink, mut messages) = socket.split();
    let (sender, mut replies) = mpsc::unbounded_channel::<Value>();
    let replies = stream::poll_fn(move |context| replies.poll_recv(context));
    tokio::spawn(replies.map(|reply| Ok(Message::text(reply.to_string()))).forward(sink));
    let mut running = HashMap::<u64, AbortHandle>::new();
    while let Some(Ok(message)) = messages.next().await {
        let Message::Text(text) = message else { continue };
        let Ok(Call { id, route, body }) = serde_json::from_str(&text) else { break };
        running.remove(&id).inspect(AbortHandle::abort);
        running.retain(|_, task| !task.is_finished());
        let Some(route) = route else { continue };
        let (api, sender) = (api.clone(), sender.clone());
        let task = tokio::spawn(async move {
            let body = body.to_string();
            let asked = async { api.ask(Request::parse(&route, body.as_bytes())?).await };
            let mut events = pin!(asked.try_flatten_stream());
            while let Some(event) = events.next().await {
                let event = event.unwrap_or_else(|refusal| refusal.event());
                drop(sender.send(json!({ "id": id, "event": event })));
            }
            drop(sender.send(json!({ "id": id })));
        });
        running.insert(id, task.abort_handle());
    }
    running.values().for_each(AbortHandle::abort);
}
