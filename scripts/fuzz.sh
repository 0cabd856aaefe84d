#!/usr/bin/env bash
# Fuzzes one parser with libFuzzer for ten minutes, going on from the last run. Needs a C++ compiler.
# A finding is saved in target/fuzzing; give that file as an argument to run it again.
# Inputs grow to 4,096 bytes; -len_control=0 allows that at once.
# Usage: scripts/fuzz.sh uci|place|xboard|fen|pgn|score|rules|http|network [FLAGS OF libFuzzer | FILE]
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
export TABIYA_FUZZ_TARGET=${1:?usage: scripts/fuzz.sh TARGET [FLAGS OF libFuzzer | FILE]}
seeds=$root/engine-tests/seeds/$1
work=$root/target/fuzzing
[ -d "$seeds" ] || { echo "error: no target '$1': choose from" "$(ls -m "${seeds%/*}")" >&2 && exit 2; }

# Naming the host keeps the instrumentation out of build scripts and macros.
host=$(rustc --print host-tuple)
coverage=$(printf -- '-Cllvm-args=-sanitizer-coverage-%s ' level=4 inline-8bit-counters pc-table trace-compares)
RUSTFLAGS="-Cpasses=sancov-module $coverage" cargo build --quiet --manifest-path "$root/Cargo.toml" \
    --target-dir "$work" --target "$host" --profile fuzz --package tabiya-fuzz --example libfuzzer \
    --features fuzzing,libfuzzer-sys/link_libfuzzer
fuzzer=$work/$host/fuzz/examples/libfuzzer
[ -f "${2:-}" ] && exec "$fuzzer" "$2"

# Coverage gives no hint of how a keyword is spelled, so the seeds' words are a dictionary.
mkdir -p "$work/$1"
cat "$seeds"/* | LC_ALL=C tr -cs '[:alnum:]@_' '\n' | sort -u | sed '/^$/d; s/.*/"&"/' >"$work/$1.dict"
exec "$fuzzer" -max_total_time=600 -max_len=4096 -timeout=20 -dict="$work/$1.dict" \
    -artifact_prefix="$work/$1-" "${@:2}" "$work/$1" "$seeds"
