#!/usr/bin/env bash
# Writes the board as a static site. Needs `rustup target add wasm32-unknown-unknown`.
# Usage: scripts/build-site.sh [--quick] FOLDER    --quick builds sooner, and searches slower
set -euo pipefail
export LC_ALL=C

fail() {
    echo "error: $*" >&2
    exit 1
}

profile=release output=release
if [ "${1:-}" = --quick ]; then
    profile=dev output=debug
    shift
fi
[[ $# = 1 && $1 != -* ]] || fail "usage: scripts/build-site.sh [--quick] FOLDER"
mkdir -p "$1"
folder=$(CDPATH='' cd "$1" && pwd)
cd "$(dirname "$0")/.."

# Anything else in the folder, such as a CNAME, stays.
own=(app networks icon.png manifest.json service-worker.js index.html)
if ! grep -qs '^self.tabiyaRelease = ' "$folder/service-worker.js"; then
    for name in "${own[@]}"; do
        [ ! -e "$folder/$name" ] || fail "$folder/$name is not from this script, and would be replaced"
    done
fi

target=wasm32-unknown-unknown
[ -d "$(rustc --print target-libdir --target $target)" ] || fail "run: rustup target add $target"
# What does not search is built to be small.
small=(--config 'profile.release.package.tabiya-wasm.strip=true')
for crate in board analysis; do
    small+=(--config "profile.release.package.tabiya-$crate.opt-level='z'")
done
RUSTFLAGS="-C target-feature=+simd128 -C link-arg=-zstack-size=$((8 << 20))" \
    cargo build --locked --package tabiya-wasm --target $target --profile $profile "${small[@]}"
engine=${CARGO_TARGET_DIR:-target}/$target/$output/tabiya_wasm.wasm

site=$(mktemp -d)
trap 'rm -rf "$site"' EXIT
app=$site/unversioned
fingerprint() { shasum -a 256 | cut -c 1-12; }
# Few hosts compress such files, so the page unpacks them. Under `.gz`, some would label them twice.
pack() { gzip -9 -n <"$1" >"$2"; }
# Weights are small 16-bit numbers. Apart from the low bytes, and less the sign, the high ones are
# mostly zero. The page's `site/files.js` undoes this.
split_words() {
    perl -0777 -ne 'print s/(.).?/$1/gsr, pack "C*", map { $_ + 128 >> 8 & 255 } unpack "v*"' "$1"
}
describe() { echo "{ path: \"$1\", size: $(($(wc -c <"$2"))) }"; }

mkdir "$site/networks"
networks=
for file in src/networks/*/*.tnn; do
    name=$(basename "$file" .tnn)
    path=networks/$name-$(split_words "$file" | fingerprint).bin
    pack <(split_words "$file") "$site/$path"
    networks+="$name: $(describe "$path" "$site/$path"), "
done

cp -R src/board/page "$app"
rm "$app"/*.d.ts
cp src/wasm/web/worker.js "$app/site"
pack "$engine" "$app/engine.bin"
mkdir "$app/pieces"
for piece in {w,b}{K,Q,R,B,N,P}; do
    echo "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 1 1\">$(<src/report/picture/pieces.svg)<use href=\"#$piece\"/></svg>" \
        >"$app/pieces/$piece.svg"
done

# Each version has a folder of its own, so no cache can mix two.
files=$(cd "$app" && find . -type f | cut -c 3- | sort)
version=$({ echo "$networks" && cat scripts/build-site.sh src/wasm/web/*.js && cd "$app" && xargs shasum -a 256 <<<"$files"; } | fingerprint)
base=app/$version
release="{ version: \"$version\", engine: $(describe "$base/engine.bin" "$app/engine.bin"), networks: { $networks}, settings: {} }"
echo "export const release = $release;" >"$app/site/release.js"

policy="default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob:; base-uri 'none'"
head="<meta http-equiv=\"Content-Security-Policy\" content=\"$policy\" />"
head+='<link rel="manifest" href="manifest.json" /><link rel="apple-touch-icon" href="icon.png" />'
# Otherwise each level of imports would cost a round trip.
preloads=$(sed -n "/worker\.js$/d; s|.*\.js$|<link rel=\"modulepreload\" href=\"$base/&\" />|p" <<<"$files" | tr -d '\n')
sed -E "s#(href|src)=\"([a-zA-Z/-]+\.(css|html|js|svg))\"#\1=\"$base/\2\"#; s|<title>|$head&|; s|</head>|$preloads&|" \
    src/board/page/index.html | tee "$app/index.html" >"$site/index.html"

listed=$(xargs printf "\"$base/%s\"," <<<"$files")
echo "self.tabiyaRelease = { ...$release, files: [$listed] };" |
    cat - src/wasm/web/service-worker.js >"$site/service-worker.js"
cp src/wasm/web/{icon.png,manifest.json} "$site"
mkdir "$site/app"
mv "$app" "$site/$base"

for name in "${own[@]}"; do
    rm -rf "${folder:?}/$name"
    mv "$site/$name" "$folder"
done
echo "Wrote version $version to $folder"
