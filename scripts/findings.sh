#!/usr/bin/env bash
# Renews the tables of results/README.md from the catalogue.
#
#   scripts/findings.sh             rewrites the page
#   scripts/findings.sh --check     only shows what would change, and fails if anything would
#
# Each block of that page that opens with `sprague survey --show` is run, and its output takes the
# place of the paragraph after it. SPRAGUE names the program.
set -euo pipefail
cd "$(dirname "$0")/.."
page=results/README.md
if [[ -z ${SPRAGUE:-} ]]; then
    cargo build --release --quiet
fi
sprague() { "${SPRAGUE:-target/release/sprague}" "$@"; }

# Puts commas between the thousands of each cell that is a whole number.
grouped() { sed -E -e ':again' -e 's/(\| [0-9]+)([0-9]{3})((,[0-9]{3})* \|)/\1,\2\3/' -e 't again'; }

renewed() {
    local line command=''
    while IFS= read -r line; do
        printf '%s\n' "$line"
        if [[ -n $command && $line == '```' ]]; then
            echo
            eval "$command" | grouped || return
            echo
            command=''
            read -r line
            while read -r line && [[ -n $line ]]; do :; done
        elif [[ -n $command || $line == 'sprague survey --show '* ]]; then
            command+=$line$'\n'
        fi
    done <"$page"
}

text=$(renewed)
if [[ ${1:-} == --check ]]; then
    diff "$page" - <<<"$text"
else
    printf '%s\n' "$text" >"$page"
fi
