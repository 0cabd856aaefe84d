//! What some tests need from outside the repository. Without it they are skipped, and say so.

use std::io::{self, Write};
use std::{env, thread};

pub fn syzygy_folder() -> Option<String> {
    env::var("TABIYA_SYZYGY_PATH").ok().or_else(|| skip("TABIYA_SYZYGY_PATH is not set"))
}

/// It writes past the test runner's capture.
fn skip<T>(reason: &str) -> Option<T> {
    let notice = format!("skipped {}: {reason}\n", thread::current().name().unwrap_or_default());
    io::stderr().write_all(notice.as_bytes()).unwrap();
    None
}
