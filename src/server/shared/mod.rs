//! Games between two devices, and the port through which visitors come in.
//!
//! Who is a visitor goes by the port alone, since a proxy can make any request look local.
//! Visitors get the page, the shared games and rationed questions about the rules, and no search.

mod address;
mod built_site;
mod hub;
mod limits;
mod socket;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Bytes, HttpBody};
use axum::extract::rejection::BytesRejection;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{DefaultBodyLimit, FromRequestParts, Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::http::{self, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use serde_json::json;
use tabiya_arbiter::{Database, GameId, StoreError, Table};
use tabiya_board::{Board, Error, Event, Request, describe};
use tabiya_engine::Control;
use tokio::sync::Semaphore;
use tokio::time::timeout;

pub use address::PublicUrl;
pub use built_site::BuiltSite;
use hub::Hub;
use limits::{Cost, Guest, Limits, MOST_CONNECTIONS};

use crate::site::{self, Door, LARGEST_BODY, Refusal};

/// The page's module that says what kind of server it came from.
const HOST_MODULE: &str = "friends/host.js";
const LARGEST_INVITATION: usize = 32 << 10;

/// Visitors' questions about the rules that are answered at once, and how long another waits.
const WORKERS: usize = 2;
const WAIT_FOR_WORKER: Duration = Duration::from_secs(1);
/// For a request's headers, and for the whole of a connection that is no WebSocket.
const HEADER_TIME: Duration = Duration::from_secs(15);
const CONNECTION_TIME: Duration = Duration::from_mins(10);

/// The visitors' port, which is bound, and the shared games.
pub struct Sharing {
    listener: TcpListener,
    shared: Arc<Shared>,
}

struct Shared {
    address: String,
    public: Option<PublicUrl>,
    site: Option<BuiltSite>,
    hub: Hub,
    limits: Limits,
    workers: Arc<Semaphore>,
}

/// The other end of a visitor's connection.
#[derive(Clone, Copy)]
struct Peer(IpAddr);

impl Sharing {
    /// Opens the games that are kept in a folder. `warn` hears what the host should know.
    pub fn new(
        listener: TcpListener,
        public: Option<PublicUrl>,
        site: Option<BuiltSite>,
        folder: &std::path::Path,
        warn: fn(&str),
    ) -> Result<Self, StoreError> {
        listener.set_nonblocking(true)?;
        let files = rlimit::increase_nofile_limit(MOST_CONNECTIONS as u64 + 100)?;
        if files < MOST_CONNECTIONS as u64 {
            warn(&format!("the limit on open files leaves room for under {files} connections"));
        }
        let address = match &public {
            Some(url) => url.whole.clone(),
            None => address::reachable(listener.local_addr()?)?,
        };
        let hub = Hub::start(Box::new(Database::in_folder(folder)?), warn)?;
        let (limits, workers) = (Limits::new(), Arc::new(Semaphore::new(WORKERS)));
        Ok(Self {
            listener,
            shared: Arc::new(Shared { address, public, site, hub, limits, workers }),
        })
    }

    /// Where visitors point their browsers.
    pub fn address(&self) -> &str {
        &self.shared.address
    }

    /// The address as a QR code, for a terminal.
    pub fn qr_code(&self) -> String {
        address::qr_for_terminal(self.address())
    }

    /// What the host's own board gains.
    pub(crate) fn own_routes(&self) -> Router {
        let module = host_module(&json!({ "address": self.address(), "hasEngine": true }));
        game_routes()
            .route(&format!("/{HOST_MODULE}"), get(module))
            .with_state(Arc::clone(&self.shared))
    }

    /// Serves visitors until the process ends.
    pub(crate) async fn serve(self, board: Arc<Board>) -> io::Result<()> {
        let ask = async move |State(shared), guest, Path(route), body| {
            answer(&shared, &guest, board, route, body).await
        };
        let door = Door::Public(self.shared.public.as_ref().map(|url| url.origin.clone()));
        let routes = game_routes()
            .route("/api/v1/{*route}", post(ask).layer(DefaultBodyLimit::max(LARGEST_BODY)))
            .fallback(get(asset))
            .layer(middleware::from_fn_with_state(door, site::admit))
            .with_state(Arc::clone(&self.shared));
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        loop {
            match listener.accept().await {
                Ok((stream, peer)) => self.shared.converse(stream, peer, routes.clone()),
                // Open files may have run out, and some will close.
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    }
}

impl Shared {
    fn is_proxy(&self, peer: IpAddr) -> bool {
        self.public.is_some() && peer.to_canonical().is_loopback()
    }

    fn sender(&self, request: &Parts) -> Guest {
        let peer = request.extensions.get().map_or(Ipv4Addr::LOCALHOST.into(), |&Peer(peer)| peer);
        // A proxy adds its client's address last. Any before that are the client's own word.
        let forwarded = || {
            let list = request.headers.get_all("x-forwarded-for").iter().next_back()?;
            list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()
        };
        self.limits.guest(self.is_proxy(peer).then(forwarded).flatten().unwrap_or(peer))
    }

    /// Unlike `axum::serve`, this closes a connection that is one too many, or that says nothing.
    fn converse(&self, stream: tokio::net::TcpStream, peer: SocketAddr, routes: Router) {
        let peer = peer.ip();
        let guest = if self.is_proxy(peer) { self.limits.proxy() } else { self.limits.guest(peer) };
        let Ok(counted) = guest.connect() else { return };
        // Without it a move may wait for the next. That is slower, but no error.
        let _ = stream.set_nodelay(true);
        let routes = TowerToHyperService::new(routes);
        let service = service_fn(move |mut request: http::Request<hyper::body::Incoming>| {
            request.extensions_mut().insert(Peer(peer));
            routes.call(request)
        });
        let connection = hyper::server::conn::http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIME)
            .max_buf_size(16 << 10)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades();
        tokio::spawn(async move {
            drop((timeout(CONNECTION_TIME, connection).await, counted));
        });
    }

    /// Does a guest's work on a thread, and charges him for its time.
    async fn work<T: Send + 'static>(
        &self,
        guest: &Guest,
        work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let worker = timeout(WAIT_FOR_WORKER, Arc::clone(&self.workers).acquire_owned()).await;
        let (worker, guest) = (worker.map_err(|_| Refusal::TooFast)?, guest.clone());
        guest.spend(Cost::Work(Duration::ZERO))?;
        let timed = move || {
            let start = Instant::now();
            let result = work();
            guest.charge(Cost::Work(start.elapsed()));
            drop(worker);
            result
        };
        tokio::task::spawn_blocking(timed).await.map_err(|_| Error::Stopped)?
    }
}

/// Each request that names its guest counts as a message.
impl FromRequestParts<Arc<Shared>> for Guest {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, shared: &Arc<Shared>) -> Result<Self, Refusal> {
        let guest = shared.sender(parts);
        guest.spend(Cost::Message).map(|()| guest)
    }
}

fn game_routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/api/v1/games", post(invite).layer(DefaultBodyLimit::max(LARGEST_INVITATION)))
        .route("/api/v1/games/{id}", get(connect))
        .route("/api/v1/games/{id}/qr.svg", get(qr_code))
}

