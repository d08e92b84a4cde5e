#!/usr/bin/env bash
# Runs the given suites and scripts, one a core, and totals their "ok", "not ok" and "skip" lines.
set -u
LOGS=${BUILD:-build}/test-logs
rm -rf "$LOGS" && mkdir -p "$LOGS"
unset MAKEFLAGS MAKELEVEL MFLAGS ONLY

run_one() {
    local log=$LOGS/${1//\//_}.log start=$SECONDS status
    case $1 in
    *.sh) bash "$1" ;;
    *) "$1" ;;
    esac >"$log" 2>&1 </dev/null
    status=$?
    if [ $status != 0 ] && ! grep -aq '^not ok' "$log"; then
        echo "not ok - $1 exited with status $status" >>"$log"
    elif ! grep -aqE '^(ok|not ok|skip) ' "$log"; then
        echo "not ok - $1 reported nothing" >>"$log"
    fi
    if grep -aq '^not ok' "$log"; then
        printf 'FAIL %s\n%s\n' "$1" "$(grep -av '^ok ' "$log" | tail -n 100)"
    else
        printf 'ok   %s (%d tests, %d s)\n' "$1" "$(grep -ac '^ok ' "$log")" $((SECONDS - start))
    fi
}
export -f run_one
export LOGS
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" bash -c 'run_one "$1"' run_one

count() { cat "$LOGS"/*.log | grep -ac "^$1 "; }
grep -ah '^skip ' "$LOGS"/*.log
echo "$(count ok) passed, $(count 'not ok') failed, $(count skip) skipped"
[ "$(count 'not ok')" = 0 ] && [ "$(count ok)" != 0 ]
