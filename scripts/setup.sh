# shellcheck shell=bash
# Functions that install what Billet's scripts need. Source this file.
# Each does nothing if its work is done, and talks only on standard error. All but system packages goes in .deps/.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
DEPS=$ROOT/.deps
# Later releases have a telemetry client that is on by default.
ONNX_RUNTIME_VERSION=1.28.0
# The first NVIDIA driver that runs CUDA 13, which that release is built for.
OLDEST_DRIVER=580

export CARGO_TARGET_DIR=$ROOT/target ORT_DISABLE_TELEMETRY=1 PIP_DISABLE_PIP_VERSION_CHECK=1

say() { printf '==> %s\n' "$*" >&2; }

fail() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

# Runs a command as root. sudo may ask for a password only if someone is there to type it.
as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif ! has sudo; then
        return 1
    elif [ -t 0 ]; then
        sudo "$@"
    else
        sudo -n "$@"
    fi
}

# Installs those of the named Debian packages that are missing. Returns 1 if it cannot.
try_packages() {
    local package missing=()
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} = 0 ] && return
    has apt-get || return 1
    say "Installing ${missing[*]}"
    # One dead source in the list should not stop the rest from being used.
    as_root apt-get update -qq >&2 || true
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

need_packages() {
    try_packages "$@" || fail "could not install $*. As root, run: apt-get install $*"
}

# need_command COMMAND PACKAGE...
need_command() {
    has "$1" || need_packages "${@:2}"
}

# download URL FILE
download() {
    need_command curl curl ca-certificates
    curl --proto '=https' --fail --silent --show-error --location --retry 3 --output "$2" "$1"
}

rust_is_recent() {
    local oldest found
    oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")
    found=$(cargo --version 2>/dev/null | cut -d ' ' -f 2)
    [ -n "$found" ] && printf '%s\n' "$oldest" "$found" | sort --version-sort --check=quiet
}

# Puts a recent enough cargo on PATH: the user's own, or else a private one that leaves theirs as it is.
need_rust() {
    need_command cc gcc libc6-dev
    rust_is_recent && return
    PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    rust_is_recent && return
    export CARGO_HOME=$DEPS/cargo RUSTUP_HOME=$DEPS/rustup
    unset RUSTUP_TOOLCHAIN
    PATH=$CARGO_HOME/bin:$PATH
    rust_is_recent && return
    say "Installing Rust in $DEPS"
    mkdir -p "$DEPS"
    download https://sh.rustup.rs "$DEPS/rustup-init.sh" || fail "could not download Rust: see https://rustup.rs"
    RUSTUP_INIT_SKIP_PATH_CHECK=yes sh "$DEPS/rustup-init.sh" -y --no-modify-path --profile minimal \
        --default-toolchain stable --component clippy,rustfmt >&2
}

# Makes the Python environment .deps/python.
need_python() {
    local folder=$DEPS/python
    [ -e "$folder/ready" ] && "$folder/bin/python" -c '' 2>/dev/null && return
    need_command python3 python3 ca-certificates
    say "Making a Python environment in $folder"
    if python3 -c 'import ensurepip' 2>/dev/null || try_packages python3-venv; then
        python3 -m venv --clear "$folder" >&2
    else
        # Debian leaves pip out of Python, and only root can add it.
        python3 -m venv --clear --without-pip "$folder" >&2
        download https://bootstrap.pypa.io/get-pip.py "$folder/get-pip.py"
        "$folder/bin/python" "$folder/get-pip.py" --quiet >&2
    fi
    touch "$folder/ready"
}

pip_install() {
    "$DEPS/python/bin/python" -m pip install --quiet --only-binary :all: "$@" >&2
}

# Installs pinned Python packages, such as ruff==1.2.3, and puts their environment first on PATH.
need_python_packages() {
    need_python
    local package
    for package in "$@"; do
        [ -e "$DEPS/python/ready-$package" ] && continue
        say "Installing $package"
        pip_install "$package"
        touch "$DEPS/python/ready-$package"
    done
    export VIRTUAL_ENV=$DEPS/python PATH=$DEPS/python/bin:$PATH
}

