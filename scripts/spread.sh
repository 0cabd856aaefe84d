#!/usr/bin/env bash
# Runs every shard of a command with GNU parallel, here or on ssh hosts.
set -euo pipefail

usage() {
    cat <<'END'
Usage: scripts/spread.sh SHARDS [OPTIONS OF parallel] -- COMMAND...

Runs COMMAND --shard K/SHARDS for each K, and tries a shard that fails or is lost three times.
Each word with {} in it names a file that the shard writes, with K in the place of {}. Files
written on other hosts are brought here. The files' names are printed on stdout.

Example:
  scripts/spread.sh 8 -S 4/host1,4/host2 -- tabiya setups --variant equinox --count 1000 \
      --seed 1 --out part{}.epd | xargs tabiya merge --out book.epd
END
}

refuse() {
    echo "error: $1" >&2
    usage >&2
    exit 2
}

[[ ${1:-} != --help && ${1:-} != -h ]] || { usage && exit; }
[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || refuse "the number of shards comes first"
shards=$1 && shift

options=(--retries 3)
is_remote=false
while [[ $# -gt 0 && $1 != -- ]]; do
    case $1 in -S* | --sshlogin* | --slf*) is_remote=true ;; esac
    options+=("$1") && shift
done
[[ $# -gt 1 ]] || refuse "the command must follow --"
shift

# Another try at a book goes on from the part that the last one left.
[[ " $* " != *" setups "* || " $* " == *" --resume "* ]] || set -- "$@" --resume

files=()
for word in "$@"; do
    [[ $word != *{}* ]] || files+=("${word#--*=}")
done
[[ ${#files[@]} -gt 0 ]] || refuse "the command must write a file with {} in its name"
if $is_remote; then
    for file in "${files[@]}"; do options+=(--return "$file"); done
    options+=(--cleanup)
fi

log=$(mktemp)
trap 'rm -f "$log"' EXIT
if ! seq "$shards" | parallel --joblog "$log" "${options[@]}" --quote "$@" --shard "{}/$shards" >&2; then
    # The log's columns 7 and 8 are the exit status and the signal.
    echo "error: failed shards:$(awk -F '\t' 'NR > 1 && ($7 || $8) { printf " %s", $1 }' "$log")" >&2
    exit 1
fi
for shard in $(seq "$shards"); do
    printf '%s\n' "${files[@]//\{\}/$shard}"
done
