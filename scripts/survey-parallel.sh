#!/usr/bin/env bash
# A survey in shards under GNU parallel, and their merge:
#
#   scripts/survey-parallel.sh SHARDS DIR PATTERN... [--limit N] [--time T]
#
# Options for parallel go in its own variable, as in PARALLEL='--sshloginfile hosts --workdir .'.
# SPRAGUE names the program.
set -euo pipefail
n=${1:?give the number of shards} out=${2:?give the folder} sprague=${SPRAGUE:-sprague}
shift 2

# One bad game makes its shard fail. The merge refuses by itself if a shard is missing or unfinished.
status=0
seq "$n" | parallel --quote "$sprague" survey "$@" --out "$out" --threads 1 --shard "{}/$n" || status=1
"$sprague" survey --merge --out "$out"
exit "$status"
