#!/usr/bin/env bash
# Rebuilds every built-in network in a folder outside the repository. Run it again to resume.
# A PERCENT below 100 tries the whole recipe on that share of the data.
# Needs stockfish on PATH. Example: scripts/train.sh ~/tabiya-data
set -euo pipefail

folder=${1:?usage: scripts/train.sh FOLDER [PERCENT]}
percent=${2:-100}
if ! [[ $percent =~ ^(100|[1-9][0-9]?)$ ]]; then
    echo "error: PERCENT must be a whole number from 1 to 100, not '$percent'" >&2
    exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$folder" && cd "$folder"
RUSTFLAGS="-C target-cpu=native" cargo build --release --features training --bin tabiya-train \
    --manifest-path "$root/Cargo.toml" --target-dir build

# trainer ARGUMENTS...: runs it with each amount cut to the percentage.
trainer() {
    local word flag='' arguments=()
    for word in "$@"; do
        case $flag in
        --chunks | --patience) word=$((word * percent < 200 ? 2 : word * percent / 100)) ;;
        --samples) word=$(awk "BEGIN { print $word * $percent / 100 }") ;;
        esac
        arguments+=("$word") && flag=$word
    done
    build/release/tabiya-train "${arguments[@]}"
}

# fit NETWORK ARGUMENTS...: trains it, unless an earlier run has finished doing so.
fit() {
    [ -e "$1" ] && return
    trainer train "${@:2}" --force --out "$1"
}

# generations VARIANT FIRST LAST PLAY_NETWORK CHUNKS WINDOW SAMPLES RATE [FLAGS OF setup-data]
# Each generation plays with the one before, then learns from the last WINDOW generations' games.
generations() {
    local variant=$1 play=$4 chunks=$5 window=$6 samples=$7 rate=$8 number data
    for number in $(seq "$2" "$3"); do
        local previous=$variant/$((number - 1)).tnn
        trainer setup-data "$variant" --out "$variant/$number" --chunks "$chunks" --seed "$number" \
            --networks "$play:$previous" "${@:9}"
        mapfile -t data < <(seq -f "$variant/%g" $((number > window ? number - window + 1 : 1)) "$number")
        fit "$variant/$number.tnn" "$variant" "${data[@]}" --from "$previous" --samples "$samples" \
            --rate "$rate" --batch 2048 --decay 0.05 --seed "$number"
    done
}

# A first play network, from random setups.
trainer play-data --out play-random --chunks 294 --lines 12
fit play-1.tnn play play-random --width 512 --samples 45 --run 4 --rate 0.003

# First setup networks, from nothing.
for variant in randomopening equinox placement; do
    mkdir -p "$variant"
    fit "$variant/0.tnn" "$variant" --samples 0
done
generations equinox 1 8 play-1.tnn 8 3 0.8 0.002 --lookahead 0.85 --nodes 300
generations equinox 9 16 play-1.tnn 14 3 0.5 0.0015 --lookahead 0.8 --nodes 400
generations randomopening 1 5 play-1.tnn 8 3 0.8 0.002 --lookahead 0.85 --nodes 300
generations randomopening 6 18 play-1.tnn 14 3 0.5 0.002 --lookahead 0.85 --nodes 400
generations randomopening 19 30 play-1.tnn 20 4 0.7 0.0012 --lookahead 0.8 --nodes 800
generations placement 1 8 play-1.tnn 12 3 0.3 0.002 --lookahead 0.8 --nodes 400 --candidates 8

# The play network meets the positions that real placing leads to.
trainer play-data --out play-random --chunks 438 --lines 12
trainer play-data --out play-early --chunks 43 --seed 2 --lines 6 --plies 16 \
    --setups equinox/{10..13} randomopening/{5..8}
trainer play-data --out play-placed --chunks 132 --seed 3 --lines 8 \
    --setups equinox/{13..15} randomopening/{17..19} placement/3
trainer play-data --out play-more --chunks 66 --seed 4 --lines 8
play_data=(play-random play-early play-more play-placed)
fit play-2.tnn play "${play_data[@]}" --from play-1.tnn --samples 170 --run 4 --decay 0.03

# The setup networks catch up with it.
generations equinox 17 36 play-2.tnn 22 4 0.7 0.001 --lookahead 0.8 --nodes 600 --temperature 1.5
generations randomopening 31 44 play-2.tnn 22 4 0.7 0.001 --nodes 1200 --candidates 18
generations placement 9 14 play-2.tnn 20 3 0.5 0.001 --lookahead 0.8 --nodes 800 --candidates 10 \
    --temperature 2

# A last, slower pass over more data smooths each of them.
fit play-3.tnn play "${play_data[@]}" --from play-2.tnn --samples 220 --run 4 --rate 0.0015 \
    --decay 0.05 --seed 2
