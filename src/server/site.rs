//! What both pages have: their files, a guard against other web sites, and refusals.

use std::net::IpAddr;

use axum::Json;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::json;
pub use tabiya_board::LARGEST_BODY;
use tabiya_board::{Error, Event, Page};
use tabiya_report::picture::PIECES;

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

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Board(#[from] Error),
    #[error(transparent)]
    Arbiter(#[from] tabiya_arbiter::Refusal),
    #[error("the Host must be 127.0.0.1 or localhost")]
    Host,
    #[error("this server has not been given this name: start it with --public-url")]
    PublicHost,
    #[error("requests from other sites are refused")]
    Origin,
    #[error("{}", Error::TooLarge)]
    TooLarge,
    #[error(transparent)]
    Unreadable(BytesRejection),
    #[error("Tabiya is busy with other searches. This one starts when one ends.")]
    Busy,
    #[error(
        "This server has no engine for visitors. Save the game, and load it in your own Tabiya."
    )]
    NoSearch,
    #[error("The server is getting too many requests, and answers again in a moment.")]
    TooFast,
    #[error("too many games have been started from this address: wait a minute")]
    TooManyGames,
    #[error("The server has too many connections.")]
    Crowded,
}

impl From<BytesRejection> for Refusal {
    fn from(cause: BytesRejection) -> Self {
        match cause.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Self::TooLarge,
            _ => Self::Unreadable(cause),
        }
    }
}

impl Refusal {
    fn status_and_code(&self) -> (StatusCode, &'static str) {
        match self {
            Self::Board(error) => match error.code() {
                code @ "not-found" => (StatusCode::NOT_FOUND, code),
                code @ "request" => (StatusCode::BAD_REQUEST, code),
                code @ "internal" => (StatusCode::INTERNAL_SERVER_ERROR, code),
                code => (StatusCode::UNPROCESSABLE_ENTITY, code),
            },
            Self::Arbiter(refusal) => match refusal.code() {
                code @ "store" => (StatusCode::INSUFFICIENT_STORAGE, code),
                code => (StatusCode::UNPROCESSABLE_ENTITY, code),
            },
            Self::NoSearch => (StatusCode::FORBIDDEN, "search"),
            Self::TooFast => (StatusCode::TOO_MANY_REQUESTS, "busy"),
            Self::TooManyGames => (StatusCode::TOO_MANY_REQUESTS, "limit"),
            Self::Host | Self::PublicHost => (StatusCode::FORBIDDEN, "host"),
            Self::Origin => (StatusCode::FORBIDDEN, "origin"),
            Self::TooLarge => (StatusCode::PAYLOAD_TOO_LARGE, "limit"),
            Self::Unreadable(cause) => (cause.status(), "request"),
            Self::Busy | Self::Crowded => (StatusCode::SERVICE_UNAVAILABLE, "busy"),
        }
    }

    pub fn event(&self) -> Event {
        match self {
            Self::Board(error) => error.event(),
            _ => {
                json!({ "error": { "code": self.status_and_code().1, "message": self.to_string() } })
            }
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status_and_code().0, Json(self.event())).into_response()
    }
}

/// The port by which a request has come.
#[derive(Clone)]
pub enum Door {
    Own,
    /// The visitors', with the origin under which a proxy shows it.
    Public(Option<String>),
}

/// Loopback alone keeps no site away: any page that the user visits can send requests there, or
/// point its own name at 127.0.0.1. The first shows in `Origin`, and the second in `Host`.
pub async fn admit(State(door): State<Door>, request: Request, next: Next) -> Response {
    let mut response = match check(&door, request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in RESPONSE_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn check(door: &Door, headers: &HeaderMap) -> Result<(), Refusal> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let public = match door {
        Door::Own if !is_local(host) => return Err(Refusal::Host),
        Door::Own => None,
        Door::Public(origin) => origin.as_deref(),
    };
    let is_direct = is_local(host) || is_numeric(host);
    let public_host = public.and_then(|origin| origin.split_once("://")).map(|(_, host)| host);
    if !is_direct && !public_host.is_some_and(|name| name.eq_ignore_ascii_case(host)) {
        return Err(Refusal::PublicHost);
    }
    let direct = is_direct.then(|| format!("http://{host}"));
    let is_own = |origin: &HeaderValue| {
        [direct.as_deref(), public].into_iter().flatten().any(|own| origin == own)
    };
    headers.get_all(header::ORIGIN).iter().all(is_own).then_some(()).ok_or(Refusal::Origin)
}

/// No other site can come by a bare address as its name.
fn is_numeric(host: &str) -> bool {
    let is_address = |it: Authority| it.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    host.parse().is_ok_and(is_address)
}

/// Any port will do, so that the board can be reached through an SSH tunnel.
fn is_local(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    port.parse::<u16>().is_ok() && LOCAL_NAMES.iter().any(|local| name.eq_ignore_ascii_case(local))
}

pub async fn asset(uri: Uri) -> Result<Response, Refusal> {
    let name = uri.path().strip_prefix('/').filter(|name| !name.is_empty()).unwrap_or("index.html");
    if let Some(file) = Page::get(name) {
        let media_type = format!("{}; charset=utf-8", file.metadata.mimetype());
        return Ok(([(header::CONTENT_TYPE, media_type)], file.data).into_response());
    }
    Ok(piece(name).ok_or_else(|| Error::NoRoute(uri.path().to_owned()))?)
}

/// One piece of the set, as `pieces/wN.svg` names it, in a picture of its own.
fn piece(name: &str) -> Option<Response> {
    let id = name.strip_prefix("pieces/")?.strip_suffix(".svg")?;
    let frame = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">"#;
    // Asking again for each new use would make a piece flicker as it lands.
    let head = [(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, "max-age=3600")];
    let is_known = PIECES.contains(&format!(r#"<symbol id="{id}" viewBox"#));
    is_known
        .then(|| (head, format!(r##"{frame}{PIECES}<use href="#{id}"/></svg>"##)).into_response())
}
