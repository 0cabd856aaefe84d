#!/usr/bin/env bash
# Measures the referee alone, over many short games: its CPU time a move, and its memory. For Linux.
# Usage: scripts/referee-bench.sh [TABIYA] [GAMES] [ENGINES] [GAMES OF AN ENCOUNTER]
set -euo pipefail

tabiya=${1:-target/release/tabiya}
count=${3:-2}
pairings=$((count * (count - 1) / 2))
each=$(((${2:-10000} + pairings - 1) / pairings))
encounter=${4:-$each}
rounds=$(((each + encounter - 1) / encounter))
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

engines=()
for _ in $(seq "$count"); do engines+=(--engine cmd=self); done
"$tabiya" match --variant placement "${engines[@]}" --each nodes=1 option.Hash=1 --maxmoves 8 \
    --games "$encounter" --rounds "$rounds" --seed 1 --pgnout "$scratch/games.pgn" --format json \
    >"$scratch/result" &
referee=$!
trap 'kill "$referee"; exit 1' INT TERM

# Unlike `time`, these fields leave out what the engines use: user and system ticks, and pages.
while sleep 0.2 && cut -d ' ' -f 14,15,24 "/proc/$referee/stat" >>"$scratch/samples" 2>/dev/null; do :; done
wait "$referee"

# Each game starts with two random drops, which no engine is asked for.
games=$((pairings * encounter * rounds))
plies=$(sed 's/.*"plies":\([0-9]*\).*/\1/' "$scratch/result")
awk -v games="$games" -v moves=$((plies - 2 * games)) -v hertz="$(getconf CLK_TCK)" \
    -v page="$(getconf PAGESIZE)" '
    $3 > 0 { seconds = ($1 + $2) / hertz; memory[++samples] = $3 * page / 1024 }
    END {
        printf "%d games, %d moves in %g s of CPU time: %.4f ms a move\n",
            games, moves, seconds, 1000 * seconds / moves
        printf "memory in KiB: %d after a tenth, %d halfway, %d at the end\n",
            memory[int(samples / 10) + 1], memory[int(samples / 2) + 1], memory[samples]
    }' "$scratch/samples"
