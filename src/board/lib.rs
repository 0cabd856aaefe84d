//! The board in a browser: a page, and a server on loopback that answers its questions.
//!
//! The server keeps no game. Each request carries its own, so tabs are independent and a restart
//! loses nothing. The page in turn knows no rule.

mod analysis;
mod armies;
mod assets;
mod editor;
mod engines;
mod error;
mod guard;
mod lines;
pub mod live;
mod opponent;
mod position;
mod request;
mod rules;
mod searches;
mod socket;
mod transfer;
mod typed;
#[cfg(test)]
mod types;
mod view;

use std::io;
use std::net::{Ipv4Addr, TcpListener};

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router, middleware};

pub use searches::{LONGEST_SEARCH, Searches};

use tabiya_engine::STACK_BYTES;
use tabiya_rules::RuleSet;

/// A port that is bound, so that a browser may already connect.
pub struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Port 0 takes any that is free.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { port: listener.local_addr()?.port(), listener })
    }

    pub fn address(&self) -> String {
        format!("http://{}:{}", Ipv4Addr::LOCALHOST, self.port)
    }

    /// Serves until the process ends. One thread is plenty, since searches have their own.
    pub fn serve(self, routes: Router) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(STACK_BYTES)
            .build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?.tap_io(|socket| {
                // Without it a streamed line may wait for the next. That is slower, but no error.
                let _ = socket.set_nodelay(true);
            });
            axum::serve(listener, routes).await
        })
    }
}

/// The page offers these games beside the built-in ones.
pub fn routes(searches: Searches, games: &[RuleSet]) -> Router {
    let own = games.iter().filter(|rules| !rules.is_built_in());
    let served = Json(own.map(view::variant).collect::<Vec<_>>());
    let api = Router::new()
        .route("/position", post(position::describe))
        .route("/import/{variant}", post(transfer::import))
        .route("/export", post(transfer::export))
        .route("/rules", post(rules::describe))
        .route("/rules/served", post(served))
        .route("/arrange", post(editor::arrange))
        .route("/army/of", post(armies::of_side))
        .route("/army/read/{variant}", post(armies::read))
        .route("/move", post(opponent::choose_move))
        .merge(analysis::routes())
        .route("/hint", post(opponent::hint))
        .route("/draw", post(opponent::weigh_draw))
        .with_state(searches);
    let socket = get({
        let api = api.clone();
        async |upgrade| socket::accept(upgrade, api)
    });
    Router::new()
        .nest("/api/v1", api.route("/socket", socket))
        .fallback(get(assets::serve))
        .layer(DefaultBodyLimit::max(request::LARGEST_BODY))
        .layer(middleware::from_fn(guard::admit))
}
