#!/usr/bin/env bash
# Follows games on one thread, and looks for cliffs in their speed. It needs an idle machine and jq,
# and takes about 45 seconds a game.
#
#     scripts/cliffs.sh [GAME...]
#
# By default it takes forty of the four-digit forms that the census leaves open, evenly spread from
# the fewest rare heaps to the most. Each runs for STRETCHES (10) stretches of STRETCH (2)
# seconds. A stretch is flagged if
#
#   - a heap takes over 3 times as long as in the stretch before, beyond the growth of the rare heaps;
#   - a forced method gets over 1.3 times as far from the same table. Every third stretch is tried so.
#
# Each figure is a single run, so time a flagged game again before believing it.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C

if [[ -z ${SPRAGUE:-} ]]; then
    cargo build --release --quiet
fi
sprague=${SPRAGUE:-target/release/sprague}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

sample() {
    awk -F, '
        FNR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
        { game = $column["shortest_cousin"] }
        !(game in rare) { rare[game] = $column["rare_heaps"] }
        $column["status"] != "none" { solved[game] }
        END { for (game in rare) if (length(game) == 6 && !(game in solved)) print rare[game], game }
    ' results/atlas.csv | sort -n |
        awk '{ game[NR] = $2 } END { for (i = 0; i < 40; i++) print game[1 + int((i + 0.5) * NR / 40)] }'
}

# stretch TABLE ENGINE: extends the table by one stretch. Prints its last heap and its period's status.
stretch() {
    # A window regenerates a million heaps when it goes on, so only a quick game gets one.
    local extent=(-n 1e9)
    ((heaps < 10000000)) || extent=(--window)
    "$sprague" run "$game" --table "$1" "${extent[@]}" --time "${STRETCH:-2}s" --threads 1 --engine "$2" --json \
        2>/dev/null | jq -r '"\(.last_heap) \(.status)"'
}

if (($# == 0)); then
    mapfile -t games < <(sample)
    set -- "${games[@]}"
fi
echo "game stretch last_heap rare_heaps heaps dense marks compare rows"
for game in "$@"; do
    rm -f "$scratch"/*
    last=0 heaps=0 rare=0
    for ((index = 1; index <= ${STRETCHES:-10}; index++)); do
        forced=()
        for engine in dense marks compare rows; do
            if ((index % 3 == 0)); then
                cp "$scratch/auto" "$scratch/forced"
                read -r end _ < <(stretch "$scratch/forced" "$engine")
                forced+=($((end - last)))
            fi
        done
        read -r end status < <(stretch "$scratch/auto" auto)
        [[ $status != proved ]] || break
        now_rare=$("$sprague" stats --table "$scratch/auto" --json | jq '.rare_heaps.count // .last_heap')
        echo "$game $index $end $now_rare $((end - last)) ${forced[*]:-}" | awk -v before="$heaps" -v rare="$rare" '{
            flag = before * (rare + 1) > 3 * $5 * ($4 + 1) ? "  <- jump" : ""
            for (i = 6; i <= NF; i++) if ($i > 1.3 * $5) flag = "  <- a forced method is quicker"
            print $0 flag
        }'
        heaps=$((end - last)) last=$end rare=$now_rare
    done
done
