#!/usr/bin/env bash
# Makes the files of a release for this system and processor in dist/, and tries them.
#
#     scripts/package.sh [build] [try]
#
#   build  A source archive for pip; from that, a wheel with the module and the program; and from
#          that, an archive of the program with its manual, man pages and completions. On Linux, zig
#          links them for glibc 2.17, so they also run on old systems.
#   try    Installs the wheel with pipx and unpacks the archive, outside the checkout. Each must get
#          through the tutorial, with only /usr/bin and /bin beside it on the PATH.
#
# With no step named, it does both. It needs Python 3.10, and `build` needs Rust.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}

[ $# -ge 1 ] || set -- build try
for step in "$@"; do
    [[ $step =~ ^(build|try)$ ]] || { echo "usage: scripts/package.sh [build] [try]" >&2 && exit 2; }
done

name=sprague-$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
bin=bin format=gztar ending=tar.gz python=python3 portable=""
case $(uname -s) in
    Linux) portable="--zig --compatibility manylinux2014" ;;
    MINGW* | MSYS*) bin=Scripts format=zip ending=zip python=python ;;
esac

scratch=$(mktemp -d)
trap 'rm -rf "$scratch" "$root/python/LICENSE-DEPENDENCIES"' EXIT

tools=$root/target/packaging
"$python" -m venv "$tools"
PATH=$tools/$bin:$PATH
python -m pip install --quiet build pipx maturin==1.17.2 ${portable:+ziglang==0.17.1}

build() {
    local target archive
    target=$(rustc --print host-tuple)
    archive=$scratch/$name-$target
    rm -rf dist/"$name"[-.]*
    python python/licenses.py "$target" python/LICENSE-DEPENDENCIES
    MATURIN_PEP517_ARGS="--locked --strip $portable" python -m build --no-isolation --outdir dist python

    python -m zipfile --extract dist/"$name"-*.whl "$scratch/wheel"
    mkdir -p "$archive/completions" "$archive/results"
    install "$scratch/wheel/$name.data/scripts/"* "$archive"
    cp -R README.md CHANGELOG.md CITATION.cff LICENSE-* python/LICENSE-DEPENDENCIES docs "$archive"
    cp -R results/*.{md,csv,html} results/pictures "$archive/results"
    "$archive/sprague" man --out "$archive/man/man1"
    for shell in bash:sprague.bash fish:sprague.fish zsh:_sprague powershell:_sprague.ps1; do
        "$archive/sprague" completions "${shell%:*}" >"$archive/completions/${shell#*:}"
    done
    python -c 'import shutil, sys; shutil.make_archive(*sys.argv[1:])' \
        "dist/$name-$target" "$format" "$scratch" "$name-$target"
}

# Runs the tutorial with the program in the folder $1, and compares what it prints with the page.
follow_tutorial() (
    PATH=$1:/usr/bin:/bin
    cd "$(mktemp -d "$scratch/tutorial.XXXXXX")"
    test -x "$1/sprague"
    tr -d '\r' <"$root/docs/tutorial.md" | awk '/^```/ { console = /console/; next } console' >shown
    grep '^\$ ' shown | while IFS= read -r line; do
        echo "$line"
        sh -c "${line#\$ }" </dev/null 2>messages || { cat messages >&2 && exit 1; }
    done >printed
    # Windows prints its own separator in paths.
    diff <(tr \\\\ / <shown) <(tr \\\\ / <printed)
    echo "$1/sprague did the tutorial's $(grep -c '^\$ ' printed) commands"
)

try() (
    cd "$scratch"
    export PIPX_HOME=$scratch/pipx PIPX_BIN_DIR=$scratch/pipx-bin PIPX_MAN_DIR=$scratch/pipx-man
    PATH=$tools/$bin:/usr/bin:/bin
    python -m pipx install --quiet "$root/dist/$name"-*.whl
    follow_tutorial "$PIPX_BIN_DIR"
    "$PIPX_HOME/venvs/sprague/$bin/python" -m sprague --version
    "$PIPX_HOME/venvs/sprague/$bin/python" -c 'import sprague; assert sprague.Game("kayles").period().period == 12'

    python -c 'import shutil, sys; shutil.unpack_archive(*sys.argv[1:])' "$root/dist/$name"-*."$ending" unpacked
    follow_tutorial "$scratch/unpacked/$name"-*
)

for step in "$@"; do
    case $step in
        build) build ;;
        try) try ;;
    esac
done
ls -l dist
