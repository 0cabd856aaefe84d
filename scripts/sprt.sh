#!/usr/bin/env bash
# Tests the working tree against a commit until an SPRT decides.
set -euo pipefail

usage() {
    cat <<'END'
Usage: scripts/sprt.sh play|placing COMMIT [FLAGS OF tabiya match]

  play     The commit places both armies at 2,000 nodes a drop, and the two builds play them
           out at 5 s + 0.05 s.
  placing  The two builds place at 50 ms a drop, and the commit judges each setup at 100,000 nodes.

The flags override the defaults, Equinox and --sprt elo0=0 elo1=10; change the time with
--each tc= or --each drop.st=. PROFILE names a Cargo profile other than release. The binaries are
kept in target/sprt. The exit status is 0 only if H1 is accepted.

Example: scripts/sprt.sh placing main --variant randomopening --concurrency 4
END
}

case "${1:-} ${2:+commit}" in
    "play commit" | "placing commit") mode=$1 revision=$2 && shift 2 ;;
    "--help "* | "-h "*) usage && exit ;;
    *) usage >&2 && exit 2 ;;
esac

root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
commit=$(git -C "$root" rev-parse --verify --quiet "$revision^{commit}") ||
    { echo "error: '$revision' is not a commit" >&2 && exit 2; }
profile=${PROFILE:-release}
store=$root/target/sprt
mkdir -p "$store"
scratch=$(mktemp -d "$store/run.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

# Builds the source in $1 with the target folder $2, and copies the binary to $3. The match runs on
# copies, so that work can go on meanwhile.
build() {
    (cd "$1" && cargo build --profile "$profile" --bin tabiya --target-dir "$2")
    cp "$2/${profile/#dev/debug}/tabiya" "$scratch/built"
    mv "$scratch/built" "$3"
}

base=$store/tabiya-$profile-$commit
if [[ ! -x $base ]]; then
    mkdir "$scratch/source"
    # With the commit's own dates, Cargo would take the last commit's build for this one's.
    git -C "$root" archive "$commit" | tar -x -m -C "$scratch/source"
    build "$scratch/source" "$store/build" "$base"
fi
build "$root" "$root/target" "$scratch/new"
# Named by its content, so that --resume goes on with the same build and no other.
new=$store/tabiya-new-$(git hash-object "$scratch/new")
mv "$scratch/new" "$new"

if [[ $mode == play ]]; then
    method=(--each tc=5+0.05 "placer=$base" drop.nodes=2000
        --resign movecount=3 score=600 twosided=true --draw movenumber=40 movecount=8 score=10)
else
    method=(--each drop.st=0.05 --judge "cmd=$base" nodes=100000)
fi
"$new" match --variant equinox --sprt elo0=0 elo1=10 \
    --engine "cmd=$new" name=new --engine "cmd=$base" "name=${commit:0:8}" \
    "${method[@]}" "$@" | tee "$scratch/result"
grep -Eq 'H1 accepted|"accepted":"H1"' "$scratch/result"
