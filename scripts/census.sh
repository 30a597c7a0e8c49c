#!/usr/bin/env bash
# The census of all 0.????? and 4.????? games, and a hunt among the likeliest of them.
#
# A tier leaves out the games that OUT/atlas.csv has at least as far, and goes on from the packed tables
# in OUT/frontier. When it ends, its new periods are checked, its rows and scores join the atlas, and the
# KEPT likeliest open games are packed again. The hunt, in tiers 7 and 8, does all that after each SLICE.
#
# It can be stopped or killed, and run again. Only the tier or slice under way needs WORK for that.
#
# | tier | open standard forms          | last heap |
# | 1    | all                          | 2^16      |
# | 2    | under 2,000 rare, or a guess | 2^20      |
# | 3    | under 500 rare heaps         | 2^23      |
# | 4    | at most 128 rare heaps       | 2^28      |
# | 5    | a score under 80             | 5e9       |
# | 6    | a score under LIKELY         | 5e10      |
# | 7    | the same                     | 2e11      |
# | 8    | the three lowest scores      | none      |
#
# The variables below are its settings. Times are by the clock, so leave it THREADS free cores.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/.."

: "${GAMES:=0.????? 4.?????}"
: "${LIMITS:=2^16 2^20 2^23 2^28 5e9 5e10 2e11}"
: "${FROM:=1}" "${TO:=8}" # the first and the last tier to run
: "${LIKELY:=60}" "${KEPT:=20}"
: "${CAP:=4h}"            # the most for one game in tiers 1 to 6, should its rare heaps come back
: "${HUNT:=36000}"        # the core-seconds of tiers 7 and 8 together; raise it to hunt on
: "${SLICE:=1800}"        # the core-seconds of one slice of them
: "${LONG:=1e10}"         # a period that rests on so many heaps has its table packed into OUT
: "${FULL:=2e11}"         # a period that rests on fewer heaps is checked in full,
: "${CHECK:=7200}"        # and any other for about so many core-seconds,
: "${SHARES:=64}"         # in shares of this many
: "${THREADS:=$(getconf _NPROCESSORS_ONLN)}"
: "${OUT:=results}"
: "${WORK:=${XDG_CACHE_HOME:-$HOME/.cache}/sprague-census}"
if [[ -z ${SPRAGUE:-} ]]; then
    cargo build --release
    SPRAGUE=target/release/sprague
fi

read -ra games <<<"$GAMES"
read -ra limits <<<"$LIMITS"
atlas=$OUT/atlas.csv frontier=$OUT/frontier hunted=$OUT/frontier/core-seconds.txt
tables=$WORK/tables retired=$WORK/retired
mkdir -p "$frontier" "$tables" "$retired"
[[ -s $hunted ]] || echo 0 >"$hunted"
shopt -s nullglob

# A signal is passed on, so that the work in progress ends at a checkpoint.
trap 'jobs -p | xargs -r kill; wait; exit 130' INT TERM
sprague() {
    "$SPRAGUE" "$@" --threads "$THREADS" &
    wait $!
}

# show FILE COLUMNS OPTION...: some rows of a survey or of the atlas, without the header.
show() {
    if [[ -f $1 ]]; then
        "$SPRAGUE" survey --show "$1" --columns "$2" "${@:3}" --format csv | tail -n +2
    fi
}

open_games() {
    show "$atlas" game --status none,apparent "$@"
}

# A guess is often proved by a few more heaps, however many are rare.
apparent_games() {
    if ((tier == 2)); then
        show "$atlas" game --status apparent
    fi
}

# A score says nothing of a game that has since had a late rare heap.
likeliest() {
    open_games --where 'score>=0' --where 'last_rare_heap<2^19' --sort score --top "$1"
}

# unfinished LIMIT: those of the games on standard input that the atlas has neither solved nor past LIMIT.
unfinished() {
    { show "$atlas" game --status proved && open_games --where "heaps_computed>$1"; } >"$WORK/finished"
    grep -vxFf "$WORK/finished" || (($? == 1))
}

last_heap() {
    "$SPRAGUE" stats --table "$1" --json | grep -o '"last_heap":[0-9]*' | cut -d: -f2
}

keep_long_periods() {
    local game table
    show "$survey/survey.csv" game --status proved --where "heaps_computed>=$LONG" >"$WORK/long"
    while read -r game; do
        table=$survey/work/$game.sprague
        if [[ -f $table && ! -e $OUT/$game.sprague ]]; then
            sprague pack --table "$table" -o "$OUT/$game.sprague" || echo "The proof of $game stays in $tables."
        fi
    done <"$WORK/long"
}

# No period joins the atlas before the checker has seen it. A check that fails ends the census.
check_new_periods() {
    local game table log share started
    { echo game && show "$survey/survey.csv" game --status proved | unfinished 2^62; } >"$WORK/new"
    "$SPRAGUE" survey --show "$survey/survey.csv" --where "heaps_computed<$FULL" --format csv |
        awk -F, 'NR == FNR { new[$1]; next } $1 in new' "$WORK/new" - >"$survey/new.csv"
    if (($(wc -l <"$survey/new.csv") > 1)); then
        sprague atlas "$survey/new.csv" --check --into "$atlas"
    fi
    # A log has the core-seconds of each share that is done.
    show "$survey/survey.csv" game --status proved --where "heaps_computed>=$FULL" |
        while read -r game; do touch "$WORK/checked-$game"; done
    for log in "$WORK"/checked-*; do
        for table in {"$OUT","$survey/work","$tables"}/"${log##*/checked-}.sprague"; do
            [[ ! -f $table ]] || break
        done
        while share=$(awk -v time="$CHECK" '{ sum += $1 } END { if (sum < time) print NR + 1 }' "$log") &&
            ((${share:-0} && share <= SHARES)); do
            started=$SECONDS
            sprague atlas "$table" --check --shard "$share/$SHARES" --into "$atlas"
            echo $(((SECONDS - started) * THREADS)) >>"$log"
        done
    done
}

