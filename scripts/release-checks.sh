#!/usr/bin/env bash
# The checks before a release that .ci/run leaves out, because each needs a tool of its own.
#
#     scripts/release-checks.sh COMMIT [semver] [minimum] [neon]
#
#   semver   The library's API still serves code that was written for COMMIT, the last release.
#            It needs cargo-semver-checks: `cargo install --locked cargo-semver-checks`.
#   minimum  Everything compiles with the rust-version of Cargo.toml. That Rust comes from rustup, or
#            from the folder in MINIMUM_RUST, as after
#                micromamba create -p "$HOME/minimum" -c conda-forge rust=1.89
#                export MINIMUM_RUST="$HOME/minimum/bin"
#   neon     scripts/test-neon.sh, which says what it needs.
#
# With no check named, it does all three. It goes on after a failure, and ends with a summary.
set -euo pipefail
cd "$(dirname "$0")/.."

usage() {
    echo "usage: scripts/release-checks.sh COMMIT [semver] [minimum] [neon]" >&2
    exit 2
}

semver() {
    if ! cargo semver-checks --version >/dev/null 2>&1; then
        echo "cargo-semver-checks is missing; the top of this script says how to get it" >&2
        return 1
    fi
    # Whatever the version numbers say, allow additions and nothing else.
    cargo semver-checks --package sprague --baseline-rev "$commit" --release-type minor
}

minimum() (
    version=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
    export PATH="${MINIMUM_RUST:+$MINIMUM_RUST:}$PATH" RUSTUP_TOOLCHAIN=$version
    if [[ $(rustc --version) != "rustc $version."* ]]; then
        echo "Rust $version is missing; the top of this script says how to get it" >&2
        return 1
    fi
    export CARGO_TARGET_DIR=target/minimum
    cargo check --locked --all-targets && cargo check --locked --no-default-features
)

[ $# -ge 1 ] || usage
if ! commit=$(git rev-parse --verify --quiet "$1^{commit}"); then
    echo "release-checks.sh: $1 is not a commit" >&2
    exit 2
fi
shift
[ $# -ge 1 ] || set -- semver minimum neon
for check in "$@"; do
    [[ $check =~ ^(semver|minimum|neon)$ ]] || usage
done

summary="" status=0
for check in "$@"; do
    if case $check in
        semver) semver ;;
        minimum) minimum ;;
        neon) scripts/test-neon.sh ;;
    esac then
        summary+="$check: passed"$'\n'
    else
        summary+="$check: FAILED"$'\n'
        status=1
    fi
done
printf '%s' "$summary"
exit "$status"
