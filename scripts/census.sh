#!/usr/bin/env bash
# The census of all 0.????? and 4.????? games, and a hunt among the likeliest of them.
#
# It can be stopped or killed, and run again. A tier leaves out the games that OUT/atlas.csv has at
# least as far, and goes on from the packed tables in OUT/frontier. When it ends, its new periods are
# checked, its rows and scores join the atlas, and the KEPT likeliest open games are packed again.
#
# | tier | open standard forms          | last heap |
# | 1    | all                          | 2^16      |
# | 2    | under 2,000 rare, or a guess | 2^20      |
# | 3    | under 500 rare heaps         | 2^23      |
# | 4    | at most 128 rare heaps       | 2^28      |
# | 5    | a score under 80             | 5e9       |
# | 6    | a score under 60             | 5e10      |
# | 7    | the LIKELY lowest scores     | 2e11      |
# | 8    | the three lowest scores      | none      |
#
# The variables below are its settings. Times are by the clock, so leave it THREADS free cores.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/.."

: "${GAMES:=0.????? 4.?????}"
: "${LIMITS:=2^16 2^20 2^23 2^28 5e9 5e10 2e11}"
: "${FROM:=1}" "${TO:=8}" # the first and the last tier to run
: "${LIKELY:=10}" "${KEPT:=20}"
: "${CAP:=4h}"            # the most for one game in tiers 1 to 6, should its rare heaps come back
: "${HUNT:=36000}"        # the core-seconds of tiers 7 and 8 together; raise it to hunt on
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
atlas=$OUT/atlas.csv frontier=$OUT/frontier survey=$WORK/survey retired=$WORK/retired
mkdir -p "$frontier" "$survey" "$retired"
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

likeliest() {
    open_games --where 'score>=0' --sort score --top "$1"
}

# unfinished LIMIT: those of the games on standard input that the atlas has neither solved nor past LIMIT.
unfinished() {
    { show "$atlas" game --status proved && open_games --where "heaps_computed>$1"; } >"$WORK/finished"
    grep -vxFf "$WORK/finished" || (($? == 1))
}

last_heap() {
    "$SPRAGUE" stats --table "$1" --json | grep -o '"last_heap":[0-9]*' | cut -d: -f2
}

# seconds_at MARK: the time that all games had taken when the census first came to this mark.
seconds_at() {
    if [[ ! -s $WORK/$1 ]]; then
        cat /dev/null "$survey"/times-*.csv | awk -F, '{ sum += $2 } END { printf "%d", sum }' >"$WORK/$1"
    fi
    cat "$WORK/$1"
}

# No period joins the atlas before the checker has seen it. A check that fails ends the census.
check_new_periods() {
    local game log share started
    { echo game && show "$survey/survey.csv" game --status proved | unfinished 2^62; } >"$WORK/new"
    "$SPRAGUE" survey --show "$survey/survey.csv" --where "heaps_computed<$FULL" --format csv |
        awk -F, 'NR == FNR { new[$1]; next } $1 in new' "$WORK/new" - >"$survey/new.csv"
    if (($(wc -l <"$survey/new.csv") > 1)); then
        sprague atlas "$survey/new.csv" --check --into "$atlas"
    fi
    show "$survey/survey.csv" game --status proved --where "heaps_computed>=$FULL" >"$WORK/long"
    while read -r game; do
        # The log has the core-seconds of each share that is done.
        log=$WORK/checked-$game
        touch "$log"
        while share=$(awk -v time="$CHECK" '{ sum += $1 } END { if (sum < time) print NR + 1 }' "$log") &&
            ((${share:-0} && share <= SHARES)); do
            started=$SECONDS
            sprague atlas "$survey/work/$game.sprague" --check --shard "$share/$SHARES" --into "$atlas"
            echo $(((SECONDS - started) * THREADS)) >>"$log"
        done
    done <"$WORK/long"
}

add_scores() {
    show "$atlas" game --where score= --where 'rare_heaps<=128' --where 'heaps_computed>2^22' >"$WORK/unscored"
    if [[ -s $WORK/unscored ]]; then
        sprague score "$WORK/unscored" >"$WORK/scores.csv"
        sprague atlas "$WORK/scores.csv" --into "$atlas"
    fi
}

