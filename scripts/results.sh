#!/usr/bin/env bash
# Makes the b-files and the pictures in results/.
#
#   scripts/results.sh [OPTION...]      options for every call of sprague, such as --threads 1
#
# SPRAGUE names the program, and OUT the folder.
set -euo pipefail
cd "$(dirname "$0")/.."
out=${OUT:-results} options=("$@")
if [[ -z ${SPRAGUE:-} ]]; then
    cargo build --release
fi
sprague() { "${SPRAGUE:-target/release/sprague}" "$@" "${options[@]}"; }
mkdir -p "$out"/{b-files,pictures}

while read -r game entry; do
    file=$out/b-files/$game.txt
    sprague values "$game" --terms 10000 --format bfile --comment "Indexed as OEIS $entry." >"$file"
    sprague verify "$game" --bfile "$file" --engine reference
done <<'END'
kayles A002186
dawsons-chess A002187
officers A046695
0.007 A395248
grundy A002188
END

sprague plot officers -n 200000 -o "$out/pictures/officers.png"
sprague plot officers -n 200000 --kind histogram -o "$out/pictures/officers-histogram.svg"
sprague plot 0.356 -n 15000 --kind wrap -o "$out/pictures/0.356-wrapped.png"
sprague plot grundy -n 1e6 -o "$out/pictures/grundy.png"
sprague plot 0.06 -n 100000 -o "$out/pictures/0.06.png"
sprague plot 0.06 -n 2^17 --kind phase -o "$out/pictures/0.06-phase.png"
sprague plot kayles -n 120 -o "$out/pictures/kayles.svg"
