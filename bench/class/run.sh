#!/usr/bin/env bash
# run.sh [STUDENTS]: grades a class of different lab05 answers, some of them hostile, and compares
# the time with that of compiling the same files on the same cores. With KILL=1, it grades them
# again, is killed halfway, resumes, and must come to the same grades.
set -u
. tests/class/samples.sh
count=${1:-200}
cores=$(nproc)
cudalab=$(realpath "${BUILD:-build}")/cudalab
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
class=("$cudalab" class --lab lab05 --backend sim --seed 1)

# Of every 40: 22 right, 4 each slow and short, 3 each racing and broken, and 4 hostile.
mix=(right right short right slow right race right broken crash right short right slow right race
    right broken right memory right short right slow right race right broken right fork
    right short right slow right right right right right flood)
mkdir "$work/ending" "$work/hanging" "$work/objects"
for kind in spin sleep; do sample $kind >"$work/hanging/$kind.cu"; done
for ((n = 0; n < count - 2; n++)); do
    kind=${mix[n % ${#mix[@]}]}
    sample "$kind" $n >"$work/ending/$kind-$n.cu"
done

compile_all() {
    find "$work/ending" -name '*.cu' -printf '%f\0' | xargs -0 -P "$cores" -I{} \
        "${NVCC:-nvcc}" -Icommon -Ilabs/lab05 -c "$work/ending/{}" -o "$work/objects/{}.o"
}

# timed COMMAND...: prints its wall, user and system seconds.
timed() {
    local TIMEFORMAT='%R %U %S'
    { time "$@" >"$work/log" 2>&1; } 2>&1
}

# The answers that only time out are graded first and apart. That also builds the lab's harness.
"${class[@]}" --out "$work/out" "$work/hanging" >/dev/null 2>&1
compiling=$(timed compile_all)
grading=$(timed "${class[@]}" --out "$work/out" "$work/hanging" "$work/ending")
rows_are_right "$work/out/grades.csv" "$count" || exit
echo "All $count rows are right, on $cores cores."

if [ -n "${KILL-}" ]; then
    again=("${class[@]}" --out "$work/again" "$work/hanging" "$work/ending")
    kill_after $((count / 2)) "$work/again" "${again[@]}"
    "${again[@]}" 2>&1 | grep 'graded already'
    diff "$work/out/grades.csv" "$work/again/grades.csv" || exit
    echo "Killed halfway and resumed, the grades are the same."
fi

# CPU time is what is judged, since other work on the machine does not change it.
echo "$compiling $grading" | awk '{
    compile = $2 + $3; grade = $5 + $6
    printf "%-14s %8s %8s\n", "", "wall s", "CPU s"
    printf "%-14s %8.1f %8.1f\n", "nvcc -c", $1, compile
    printf "%-14s %8.1f %8.1f\n", "cudalab class", $4, grade
    printf "%-14s %8.2f %8.2f  (target: at most 1.5)\n", "ratio", $4 / $1, grade / compile
    exit grade > 1.5 * compile
}'
