#!/usr/bin/env bash
# The simulated GPU's speed under `cudalab run`, with every checker on: its CPU time over that of a
# scalar loop, and how its time and memory grow with ten times the work.
set -eu
BUILD=${BUILD:-build}
status=0

measure() { "$BUILD/cudalab" run "$BUILD/bench/sim/speed" -- "$@"; }

# compare WORKLOAD N LARGER_N TARGET. Growth may pass 10 by a quarter, for caches and noise.
compare() {
    local small large
    small=$(measure "$1" "$2") && large=$(measure "$1" "$3") || exit
    awk -v name="$1" -v n="$2" -v target="$4" '{
        over = (target && $1 > target * $2) || $8 > 12.5 * $4 || $7 > 12.5 * $3
        printf "%-9s %8d %7.1f ms %7.2f ms %6.1f %7s %8.1f %10.1f%s\n", name, n, 1e3 * $1, 1e3 * $2,
               $1 / $2, target ? target : "none", $8 / $4, $7 / $3, over ? "  over the target" : ""
        exit over }' <<<"$small $large" || status=1
}

printf '%-9s %8s %10s %10s %6s %7s %8s %10s\n' kernel n simulated scalar ratio target 'time x10' 'memory x10'
compare matmul 256 552 10
compare add 1048576 10485760 40
compare dot 1048576 10485760 40
compare dot-trees 1048576 10485760 0 # a thread for each element, so nearly all of it is the trees
exit $status