# Lets the training crate build and run.
need_libtorch() {
    need_command c++ g++
    need_python_packages torch==2.11.0 numpy
    local libraries=("$DEPS"/python/lib/python3*/site-packages/torch/lib)
    export LIBTORCH_USE_PYTORCH=1 LD_LIBRARY_PATH=${libraries[0]}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# Prints "cuda" where there is an NVIDIA GPU that can use it, and else "cpu". BILLET_RUNTIME overrides this.
runtime_build() {
    local driver
    driver=$(nvidia-smi --query-gpu=driver_version --format=csv,noheader 2>/dev/null | sed -n '1s/^\([0-9]*\)\..*/\1/p') || true
    if [ -n "${BILLET_RUNTIME:-}" ]; then
        echo "$BILLET_RUNTIME"
    elif [ "${driver:-0}" -ge $OLDEST_DRIVER ]; then
        echo cuda
    else
        [ -z "$driver" ] || say "Using the CPU: CUDA needs NVIDIA driver $OLDEST_DRIVER or later, and this is $driver"
        echo cpu
    fi
}

# fetch_runtime cpu|cuda FOLDER: gathers the libraries and licences from Microsoft's wheel, and NVIDIA's for CUDA.
# It is called as a condition, where `set -e` does nothing, so each step returns on failure.
fetch_runtime() {
    local build=$1 folder=$2 wheels=$2.wheels
    local packages=(--no-deps "onnxruntime==$ONNX_RUNTIME_VERSION")
    [ "$build" = cuda ] && packages=("onnxruntime-gpu[cuda,cudnn]==$ONNX_RUNTIME_VERSION" patchelf)
    say "Fetching ONNX Runtime $ONNX_RUNTIME_VERSION ($build)"
    rm -rf "$wheels"
    # Only libraries are taken, so the wheel need not suit this machine's Python.
    pip_install --no-compile --python-version 3.11 --target "$wheels" "${packages[@]}" || return
    local gathered=$wheels/gathered
    mkdir "$gathered" || return
    mv "$wheels"/onnxruntime/{capi/libonnxruntime*,LICENSE,ThirdPartyNotices.txt} "$gathered" || return
    if [ "$build" = cuda ]; then
        mv "$wheels"/nvidia/*/lib/lib*.so* "$gathered" || return
        ln "$gathered/libcudnn.so.9" "$gathered/libcudnn.so" || return
        # The provider has no search path of its own: Python loads NVIDIA's libraries for it.
        "$wheels/bin/patchelf" --set-rpath "\$ORIGIN" "$gathered/libonnxruntime_providers_cuda.so" || return
    fi
    mv "$gathered" "$folder" && rm -rf "$wheels"
}

# place_runtime FOLDER [cpu|cuda]: puts ONNX Runtime where the programs and the library in FOLDER find it.
place_runtime() {
    local build=${2:-$(runtime_build)} library
    [[ $build =~ ^(cpu|cuda)$ ]] || fail "the runtime must be cpu or cuda, not $build"
    local folder=$DEPS/onnxruntime-$ONNX_RUNTIME_VERSION-$build
    if [ ! -d "$folder" ]; then
        need_python
        if ! fetch_runtime "$build" "$folder"; then
            [ "$build" = cuda ] || fail "could not fetch ONNX Runtime $ONNX_RUNTIME_VERSION with pip"
            say "The CUDA build could not be fetched, so the CPU's is used"
            place_runtime "$1" cpu
            return
        fi
    fi
    mkdir -p "$1"
    for library in "$folder"/lib*.so*; do
        # A hard link takes no space, and outlives .deps.
        [ "$library" -ef "$1/${library##*/}" ] || ln -f "$library" "$1" 2>/dev/null || cp -u "$library" "$1"
    done
}

# build_release CARGO_OPTION...: builds into target/release, with ONNX Runtime beside the results.
build_release() {
    need_rust
    place_runtime "$CARGO_TARGET_DIR/release"
    (cd "$ROOT" && cargo build --release --locked "$@" >&2)
}

# need_conda_packages NAME PACKAGE...: makes the environment .deps/NAME from conda-forge.
need_conda_packages() {
    local folder=$DEPS/$1 conda
    [ -e "$folder/ready" ] && return
    conda=$(command -v micromamba mamba conda | head -n 1) || true
    [ -n "$conda" ] || fail "${*:2} comes from conda-forge: install micromamba (https://mamba.readthedocs.io) or conda"
    say "Installing ${*:2} in $folder"
    rm -rf "$folder"
    "$conda" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${@:2}" >&2
    touch "$folder/ready"
}

# Puts FreeCAD 1.1's freecad and freecadcmd in the folder $FREECAD_BIN, unless the user has set that to their own.
need_freecad() {
    [ -n "${FREECAD_BIN:-}" ] && return
    need_conda_packages freecad freecad=1.1
    FREECAD_BIN=$DEPS/freecad/bin
}
