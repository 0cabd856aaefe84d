//! Chooses the play network to embed.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=TABIYA_PLAY_NETWORK");
    let other = env::var("CARGO_FEATURE_OTHER_NETWORK").and(env::var("TABIYA_PLAY_NETWORK"));
    let path = other.as_deref().unwrap_or("play.tnn");
    println!("cargo::rustc-env=TABIYA_PLAY_NETWORK={path}");
}
