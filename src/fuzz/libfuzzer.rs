//! libFuzzer's way in. `scripts/fuzz.sh` builds and runs it.

#![no_main]

use std::sync::LazyLock;

use tabiya_fuzz::{Check, TARGETS};

static CHECK: LazyLock<Check> = LazyLock::new(|| {
    let asked = std::env::var("TABIYA_FUZZ_TARGET").unwrap_or_default();
    let target = TARGETS.into_iter().find(|&(name, _)| name == asked);
    target.expect("TABIYA_FUZZ_TARGET must name a target").1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| CHECK(input));
