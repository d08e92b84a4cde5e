#!/usr/bin/env bash
# A confined class on a real card, under each kind of isolation that the machine allows.
# With KEEP set to a folder, each run's grades and reports are left there.
. tests/support/lib.sh
. tests/class/samples.sh

if ! has_gpu; then
    skip "a class on a GPU" "there is no card"
    exit
fi

mkdir "$TMP/in"
for n in 0 1; do sample right $n >"$TMP/in/right-$n.cu"; done
for kind in slow short broken crash fork; do sample $kind >"$TMP/in/$kind.cu"; done

for isolation in bubblewrap user; do
    if ! isolation_works $isolation; then
        skip "a class on a GPU under $isolation" "it is not to be had here"
        continue
    fi
    out=${KEEP:-$TMP}/$isolation
    check "$isolation: the class is graded" env CUDALAB_ISOLATION=$isolation \
        "$CUDALAB" class --lab lab05 --backend gpu --out "$out" "$TMP/in"
    check "$isolation: every row is right" rows_are_right "$out/grades.csv" 7
    check "$isolation: the right answers were confined, and timed on the card" \
        test "$(grep -c "^right.*,measured,$isolation," "$out/grades.csv")" = 2
done
