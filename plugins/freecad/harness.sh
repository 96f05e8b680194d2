# shellcheck shell=bash
# Runs Python in a FreeCAD that has a throwaway user folder, with the add-on installed as a user would. Source this file.

# shellcheck source=scripts/setup.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/setup.sh"
PLUGIN=$ROOT/plugins/freecad

# start_harness debug|release
start_harness() {
    need_freecad
    USER_FOLDER=$(mktemp -d)
    trap 'rm -rf "$USER_FOLDER"' EXIT
    local options=()
    [ "$1" = release ] || options=(--debug)
    "$PLUGIN/install" "${options[@]}" "$USER_FOLDER/Mod"
}

# headless MODULE ARGUMENT...: runs a module's main(ARGUMENT...), such as that of tests.run.
headless() { launch "$FREECAD_BIN/freecadcmd" -- "$@"; }

# windowed MODULE ARGUMENT...: the same in the GUI, on a virtual screen.
windowed() {
    need_packages xvfb xauth libgl1-mesa-dri libglx-mesa0 libgl1 libegl1 fonts-dejavu-core
    QT_QPA_PLATFORM=xcb launch xvfb-run --auto-servernum --server-args '-screen 0 1280x800x24' "$FREECAD_BIN/freecad" -- "$@"
}

# launch COMMAND... -- MODULE ARGUMENT...
launch() {
    local command=()
    while [ "$1" != -- ]; do command+=("$1") && shift; done
    env -u ORT_DYLIB_PATH -u LD_LIBRARY_PATH -u VIRTUAL_ENV -u WAYLAND_DISPLAY PYTHONUTF8=1 \
        FREECAD_USER_HOME="$USER_FOLDER" XDG_CONFIG_HOME="$USER_FOLDER" XDG_CACHE_HOME="$USER_FOLDER" \
        FREECAD_BIN="$FREECAD_BIN" BILLET_LAUNCH="$(printf '%s\n' "${@:2}")" "${command[@]}" "$PLUGIN/launch.py" </dev/null 3>&1 >/dev/null
}
