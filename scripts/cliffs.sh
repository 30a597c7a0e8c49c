#!/usr/bin/env bash
# Looks for games on which the automatic choice takes over 1.3 times a forced engine's time, or is
# under 5 times as fast as ogsolve. It needs an idle machine, and takes about 15 seconds a game.
#
#     scripts/cliffs.sh [GAME...]
#
# By default it takes forty of the four-digit forms that the census leaves open, evenly spread from
# the fewest rare heaps to the most. Each runs on one thread, to a heap that takes a second or two.
# A rival is stopped once it cannot be a cliff, which is shown as "-". ogsolve is left out if it is
# not on PATH. Each figure is a single run, so time a flagged game again before believing it.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C

if [[ -z ${SPRAGUE:-} ]]; then
    cargo build --release --quiet
fi
sprague=${SPRAGUE:-target/release/sprague}

sample() {
    awk -F, '
        FNR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
        { game = $column["shortest_cousin"] }
        !(game in rare) { rare[game] = $column["rare_heaps"] }
        $column["status"] != "none" { solved[game] }
        END { for (game in rare) if (length(game) == 6 && !(game in solved)) print rare[game], game }
    ' results/census-?.csv | sort -n |
        awk '{ game[NR] = $2 } END { for (i = 0; i < 40; i++) print game[1 + int((i + 0.5) * NR / 40)] }'
}

# milliseconds LIMIT COMMAND...: prints how long the command takes, or "-" if that is over the limit.
milliseconds() {
    local limit=$1 start=${EPOCHREALTIME/./} status=0
    shift
    timeout --signal=KILL --foreground "${limit}e-3" "$@" >/dev/null 2>&1 || status=$?
    case $status in
        0) echo $(((${EPOCHREALTIME/./} - start) / 1000)) ;;
        137) echo - ;;
        *) echo "cliffs.sh: $* failed" >&2 && return 1 ;;
    esac
}

# ours LIMIT ENGINE: the same for the present game and last heap.
ours() {
    milliseconds "$1" "$sprague" stats "$game" -n "$last" --threads 1 --engine "$2"
}

if (($# == 0)); then
    mapfile -t games < <(sample)
    set -- "${games[@]}"
fi
echo "game last_heap auto_ms dense_ms sparse_ms ogsolve_ms"
for game in "$@"; do
    last=32768
    # The time of a game whose period is found stops growing.
    while auto=$(ours 600000 auto) && ((auto < 1000 && last < 1 << 30)); do
        last=$((auto < 120 ? 3 * last : 3 * last / 2))
    done
    dense=$(ours "$auto" dense) sparse=$(ours "$auto" sparse) peer=-
    if command -v ogsolve >/dev/null; then
        peer=$(milliseconds $((5 * auto)) ogsolve "$game" -n "$last" -m rc2)
        if [[ $peer == - ]] && ((last < 1 << 19)); then
            peer=$(milliseconds $((5 * auto)) ogsolve "$game" -n "$last" -m naive)
        fi
    fi
    echo "$game $last $auto $dense $sparse $peer" | awk '{
        cliff = ($4 != "-" && $3 > 1.3 * $4) || ($5 != "-" && $3 > 1.3 * $5) || $6 != "-"
        print $0 (cliff ? "  <- cliff" : "")
    }'
done