async fn invite(
    State(shared): State<Arc<Shared>>,
    guest: Guest,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<Event>, Refusal> {
    let body = body.map_err(Refusal::Unreadable)?;
    let read = move || Ok(Table::new(serde_json::from_slice(&body).map_err(Error::from)?)?);
    let (mut table, id) = (shared.work(&guest, read).await?, GameId::random());
    table.owner = guest.address();
    guest.spend(Cost::Game)?;
    shared.hub.settle(tabiya_arbiter::Request::Open(id, Box::new(table))).await?;
    Ok(Json(json!({ "id": id })))
}

async fn connect(
    State(shared): State<Arc<Shared>>,
    guest: Guest,
    Path(id): Path<GameId>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let (counted, size) = (guest.connect()?, socket::LARGEST_MESSAGE);
    // The usual buffers, of 128 kB each way, would be most of the server's memory.
    let upgrade = upgrade.read_buffer_size(size).write_buffer_size(0);
    Ok(upgrade.max_message_size(size).max_frame_size(size).on_upgrade(async move |socket| {
        socket::attend(socket, id, shared.hub.clone(), guest).await;
        drop(counted);
    }))
}

async fn qr_code(
    State(shared): State<Arc<Shared>>,
    guest: Guest,
    Path(id): Path<GameId>,
) -> Result<impl IntoResponse, Refusal> {
    let link = format!("{}/#game={id}", shared.address);
    let picture = shared.work(&guest, move || Ok(address::qr_as_svg(&link))).await?;
    Ok(([(CONTENT_TYPE, "image/svg+xml")], picture))
}

async fn answer(
    shared: &Arc<Shared>,
    guest: &Guest,
    board: Arc<Board>,
    route: String,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, Refusal> {
    let body = body?;
    let ask = move || {
        let answer = std::sync::OnceLock::new();
        match Request::parse(&route, &body)? {
            request if request.is_search() => return Err(Refusal::NoSearch),
            // The host's rule files are the host's, until an invitation carries one.
            Request::ServedRules => return Ok(Json(json!([])).into_response()),
            // Each page asks this after each move, and a tree of JSON values would be most of its cost.
            Request::Position(question) => return Ok(Json(describe(&question)?).into_response()),
            request => board.answer(request, &Control::new(), |event| drop(answer.set(event)))?,
        }
        Ok(Json(answer.into_inner().ok_or(Error::Stopped)?).into_response())
    };
    shared.work(guest, ask).await
}

fn host_module(host: &Event) -> ([(http::HeaderName, &'static str); 1], String) {
    ([(CONTENT_TYPE, "text/javascript")], format!("export const host = {host};\n"))
}

async fn asset(State(shared): State<Arc<Shared>>, request: Parts) -> Result<Response, Refusal> {
    let guest = shared.sender(&request);
    let found = file(shared.site.as_ref(), request.uri).await;
    guest.spend(Cost::File(found.as_ref().map_or(0, |it| it.body().size_hint().lower())))?;
    found
}

async fn file(site: Option<&BuiltSite>, uri: Uri) -> Result<Response, Refusal> {
    match site {
        // A built site keeps its modules for use offline, so this one must not hold the address.
        site if uri.path().ends_with(HOST_MODULE) => {
            Ok(host_module(&json!({ "address": null, "hasEngine": site.is_some() }))
                .into_response())
        }
        Some(site) => {
            Ok(site.file(uri.path()).ok_or_else(|| Error::NoRoute(uri.path().to_owned()))?)
        }
        None => site::asset(uri).await,
    }
}
