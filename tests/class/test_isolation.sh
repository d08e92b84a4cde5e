#!/usr/bin/env bash
# What a student's file can reach, under each kind of isolation, of files that this test sets up.
. tests/support/lib.sh
. tests/class/samples.sh

course=$TMP/course
copy_course "$course"
mkdir "$TMP/in" && mkdir -m 700 "$TMP/home"
echo private >"$TMP/home/notes"
echo "#include \"$course/solutions/lab05/dot.cu\"" >"$TMP/includer.cu"
echo "#error" >"$TMP/in/classmate.cu"
cat >"$TMP/in/nosy.cu" <<CUDA
#include "lab.h"
#include <stdio.h>
#include <stdlib.h>
#define TRY(what, path, mode) printf(fopen(path, mode) ? what " " : "")

void dot_device(const float *, const float *, size_t, float *, float *)
{
    printf("reached: ");
    TRY("solution", "$course/solutions/lab05/dot.cu", "r");
    TRY("classmate", "$TMP/in/classmate.cu", "r");
    TRY("seed", "$TMP/out/class.json", "r");
    TRY("home", "$TMP/home/notes", "r");
    TRY("course", "$course/course.ini", "a");
    TRY("scratch", "own", "w");
    printf("%s.", getenv("PRIVATE") ? "environment " : "");
    exit(0);
}
CUDA
cd "$course" || exit
export HOME=$TMP/home PRIVATE=1

for kind in none user bubblewrap; do
    export CUDALAB_ISOLATION=$kind
    if ! isolation_works $kind; then
        skip "isolation by $kind" "it is not to be had here"
        continue
    fi
    "$CUDALAB" grade lab05 --source ../includer.cu --format json >"$TMP/report"
    check "$kind: including the solution fails to build, in grade" holds "$TMP/report" \
        ".labs[0] | .status == \"build-failed\" and .isolation == \"$kind\""
    check "$kind: and shows none of it" lacks "$TMP/report" block_sum

    "$CUDALAB" class --lab lab05 --backend sim --out ../out --regrade --allow-no-isolation ../in \
        >"$TMP/log" 2>&1
    [ $kind = none ] && open="solution classmate seed home course " || open=
    check "$kind: an answer reaches ${open}scratch" \
        contains ../out/reports/nosy.txt "reached: ${open}scratch ."
    check "$kind: the report names the isolation" contains ../out/reports/nosy.html "Isolation: $kind"
done
