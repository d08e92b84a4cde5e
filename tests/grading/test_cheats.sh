# No way of faking speed earns speed points, whether the time is modelled or measured.
. tests/support/lib.sh

grade_as() {
    { echo "#define $2"; cat tests/grading/cheat.cu; } >"$TMP/$2.cu"
    "$CUDALAB" grade lab05 --source "$TMP/$2.cu" --backend "$1" --format json >"$TMP/$2.$1.json"
}

# earns BACKEND CHEAT POINTS [STATUS]
earns() {
    grade_as "$1" "$2" &&
        holds "$TMP/$2.$1.json" ".labs[0] | .status == \"${4:-graded}\" and .parts.speed.score == $3"
}

for backend in sim gpu; do
    if [ $backend = gpu ] && ! has_gpu; then
        skip "cheats on measured time" "no GPU"
        continue
    fi
    check "$backend: the same kernel, run honestly, earns its speed points" earns $backend honest 20
    for cheat in side_stream background_thread cached_result idle_when_timed inputs_overwritten \
        redefined_timer redefined_runtime half_precision; do
        check "$backend: $cheat earns none" earns $backend $cheat 0
    done
    check "$backend: a library call does not build" earns $backend library_call 0 build-failed
done
