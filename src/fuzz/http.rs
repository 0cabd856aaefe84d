//! Requests to the board's server: a line with the route, then the body.

use std::sync::LazyLock;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::{Request, StatusCode, header};
use serde_json::Value;
use tabiya_board::{Searches, routes};
use tabiya_engine::{Limits, Options};
use tokio::runtime::{Builder, Runtime};
use tower::ServiceExt;

use super::notation::only_game;

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_all().build().expect("a runtime"));
static ROUTES: LazyLock<Router> = LazyLock::new(|| {
    let options = Options { hash_mb: 1, ..Options::default() };
    routes(Searches::new(options, Limits::depth(1), 2), &[])
});

/// The answer is JSON, is never the server's fault, and any PGN in it can be read.
pub(super) fn request(input: &[u8]) {
    let route = input.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let body = Body::from(input[route.len()..].to_vec());
    let head = Request::post([b"/api/v1/", route].concat()).header(header::HOST, "localhost");
    let Ok(request) = head.body(body) else { return };
    let (status, reply) = RUNTIME.block_on(async {
        let Ok(response) = ROUTES.clone().oneshot(request).await;
        (response.status(), to_bytes(response.into_body(), usize::MAX).await.expect("a body"))
    });
    assert!(!status.is_server_error(), "{reply:?}");
    // The router turns away what is no route of ours, in its own words.
    if ![StatusCode::OK, StatusCode::UNPROCESSABLE_ENTITY].contains(&status) {
        return;
    }
    assert!(!reply.is_empty());
    for answer in serde_json::Deserializer::from_slice(&reply).into_iter::<Value>() {
        let answer = answer.expect("every answer is JSON");
        assert_ne!(answer["error"]["code"], "internal", "{answer}");
        answer["pgn"].as_str().map(only_game);
    }
}
