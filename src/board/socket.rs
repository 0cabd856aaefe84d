//! Carries any number of streamed answers over one WebSocket.
//!
//! A browser allows six HTTP connections to a host, over all its tabs, so six searches would hold
//! up every other request. Sockets are not counted among them.

use std::collections::HashMap;

use axum::Router;
use axum::body::Body;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::Request;
use axum::response::Response;
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::task::AbortHandle;
use tower::ServiceExt;

use super::error::ApiError;
use super::request::LARGEST_BODY;

/// A request. One with no route calls off the request of its number.
#[derive(Deserialize)]
struct Call {
    id: u64,
    route: Option<String>,
    #[serde(default)]
    body: Value,
}

/// Dropping it drops the answer, as closing an HTTP connection does, and that ends its search.
struct Running(AbortHandle);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub(super) fn accept(upgrade: WebSocketUpgrade, api: Router) -> Response {
    upgrade.max_message_size(2 * LARGEST_BODY).on_upgrade(|socket| converse(socket, api))
}

async fn converse(socket: WebSocket, api: Router) {
    let (mut sink, mut messages) = socket.split();
    let (sender, mut replies) = mpsc::unbounded_channel::<Value>();
    tokio::spawn(async move {
        while let Some(reply) = replies.recv().await
            && sink.send(Message::text(reply.to_string())).await.is_ok()
        {}
    });
    let mut running = HashMap::new();
    while let Some(Ok(message)) = messages.next().await {
        let Message::Text(text) = message else { continue };
        let Ok(Call { id, route, body }) = serde_json::from_str(&text) else { break };
        running.retain(|&known, Running(task)| known != id && !task.is_finished());
        if let Some(route) = route {
            let task = tokio::spawn(answer(api.clone(), id, route, body, sender.clone()));
            running.insert(id, Running(task.abort_handle()));
        }
    }
}

/// Sends each line of the route's answer as an event, and then the number alone.
async fn answer(api: Router, id: u64, route: String, body: Value, to: UnboundedSender<Value>) {
    // If the page has gone, this task is about to be called off.
    let tell = |event: Value| drop(to.send(json!({ "id": id, "event": event })));
    let request = Request::post(format!("/{route}")).body(Body::from(body.to_string()));
    match request {
        Ok(request) => {
            let Ok(response) = api.oneshot(request).await;
            let mut lines = response.into_body().into_data_stream();
            while let Some(Ok(line)) = lines.next().await {
                serde_json::from_slice(&line).into_iter().for_each(tell);
            }
        }
        Err(error) => tell(ApiError::refused("request", error).json()),
    }
    drop(to.send(json!({ "id": id })));
}
