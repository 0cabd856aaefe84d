//! The board as WebAssembly. `web/worker.js` is its host: it offers each request's parts as named
//! inputs, calls [`answer`], and is told the events as JSON.

#![cfg(target_family = "wasm")]

use std::panic;

use serde::Deserialize;
use serde_json::json;
use tabiya_board::{Board, Error, Event, LARGEST_BODY, Request};
use tabiya_engine::eval::kernels::Kernel;
use tabiya_engine::{Control, Limits, Options, bench, host_input};
use tabiya_rules::notation::rule_file;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn tell_json(text: *const u8, size: usize);
    safe fn is_called_off() -> bool;
}

fn tell(event: &Event) {
    let text = event.to_string();
    // SAFETY: the host only reads the text, and not after it has returned.
    unsafe { tell_json(text.as_ptr(), text.len()) };
}

fn input(name: &str) -> Result<Vec<u8>, Error> {
    host_input(name, LARGEST_BODY).ok_or(Error::TooLarge)
}

/// What `tabiya serve` takes as flags.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    nodes: Option<u64>,
    depth: Option<u32>,
    rule_files: Vec<String>,
}

fn board() -> Result<Board, Error> {
    let Settings { nodes, depth, rule_files } = serde_json::from_slice(&input("settings")?)?;
    let games: Result<Vec<_>, _> = rule_files.iter().map(rule_file::parse).collect();
    Ok(Board::new(Options::default(), Limits { nodes, depth, ..Limits::default() }, &games?))
}

/// Makes the board, which lasts as long as this instance. The seed is its only source of chance.
#[unsafe(no_mangle)]
pub extern "C" fn start(seed: u64) -> &'static Board {
    panic::set_hook(Box::new(|panic| {
        tell(&json!({ "error": { "code": "internal", "message": panic.to_string() } }));
    }));
    fastrand::seed(seed);
    Box::leak(Box::new(board().unwrap_or_else(|error| panic!("bad settings: {error}"))))
}

/// Answers the request whose `route` and `body` the host holds.
#[unsafe(no_mangle)]
pub extern "C" fn answer(board: &Board) {
    if let Err(refusal) = try_answer(board, &Control::polling(|| is_called_off())) {
        tell(&refusal.event());
    }
}

fn try_answer(board: &Board, control: &Control) -> Result<(), Error> {
    match &*String::from_utf8_lossy(&input("route")?) {
        "bench" => {
            let print = |line: &str| tell(&json!({ "line": line }));
            print(&bench::run(None, Kernel::fastest(), control, print));
            Ok(())
        }
        route => board.answer(Request::parse(route, &input("body")?)?, control, |it| tell(&it)),
    }
}