add_scores() {
    show "$atlas" game --where score= --where 'rare_heaps<=128' --where 'heaps_computed>2^22' >"$WORK/unscored"
    if [[ -s $WORK/unscored ]]; then
        sprague score "$WORK/unscored" >"$WORK/scores.csv"
        sprague atlas "$WORK/scores.csv" --into "$atlas"
    fi
}

# A game that is solved, or that others have overtaken, leaves its packed table in WORK.
keep_frontier() {
    local game table packed
    likeliest "$KEPT" >"$WORK/kept"
    for packed in "$frontier"/*.sprague; do
        grep -qxF "$(basename "$packed" .sprague)" "$WORK/kept" || mv "$packed" "$retired"
    done
    while read -r game; do
        packed=$frontier/$game.sprague
        for table in "$retired/$game.sprague" "$tables/$game.sprague"; do
            if [[ -f $table ]] && { [[ ! -f $packed ]] || (($(last_heap "$table") > $(last_heap "$packed"))); }; then
                # A game that has just had a rare heap needs every value for a while.
                sprague pack --table "$table" -o "$packed" || echo "The work stays in $table."
            fi
        done
    done <"$WORK/kept"
}

# A survey that was stopped may have left a table that others have since overtaken.
save_tables() {
    local table saved
    for table in "$survey"/work/*.sprague; do
        saved=$tables/${table##*/}
        if [[ ! -f $saved ]] || (($(last_heap "$table") >= $(last_heap "$saved"))); then
            mv "$table" "$saved"
        fi
    done
}

# compute OPTION...: surveys the games in WORK/list. One that fails has its row, and the rest go on.
compute() {
    local folder status=0 options=(--window "$@")
    for folder in "$frontier" "$retired" "$tables"; do
        [[ -z $(find "$folder" -name '*.sprague') ]] || options+=(--tables "$folder")
    done
    echo "Tier $tier: $(wc -l <"$WORK/list") games"
    if [[ -s $WORK/list ]]; then
        sprague survey --file "$WORK/list" "${options[@]}" --out "$survey" --json >"$WORK/answer.json" ||
            status=$?
        grep -q '"complete":true' "$WORK/answer.json" || exit $((status ? status : 1))
    fi
    if [[ -f $survey/survey.csv ]]; then
        keep_long_periods
        check_new_periods
        sprague atlas "$survey/survey.json" --into "$atlas"
    fi
    save_tables
    add_scores
    keep_frontier
    if [[ $OUT == results ]]; then
        SPRAGUE=$SPRAGUE scripts/findings.sh
    fi
}

# hunt COMMAND...: gives the rest of HUNT to the games that the command lists, until they have nothing left to do.
hunt() {
    local rest before=$((HUNT + 1))
    while rest=$((HUNT - $(cat "$hunted"))) && ((0 < rest && rest < before)); do
        before=$rest
        "$@" | ours | unfinished "${limit:-2^62}" >"$WORK/list"
        compute ${limit:+--limit "$limit"} --total-time "$(((rest < SLICE ? rest : SLICE) * 1000 / THREADS))ms"
        # A survey's time counts over all its runs, so each slice has a new one.
        cat "$survey"/times-*.csv /dev/null |
            awk -F, -v sum="$((HUNT - rest))" '{ sum += $2 } END { printf "%.0f\n", sum }' >"$WORK/hunted"
        mv "$WORK/hunted" "$hunted"
        rm -rf "$survey"
    done
}

# The standard forms of some games or tables. A survey of heap 0 alone lists them.
forms_of() {
    rm -rf "$WORK/listing"
    "$SPRAGUE" survey "$@" --limit 0 --out "$WORK/listing" --threads "$THREADS" \
        --columns standard_form --format csv | tail -n +2 | sort -u
}

forms_of "${games[@]}" >"$WORK/forms"
ours() {
    grep -xFf "$WORK/forms" || (($? == 1))
}

# Others may have taken the packed tables further. Tier 0 takes that in, and computes nothing.
kept=("$frontier"/*.sprague)
if ((${#kept[@]})); then
    tier=0 survey=$WORK/tier-0
    forms_of "$frontier" >"$WORK/list"
    compute --limit 0
fi
# They may also have merged periods that the checker has not seen.
if [[ -n $(show "$atlas" game --status proved --where checked= --where "heaps_computed<$FULL") ]]; then
    "$SPRAGUE" survey --show "$atlas" --status proved --where checked= --where "heaps_computed<$FULL" \
        --format csv >"$WORK/unchecked.csv"
    sprague atlas "$WORK/unchecked.csv" --check --into "$atlas"
fi
conditions=('' 'rare_heaps<2000' 'rare_heaps<500' 'rare_heaps<=128' 'score<80' "score<$LIKELY")
for ((tier = FROM; tier <= TO && tier <= 8; tier++)); do
    limit=${limits[tier - 1]:-} survey=$WORK/tier-$tier
    case $tier in
    1)
        unfinished "$limit" <"$WORK/forms" >"$WORK/list"
        compute --limit "$limit" --time "$CAP"
        ;;
    7) hunt open_games --where "score<$LIKELY" ;;
    8) hunt likeliest 3 ;;
    *)
        { open_games --where "${conditions[tier - 1]}" && apparent_games; } | sort -u | ours | unfinished "$limit" >"$WORK/list"
        compute --limit "$limit" --time "$CAP"
        ;;
    esac
done