# The table of a game that is solved moves up to OUT. One that others have overtaken stays in WORK.
keep_frontier() {
    local game table packed
    likeliest "$KEPT" >"$WORK/kept"
    show "$survey/survey.csv" game --status proved >"$WORK/solved"
    for packed in "$frontier"/*.sprague; do
        game=$(basename "$packed" .sprague) table=$survey/work/${packed##*/}
        if grep -qxF "$game" "$WORK/solved" && [[ ! -e $OUT/$game.sprague ]]; then
            sprague pack --table "$table" -o "$OUT/$game.sprague" || echo "The proof stays in $table."
        fi
        if ! grep -qxF "$game" "$WORK/kept"; then
            mv "$packed" "$retired"
        fi
    done
    while read -r game; do
        packed=$frontier/$game.sprague
        for table in "$retired/$game.sprague" "$survey/work/$game.sprague"; do
            if [[ -f $table ]] && { [[ ! -f $packed ]] || (($(last_heap "$table") > $(last_heap "$packed"))); }; then
                # A game that has just had a rare heap needs every value for a while.
                sprague pack --table "$table" -o "$packed" || echo "The work stays in $table."
            fi
        done
    done <"$WORK/kept"
}

# compute OPTION...: surveys the games in WORK/list. One that fails has its row, and the rest go on.
compute() {
    local status=0
    echo "Tier $tier: $(wc -l <"$WORK/list") games"
    if [[ -s $WORK/list ]]; then
        sprague survey --file "$WORK/list" --tables "$frontier" --tables "$retired" --window "$@" \
            --out "$survey" --json >"$WORK/answer.json" || status=$?
        grep -q '"complete":true' "$WORK/answer.json" || exit $((status ? status : 1))
    fi
    if [[ -f $survey/survey.csv ]]; then
        check_new_periods
        sprague atlas "$survey/survey.json" --into "$atlas"
    fi
    add_scores
    keep_frontier
    if [[ $OUT == results ]]; then
        SPRAGUE=$SPRAGUE scripts/findings.sh
    fi
}

# The standard forms of GAMES. A survey of heap 0 alone lists them.
"$SPRAGUE" survey "${games[@]}" --limit 0 --out "$WORK/forms-$(cksum <<<"$GAMES" | cut -d' ' -f1)" \
    --threads "$THREADS" --columns standard_form --format csv | tail -n +2 | sort -u >"$WORK/forms"
ours() {
    grep -xFf "$WORK/forms" || (($? == 1))
}

tables=("$frontier"/*.sprague)
if ((${#tables[@]})); then
    sprague atlas "${tables[@]}" --into "$atlas"
fi
# Others may have merged periods that the checker has not seen.
if [[ -n $(show "$atlas" game --status proved --where checked= --where "heaps_computed<$FULL") ]]; then
    "$SPRAGUE" survey --show "$atlas" --status proved --where checked= --where "heaps_computed<$FULL" \
        --format csv >"$survey/new.csv"
    sprague atlas "$survey/new.csv" --check --into "$atlas"
fi
conditions=('' 'rare_heaps<2000' 'rare_heaps<500' 'rare_heaps<=128' 'score<80' 'score<60')
for ((tier = FROM; tier <= TO && tier <= 8; tier++)); do
    limit=${limits[tier - 1]:-}
    case $tier in
    1)
        unfinished "$limit" <"$WORK/forms" >"$WORK/list"
        compute --limit "$limit" --time "$CAP"
        ;;
    7)
        seconds_at before-hunt >/dev/null
        likeliest "$LIKELY" | ours | unfinished "$limit" >"$WORK/list"
        compute --limit "$limit" --total-time "$((HUNT * 1000 / THREADS))ms"
        ;;
    8)
        rest=$((HUNT + $(seconds_at before-hunt) - $(seconds_at before-best)))
        likeliest $((rest > 0 ? 3 : 0)) | ours >"$WORK/list"
        compute --total-time "$((rest * 1000 / THREADS))ms"
        ;;
    *)
        { open_games --where "${conditions[tier - 1]}" && apparent_games; } | sort -u | ours | unfinished "$limit" >"$WORK/list"
        compute --limit "$limit" --time "$CAP"
        ;;
    esac
done
