//! Serves the board, and the live view of a tournament, on loopback.

mod api;
mod live;
mod site;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::{io, thread};

use axum::routing::get;
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use tabiya_board::Board;
use tabiya_engine::STACK_BYTES;
use tabiya_referee::Scoreboard;

pub use live::LiveView;

/// A port that is bound, so that a browser may already connect.
pub struct Server {
    listener: TcpListener,
    /// Where to point a browser.
    pub address: String,
}

impl Server {
    /// Port 0 takes any that is free.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { address: format!("http://{}", listener.local_addr()?), listener })
    }

    /// Serves the board until the process ends, with no more than so many searches at once.
    pub fn serve_board(self, board: Board, searches: usize) -> io::Result<()> {
        self.serve(api::routes(board, searches))
    }

    /// Serves a run's live view on a thread of its own, until the process ends.
    pub fn serve_live(self, title: String, scoreboard: Arc<Scoreboard>) -> io::Result<LiveView> {
        let (view, routes) = LiveView::new(title, scoreboard);
        thread::Builder::new().spawn(move || self.serve(routes))?;
        Ok(view)
    }

    /// One thread is plenty, since the board's answers have their own.
    fn serve(self, routes: Router) -> io::Result<()> {
        let routes = routes.fallback(get(site::asset)).layer(middleware::from_fn(site::admit));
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
