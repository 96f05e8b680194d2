# shellcheck shell=bash
# What the adapter's scripts share. Source this file, which sources scripts/setup.sh.

# shellcheck source=scripts/setup.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/setup.sh"

PLUGIN=$ROOT/plugins/occt
OCCT_BUILD=${OCCT_BUILD:-$CARGO_TARGET_DIR/occt}

# Debian's CMake files for OpenCascade name TBB and Fontconfig, which its packages do not bring.
try_opencascade() {
    try_packages g++ make cmake libocct-data-exchange-dev libocct-ocaf-dev libocct-modeling-algorithms-dev \
        libtbb-dev libfontconfig-dev
}

# build_programs LIBRARY_FOLDER TARGET...: builds into $OCCT_BUILD, against the libbillet.so in that folder.
build_programs() {
    has cmake || return
    # The cache would remember where the checkout and OpenCascade used to be.
    rm -f "$OCCT_BUILD/CMakeCache.txt"
    cmake -S "$PLUGIN" -B "$OCCT_BUILD" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DBILLET_LIBRARY="$1/libbillet.so" >/dev/null &&
        cmake --build "$OCCT_BUILD" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${@:2}" >&2
}