smoothing=(--samples 4 --rate 0.0005 --decay 0.05)
fit equinox.tnn equinox equinox/{29..36} --from equinox/36.tnn "${smoothing[@]}"
fit randomopening.tnn randomopening randomopening/{37..44} --from randomopening/44.tnn "${smoothing[@]}"
cp placement/14.tnn placement.tnn

# Then the loop takes over. Raise --generations to go on from here.
improve() {
    local champion
    champion=$(trainer improve "$1" --from "$2" --out "improved/$1" --networks play-3.tnn --games 500 \
        --nodes 2500 --temperature 2 --lookahead 0.8 --reuse 3 "${@:3}")
    cp "$champion" "improved/$1.tnn"
}
trainer setup-data randomopening --out randomopening/wide --chunks 280 --seed 101 \
    --networks play-3.tnn:randomopening.tnn --candidates 48 --nodes 4000
fit randomopening/wide.tnn randomopening randomopening/wide --from randomopening.tnn --samples 9 \
    --rate 0.0012 --decay 0.05 --batch 4096 --run 4
improve randomopening randomopening/wide.tnn --generations 10 --chunks 36 --candidates 16 \
    --searched 10 --rate 0.001 --gate-pairs 150 --gate-nodes 300
quiet=(--searched 8 --last-drops 1 --gate-pairs 75)
improve equinox equinox.tnn "${quiet[@]}" --generations 8 --chunks 32 --candidates 16 \
    --turn-nodes 300 --last-nodes 400 --gate-nodes 300
improve placement placement.tnn "${quiet[@]}" --generations 2 --chunks 16 --candidates 10 \
    --turn-nodes 200 --last-nodes 200 --rate 0.0005 --gate-nodes 200

# The play network learns from many more of the teacher's labels, and last from its own games.
quickly=(--chunks 20 --searched 0 --nodes 1)
trainer setup-data equinox --out starts/equinox "${quickly[@]}" --last-drops 1
trainer setup-data randomopening --out starts/randomopening "${quickly[@]}" --last-drops 2
starts=(--setups starts/equinox starts/randomopening)
trainer play-data --out play-quiet --chunks 460 --seed 5 --lines 12
trainer play-data --out play-quiet --chunks 460 --seed 6 --lines 12 "${starts[@]}"
fit play-4.tnn play play-quiet --from play-3.tnn --samples 750 --run 8 --batch 16384 --decay 0.03
own=(game-data --out play-own --nodes 2500 --networks play-4.tnn)
trainer "${own[@]}" --chunks 19 --seed 5 "${starts[@]}"
trainer "${own[@]}" --chunks 62 --seed 6 --setups starts/randomopening --plies 24
trainer "${own[@]}" --chunks 8 --seed 7 --setups starts/equinox
# The teacher's labels keep it from forgetting. Its own are few, and so count three times.
trainer play-data --out play-fresh --chunks 100 --seed 61 --lines 5 "${starts[@]}"
fit play.tnn play play-own play-own play-own play-fresh --from play-4.tnn --samples 13 --rate 0.0002 \
    --batch 16384

# The setup networks go on with that play network, in larger generations, until their curves are flat.
large=(--networks play.tnn --temperature 2 --lookahead 0.8 --batch 8192 --gate-nodes 200 --patience 5)
settle() {
    local champion
    champion=$(trainer improve "$1" --from "improved/$1.tnn" --out "$2/$1" "${large[@]}" "${@:3}")
    cp "$champion" "improved/$1.tnn"
}
sharp=(--candidates 16 --noise 20 --searched 6 --last-drops 2 --last-nodes 600 --gate-pairs 150)
calm=(--candidates 12 --noise 6 --searched 4 --turn-nodes 200 --last-drops 1 --last-nodes 200)
settle randomopening settled "${sharp[@]}" --chunks 40 --nodes 4000 --reuse 5 --window 8 --rate 0.0015
settle equinox settled "${calm[@]}" --chunks 100 --nodes 600 --reuse 4 --window 8 --rate 0.001
settle placement settled "${calm[@]}" --chunks 50 --nodes 600 --reuse 4 --window 8 --rate 0.0015

# An exploiter looks for their blind spots. They learn from its games, and from deeper labels.
exploit() {
    trainer improve "$1" --from "improved/$1.tnn" --exploit "improved/$1.tnn" --out "exploiter/$1" \
        "${large[@]}" --generations 2 --reuse 8 --window 8 "${@:2}"
}
exploit randomopening "${sharp[@]}" --chunks 65 --nodes 4000 --rate 0.0003
exploit equinox "${calm[@]}" --chunks 90 --nodes 600 --rate 0.0002
settle randomopening mended "${sharp[@]}" --chunks 40 --nodes 8000 --reuse 5 --window 12 --rate 0.0012 \
    --fold-in exploiter/randomopening/{1,2}
settle equinox mended "${calm[@]}" --chunks 100 --nodes 2000 --reuse 4 --window 8 --rate 0.0006 \
    --fold-in exploiter/equinox/{1,2}
