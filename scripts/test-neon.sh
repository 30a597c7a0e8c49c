#!/usr/bin/env bash
# Tests the NEON kernel on an x86-64 Linux machine, under emulation.
#
# It needs Debian's qemu-user and gcc-aarch64-linux-gnu, and a Rust with the standard library for
# aarch64-unknown-linux-gnu. Either `rustup target add aarch64-unknown-linux-gnu`, or:
#     micromamba create -p ./arm -c conda-forge rust=1.89 rust-std-aarch64-unknown-linux-gnu=1.89
#     PATH="$PWD/arm/bin:$PATH" scripts/test-neon.sh
set -euo pipefail
cd "$(dirname "$0")/.."

target=aarch64-unknown-linux-gnu
for tool in qemu-aarch64 aarch64-linux-gnu-gcc; do
    if ! command -v "$tool" >/dev/null; then
        echo "test-neon.sh: $tool is missing; install qemu-user and gcc-aarch64-linux-gnu" >&2
        exit 1
    fi
done
if [ ! -d "$(rustc --print target-libdir --target "$target")" ]; then
    echo "test-neon.sh: rustc has no library for $target; the top of this script says how to get it" >&2
    exit 1
fi

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
cargo test --target "$target" --no-default-features --lib -- kernel:: bench:: \
    engine::tests::random_codes engine::tests::masks_change engine::tests::long_codes engine::tests::rows_serve \
    engine::tests::long_blocks engine::tests::a_hunt
