#!/usr/bin/env bash
# Measures the referee alone, over many short games: its CPU time a move, and its memory.
# Usage: scripts/referee-bench.sh [TABIYA] [GAMES]
set -euo pipefail

tabiya=${1:-target/release/tabiya}
games=${2:-10000}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$tabiya" match --variant placement --engine cmd=self --engine cmd=self --each nodes=1 option.Hash=1 \
    --maxmoves 8 --games "$games" --seed 1 --pgnout "$scratch/games.pgn" --format json \
    >"$scratch/result" &
referee=$!
trap 'kill "$referee"; exit 1' INT TERM

# Unlike `time`, `ps` leaves out what the engines use.
while sleep 0.5 && ps -o time= -o rss= -p "$referee" >>"$scratch/samples"; do :; done
wait "$referee"

# Each game starts with two random drops, which no engine is asked for.
plies=$(sed 's/.*"plies":\([0-9]*\).*/\1/' "$scratch/result")
awk -v moves=$((plies - 2 * games)) '
    $2 > 0 { time = $1; memory[++samples] = $2 }
    END {
        parts = split(time, part, ":")
        for (i = 1; i <= parts; i++) seconds = seconds * 60 + part[i]
        printf "%d moves in %g s of CPU time: %.3f ms a move\n", moves, seconds, 1000 * seconds / moves
        printf "memory in KiB: %d after a tenth, %d halfway, %d at the end\n",
            memory[int(samples / 10) + 1], memory[int(samples / 2) + 1], memory[samples]
    }' "$scratch/samples"
