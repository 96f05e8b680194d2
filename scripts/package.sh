# shellcheck shell=bash
# What installing and releasing share. Source this file, which sources setup.sh.

# shellcheck source=scripts/setup.sh
. "$(dirname "${BASH_SOURCE[0]}")/setup.sh"

# shellcheck disable=SC2034
VERSION=$(sed -n 's/^version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")

# Prints the licence, authors and notices of every crate that is built into Billet.
crate_licences() {
    local crates licence name version source
    crates=$(cd "$ROOT" && cargo tree --locked --package billet --edges normal,no-proc-macro --prefix none --format '{p}')
    echo "Billet holds Rust's standard library (MIT OR Apache-2.0, The Rust Project Developers) and these crates."
    tail -n +2 <<<"$crates" | cut -d ' ' -f 1,2 | sort -u | while read -r name version; do
        source=("${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$name-${version#v}")
        printf '\n======== %s %s\n\n' "$name" "$version"
        sed -n '/^authors = \[$/,/^]/p; /^authors = \[.*]/p; /^license = /p; /^repository = /p' "${source[0]}/Cargo.toml"
        find "${source[0]}" -type f -iregex '.*/\(licen[cs]e\|copying\|copyright\|notice\)[^/]*' -not -name '*.rs' |
            sort | while read -r licence; do printf '\n%s\n' "$(<"$licence")"; done
    done
}

# place_licences FOLDER: Billet's licence, and those of all that comes with it. Call it after place_runtime.
place_licences() {
    local runtimes=("$DEPS/onnxruntime-$ONNX_RUNTIME_VERSION"-*/LICENSE)
    install -D -m 644 "$ROOT/LICENSE" "$1/LICENSE"
    install -D -m 644 "$ROOT/onnx/NOTICE" "$1/third-party/models.txt"
    cat "${runtimes[0]}" "${runtimes[0]%/*}/ThirdPartyNotices.txt" >"$1/third-party/onnxruntime.txt"
    crate_licences >"$1/third-party/crates.txt"
}
