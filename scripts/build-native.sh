#!/usr/bin/env bash
# Builds the fastest tabiya for this processor, guided by a profile of `tabiya bench`, and prints its
# path. It may not run on another processor. Needs: rustup component add llvm-tools
set -euo pipefail
cd "$(dirname "$0")/.."

merge=$(rustc --print target-libdir)/../bin/llvm-profdata
if [ ! -x "$merge" ]; then
    echo "error: llvm-profdata is missing: run \`rustup component add llvm-tools\`" >&2
    exit 1
fi
folder=$PWD/target/native

# build STAGE FLAG
build() {
    RUSTFLAGS="-C target-cpu=native $2" cargo build --release --locked --bin tabiya --target-dir "$folder/$1"
}

build counting "-C profile-generate=$folder/counts"
rm -rf "$folder/counts"
"$folder/counting/release/tabiya" bench >&2
# Left out, code that the bench never ran is optimised as usual, and not for size.
"$merge" merge --sparse --output "$folder/bench.profdata" "$folder/counts"
build guided "-C profile-use=$folder/bench.profdata"
echo "$folder/guided/release/tabiya"
