#!/usr/bin/env bash
# Trains every built-in network anew in a folder outside the repository. Run it again to resume.
# A PERCENT below 100 tries the whole recipe on that share of the data.
# Example: scripts/train.sh nn-1c0000000000.nnue ~/tabiya-data
set -euo pipefail

folder=${2:?usage: scripts/train.sh TEACHER FOLDER [PERCENT]}
teacher=$(realpath "$1")
percent=${3:-100}
if ! [[ $percent =~ ^(100|[1-9][0-9]?)$ ]]; then
    echo "error: PERCENT must be a whole number from 1 to 100, not '$percent'" >&2
    exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$folder" && cd "$folder"
RUSTFLAGS="-C target-cpu=native" cargo build --release --features training --bin tabiya-train \
    --manifest-path "$root/Cargo.toml" --target-dir build

# trainer ARGUMENTS...: runs it on every core, with each amount cut to the percentage.
trainer() {
    local word flag='' arguments=()
    for word in "$@"; do
        case $flag in
        --chunks | --patience | --generations) word=$((word * percent < 200 ? 2 : word * percent / 100)) ;;
        --samples) word=$(awk "BEGIN { print $word * $percent / 100 }") ;;
        esac
        arguments+=("$word") && flag=$word
    done
    build/release/tabiya-train --threads "$(nproc)" "${arguments[@]}"
}

# fit NETWORK ARGUMENTS...: trains it, unless an earlier run has finished doing so.
fit() {
    [ -e "$1" ] || trainer train "${@:2}" --force --out "$1"
}

# improve VARIANT FOLDER FLAGS...: prints the champion's path.
improve() {
    trainer improve "$1" --out "$2" --networks play.tnn --temperature 2 --lookahead 0.8 \
        --batch 8192 --window 8 --gate-nodes 200 "${@:3}"
}

# Play: the teacher's labels, and last a slow pass with its own games.
fit taught.tnn play --teacher "$teacher" --width 512 --buckets 8 --stack-width 128 --samples 3000 \
    --rate 0.0012 --batch 32768 --decay 0.03
trainer setup-data randomopening --out starts --chunks 400 --searched 0 --nodes 1 --last-drops 2
trainer game-data --out own --chunks 400 --nodes 700 --plies 36 --networks taught.tnn --setups starts
trainer play-data --out fresh --teacher "$teacher" --chunks 120 --networks taught.tnn
# The teacher's labels keep it from forgetting. Its own are few, and so count twice.
fit play.tnn play own own fresh --from taught.tnn --samples 7.5 --rate 0.00015 --batch 16384

# Setups: self-play until the curve is flat, then an exploiter, whose games mend the blind spots.
for variant in randomopening equinox placement; do
    case $variant in
    randomopening) games=(--chunks 40 --candidates 16 --noise 20 --searched 6 --last-drops 2 --nodes 4000) ;;
    *) games=(--chunks 100 --candidates 12 --noise 6 --searched 4 --last-drops 2 --last-nodes 600 --nodes 2500) ;;
    esac
    fit "$variant-0.tnn" "$variant" --samples 0
    settling=("${games[@]}" --generations 60 --patience 5 --reuse 5 --rate 0.0015)
    champion=$(improve "$variant" "settled/$variant" --from "$variant-0.tnn" "${settling[@]}")
    improve "$variant" "exploiter/$variant" --from "$champion" --exploit "$champion" "${games[@]}" \
        --generations 2 --reuse 8 --rate 0.0003 >/dev/null
    champion=$(improve "$variant" "mended/$variant" --from "$champion" "${settling[@]}" \
        --fold-in "exploiter/$variant"/{1,2})
    if [ "$variant" = equinox ]; then
        champion=$(improve equinox prepared --from "$champion" "${games[@]}" --prepared 25 \
            --generations 6 --reuse 5 --rate 0.0006)
    fi
    cp "$champion" "$variant.tnn"
done
champion=$(improve general general --from randomopening.tnn --chunks 40 --last-drops 2 --generations 25 \
    --fold-in mended/*/1)
cp "$champion" general.tnn
echo "Copy play.tnn to src/networks/play, and the other networks to src/networks/setup."
