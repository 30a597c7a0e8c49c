#!/usr/bin/env bash
# Seeks the misère quotient of every game 0.??? and 4.???, and prints the solved ones as CSV.
#
#     scripts/quotients.sh > results/quotients.csv
#     scripts/quotients.sh 0.644 0.77      only these games
#
# It needs jq. Why each other game stopped goes to stderr. The budget is $MAX_ORDER, $LAST_HEAP and
# $MEMORY, which end a search at the same place on every machine. $TIME is only a safeguard: if it
# ends a search, the table may lack a game, and the script fails after the last one.
set -euo pipefail
cd "$(dirname "$0")/.."

budget=(--max-order "${MAX_ORDER:-400}" --heap "${LAST_HEAP:-16000}" --memory "${MEMORY:-25MB}")
if [ $# -eq 0 ]; then
    set -- {0,4}.{0..7}{0..7}{0..7}
fi
if [ -z "${SPRAGUE:-}" ]; then
    cargo build --release --quiet
    SPRAGUE=target/release/sprague
fi

late=0
echo "game,order,p_size,generators,period,preperiod"
for game in "$@"; do
    # At the end of its memory a search exits with 2, but still prints what it has verified.
    answer=$("$SPRAGUE" quotient "$game" "${budget[@]}" --time "${TIME:-60s}" --json 2>/dev/null) ||
        [ -n "$answer" ]
    line=$(jq -r --arg game "$game" '
            if .status == "whole" then
                [$game, .order, .p_size, (.presentation.generators | length), .period, .preperiod]
                | map(tostring) | join(",")
            else
                "\($game): order \(.order) at heap \(.heap); \(.stopped // "no period is proved")"
            end' <<<"$answer")
    case $line in
        *"time ran out") echo "$line" >&2; late=1 ;;
        *:*) echo "$line" >&2 ;;
        *) echo "$line" ;;
    esac
done
exit $late
