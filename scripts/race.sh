#!/usr/bin/env bash
# Times sprague against ogsolve on the same work, whole process, and writes results/race.md.
#
# It needs an idle machine, about a quarter of an hour, and ogsolve on PATH:
#     RUSTFLAGS="-C target-cpu=native" cargo install ogsolve --version 0.0.7
# KERNEL names the instruction set. It is avx2, which most processors have, unless it is set.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C
: "${KERNEL:=avx2}"

if ! command -v ogsolve >/dev/null; then
    echo "race.sh: ogsolve is not on PATH; the top of this script says how to install it" >&2
    exit 1
fi
cargo build --release --quiet
output=$(mktemp)
report=$(mktemp)
trap 'rm -f "$output" "$report"' EXIT

# Prints the seconds that a command takes. Its output goes to $output.
seconds() {
    local TIMEFORMAT=%R
    { time "$@" >"$output" 2>/dev/null; } 2>&1
}

cpu() {
    sed -n "/^$1\s*:/{s/[^:]*: //p;q}" /proc/cpuinfo
}

# The last value and the sum of all values modulo 2^16, from each program's output.
peer_answer() {
    local value checksum
    read -r value checksum < <(sed -n 's/.*nimber of [0-9]*: \([0-9]*\).*checksum: \([0-9A-F]*\).*/\1 \2/p' "$output")
    echo "$value $((16#$checksum & 0xffff))"
}
our_answer() {
    sed 's/.*"last_value":\([0-9]*\).*"histogram":\[\([^]]*\)\].*/\1,\2/' "$output" |
        awk -F, '{ for (i = 2; i <= NF; i++) sum += (i - 2) * $i; print $1, sum % 65536 }'
}

{
    echo "# sprague against ogsolve"
    echo
    echo "Made by \`scripts/race.sh\` with $(ogsolve --version) and $(rustc --version | cut -d' ' -f1,2),"
    echo "on $(getconf _NPROCESSORS_ONLN) cores of $(cpu 'model name') (family $(cpu 'cpu family'), model $(cpu model))."
    echo "Times are of the whole process: one run of ogsolve with its best method, and the median of three"
    echo "of \`sprague stats --kernel $KERNEL\`. The last value and the sum of all values agree on every row."
    echo
    echo "| game | last heap | ogsolve | one thread | ratio | two threads | ratio |"
    echo "|---|--:|--:|--:|--:|--:|--:|"
} | tee "$report"

while read -r game last method; do
    peer=$(seconds ogsolve "$game" -n "$last" -m "$method")
    expected=$(peer_answer)
    row=$(printf '| %s | %s | %.1f s |' "$game" "$last" "$peer")
    for threads in 1 2; do
        median=$(for _ in 1 2 3; do
            seconds target/release/sprague stats "$game" -n "$last" --threads "$threads" --kernel "$KERNEL" --json
        done | sort -n | sed -n 2p)
        if [ "$(our_answer)" != "$expected" ]; then
            echo "race.sh: the values of $game differ from ogsolve's" >&2
            exit 1
        fi
        row+=$(awk -v ours="$median" -v peer="$peer" 'BEGIN { printf " %.2f s | %.1fx |", ours, peer / ours }')
    done
    echo "$row" | tee -a "$report"
done <<'ROWS'
0.106 50000000 rc2
0.167 30000000 rc
0.3154 30000000 rc2
0.161 10000000 rc2
0.6 10000000 rc2
0.205 10000000 rc2
0.14 4000000 rc2
0.1174 4000000 rc2
0.416 1000000 rc2
0.564 2000000 rc2
0.005 524288 rc2
0.007 262144 rc2
0.06 262144 naive
0.76 131072 naive
ROWS
cat "$report" >results/race.md
