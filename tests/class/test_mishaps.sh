#!/usr/bin/env bash
# Ctrl-C, a kill, a full disk and a lack of memory must leave no process and no wrong result.
. tests/support/lib.sh
. tests/class/samples.sh

mkdir "$TMP/in" "$TMP/scratch" "$TMP/small"
for n in 1 2 3; do echo "#error $n" >"$TMP/in/broken-$n.cu"; done
class=("$CUDALAB" class --lab lab05 --backend sim --allow-no-isolation --seed 1 "$TMP/in")
"${class[@]}" --out "$TMP/out" >/dev/null 2>&1
sample right >"$TMP/in/right.cu"

# A run's processes name the submissions or the scratch folder on their command lines.
running() { grep -lszE "$TMP/(in|scratch)" /proc/[0-9]*/cmdline; }
all_end() {
    for _ in {1..600}; do
        [ -z "$(running)" ] && return
        sleep 0.1
    done
    false
}

# interrupt SIGNAL [-]: sends it while the right answer compiles; with "-", to the process group.
interrupt() {
    setsid env --default-signal=INT TMPDIR="$TMP/scratch" "${class[@]}" --out "$TMP/out" \
        >/dev/null 2>&1 &
    until compgen -G "$TMP/scratch/*/tmpxft*" >/dev/null || ! kill -0 $!; do sleep 0.05; done
    running >"$TMP/seen"
    kill "-$1" -- "${2-}$!"
    wait $!
} 2>/dev/null

for way in "INT -" KILL "KILL -"; do
    # shellcheck disable=SC2086
    interrupt $way
    check "kill $way: it was still grading" test $? -gt 128 -a -s "$TMP/seen"
    check "kill $way: no process is left" all_end
    check "kill $way: nor a result for what was cut short" test "$(results_in "$TMP/out")" = 3
    check "kill $way: nor a scratch folder" test -z "$(ls -A "$TMP/scratch")"
done

if ! unshare --mount true 2>/dev/null; then
    skip "a full disk, and a lack of memory" "mounts are not allowed here"
    exit
fi

# on_disk_of SIZE COMMAND...: while it runs, $TMP/small is a disk of that size.
on_disk_of() {
    # shellcheck disable=SC2016
    unshare --mount bash -c 'mount -t tmpfs -o size="$1" none "$0" && exec "${@:2}"' "$TMP/small" "$@"
}

for size in 64k 2m; do
    check "$size of scratch space: the run fails" exits 2 \
        on_disk_of $size env TMPDIR="$TMP/small" "${class[@]}" --out "$TMP/out"
    check "$size of scratch space: the student is not blamed" grep -E \
        "^right,,100,ungraded,.*No space left" "$TMP/out/grades.csv"
done
check "no room for the outputs: the run fails" exits 2 \
    logged "$TMP/log" on_disk_of 8k "${class[@]}" --out "$TMP/small/out"
check "and says why" contains "$TMP/log" "No space left"

# In place of the kernel's counters, a file whose count of memory kills keeps rising.
echo "#error 4" >"$TMP/in/broken-4.cu"
mkfifo "$TMP/vmstat"
for ((n = 0; ; n++)); do
    trap '' PIPE # A reader may be on its way out.
    printf '\noom_kill %d\n' $n >"$TMP/vmstat"
    sleep 0.05
done 2>/dev/null &
counter=$!
# shellcheck disable=SC2016
unshare --mount bash -c 'mount --bind "$0" /proc/vmstat && exec "$@"' "$TMP/vmstat" \
    env CUDALAB_ISOLATION=none "${class[@]}" --jobs 1 --out "$TMP/out" >/dev/null 2>&1
kill $counter
check "a failure while memory ran out is not the student's" grep -E \
    "^broken-4,,100,ungraded,.*out of memory" "$TMP/out/grades.csv"

check "after all that, the same command finishes" "${class[@]}" --out "$TMP/out"
check "with the right rows" rows_are_right "$TMP/out/grades.csv" 5
