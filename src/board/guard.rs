//! Keeps other web sites away from the server.
//!
//! Loopback alone does not: any page that the user visits can send requests there, or point its
//! own name at 127.0.0.1. The first shows in `Origin`, and the second in `Host`.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::error::ApiError;

const LOCAL_NAMES: [&str; 2] = ["127.0.0.1", "localhost"];

const RESPONSE_HEADERS: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // After an upgrade, an old page must not meet the new server.
    (header::CACHE_CONTROL, "no-cache"),
];

pub(super) async fn admit(request: Request, next: Next) -> Response {
    let mut response = match check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in RESPONSE_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn check(headers: &HeaderMap) -> Result<(), ApiError> {
    let forbidden = |code, message| Err(ApiError::new(StatusCode::FORBIDDEN, code, message));
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !is_local(host) {
        return forbidden("host", "the Host must be 127.0.0.1 or localhost");
    }
    let own_origin = format!("http://{host}");
    if headers.get_all(header::ORIGIN).iter().any(|origin| origin != own_origin.as_str()) {
        return forbidden("origin", "requests from other sites are refused");
    }
    Ok(())
}

/// Any port will do, so that the board can be reached through an SSH tunnel.
fn is_local(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    port.parse::<u16>().is_ok() && LOCAL_NAMES.iter().any(|local| name.eq_ignore_ascii_case(local))
}
