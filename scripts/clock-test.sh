#!/usr/bin/env bash
# Plays Tabiya against itself on a short clock, and fails if any game ends in a forfeit.
# Use a quiet machine. Further arguments go to `tabiya match`.
# Example: scripts/clock-test.sh target/release/tabiya --concurrency 2
set -euo pipefail

tabiya=${1:?usage: scripts/clock-test.sh TABIYA [FLAGS OF tabiya match]}
shift
games=${GAMES:-$(mktemp -d)}
for variant in randomopening equinox; do
    "$tabiya" match --variant "$variant" --engine cmd=self --engine cmd=self \
        --each tc=1+0.01 option.Variety=10 --random-plies 0 --games 50 \
        --pgnout "$games/$variant.pgn" "$@"
done
echo "The games are in $games"
! grep -hE '^\[Termination "(time forfeit|abandoned|illegal move|stalled connection)"' "$games"/*.pgn
