//! Serves the board and the live view of a tournament on loopback, and shared games to visitors.

mod api;
mod live;
mod shared;
mod site;

use std::future::pending;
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
pub use shared::{BuiltSite, PublicUrl, Sharing};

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
    pub fn serve_board(
        self,
        board: Board,
        searches: usize,
        sharing: Option<Sharing>,
    ) -> io::Result<()> {
        let board = Arc::new(board);
        let routes = api::routes(Arc::clone(&board), searches);
        match sharing {
            Some(sharing) => self.serve(routes.merge(sharing.own_routes()), sharing.serve(board)),
            None => self.serve(routes, pending()),
        }
    }

    /// Serves a run's live view on a thread of its own, until the process ends.
    pub fn serve_live(self, title: String, scoreboard: Arc<Scoreboard>) -> io::Result<LiveView> {
        let (view, routes) = LiveView::new(title, scoreboard);
        thread::Builder::new().spawn(move || self.serve(routes, pending()))?;
        Ok(view)
    }

    /// One thread is plenty, since the board's answers have their own.
    fn serve(self, routes: Router, beside: impl Future<Output = io::Result<()>>) -> io::Result<()> {
        let routes = routes
            .fallback(get(site::asset))
            .layer(middleware::from_fn_with_state(site::Door::Own, site::admit));
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(STACK_BYTES)
            .build()?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?.tap_io(|socket| {
                // Without it a streamed line may wait for the next. That is slower, but no error.
                let _ = socket.set_nodelay(true);
            });
            tokio::try_join!(axum::serve(listener, routes).into_future(), beside).map(drop)
        })
    }
}
