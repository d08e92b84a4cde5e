# Each program here has a learner's mistake, which -DFIXED repairs; the ok_ ones have none. Its
# header gives the finding's kind and the GPUs needed, and // BLAME marks where it may point.
# Give file names to try only those.
. tests/support/lib.sh

header() { sed -n "s|^// $2: ||p" "$1"; }

run() { "$CUDALAB" run --backend sim --gpus "$(header "$1" gpus)" --report "$TMP/report" "${@:2}" "$1"; }

is_clean() { run "$@" && holds "$TMP/report" '.findings == []'; }

is_found() {
    local lines
    lines=$(grep -n '// BLAME$' "$1" | cut -d: -f1 | paste -sd,)
    rm -f "$TMP/report"
    run "$1"
    holds "$TMP/report" "any(.findings[]; .kind == \"$(header "$1" kind)\" and IN(.line; $lines)
        and (.file | endswith(\"${1##*/}\")) and .message != \"\" and .hint != \"\")"
}

[ $# != 0 ] || set -- tests/mistakes/*.cu
for program; do
    name=$(basename "$program" .cu)
    if [[ $name = ok_* ]]; then
        check "$name is left alone" is_clean "$program"
    else
        check "$name is found" is_found "$program"
        check "$name, repaired, is left alone" is_clean "$program" -DFIXED
    fi
done
