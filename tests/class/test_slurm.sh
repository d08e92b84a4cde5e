#!/usr/bin/env bash
# cudalab class --slurm and make queue, against a real Slurm.
if [ "${1-}" != inside ]; then
    output=$(tests/class/with_slurm.sh bash "$0" inside 2>&1)
    status=$?
    [ $status = 77 ] || { echo "$output" && exit $status; }
    echo "skip - Slurm (${output//$'\n'/ })"
    exit
fi
. tests/support/lib.sh
. tests/class/samples.sh

class=("$CUDALAB" class --lab lab05 --backend sim --seed 7 "$TMP/in")
array=("${class[@]}" --out "$TMP/the array" --slurm --jobs 3)
mkdir "$TMP/in"
for kind in right short; do sample $kind >"$TMP/in/$kind.cu"; done
for n in 1 2; do echo "#error $n" >"$TMP/in/broken-$n.cu"; done
"${class[@]}" --out "$TMP/local" >/dev/null 2>&1

# start_array OPTION...: starts a run, and returns once it has named its Slurm job, as $job.
start_array() {
    : >"$TMP/log" # Here, since the child may not empty it before the last run's words are read.
    "${array[@]}" "$@" >/dev/null 2>>"$TMP/log" &
    until job=$(grep -oP 'Slurm job \K\d+(?=,)' "$TMP/log") || ! kill -0 $!; do sleep 0.1; done
}

# The array is held while one of its tasks is cancelled.
start_array --sbatch --hold
scancel "${job}_1"
scontrol release "$job"
wait $!
check "a run with a failed task says so" test $? = 2
check "and names the task and its student" \
    contains "$TMP/the array/review.csv" "broken-2,,ungraded,\"not graded: Slurm task ${job}_1 failed"

start_array --sbatch --hold
kill $!
wait $!
check "resuming submits only that student" contains "$TMP/log" "3 graded already, 1 to grade"
start_array
scontrol release "$job"
wait $!
check "a run collects the array that an interrupted one left" test $? = 0
check "and submits no other" lacks "$TMP/log" Submitted
check "the rows are right" rows_are_right "$TMP/the array/grades.csv" 4
check "and the same as a local run's" diff "$TMP/local/grades.csv" "$TMP/the array/grades.csv"

# A student's job, in a course of its own.
copy_course "$TMP/my course"
echo '#error' >"$TMP/my course/labs/lab05/dot.cu"
cd "$TMP/my course" || exit
"$CUDALAB" queue lab05 --queue gpu --wait >"$TMP/log" 2>&1
check "queue leaves the report in a .log file" contains build/queue/lab05.log "it does not build"
check "and prints it" contains "$TMP/log" "it does not build"
check "with nothing in the .err file" cmp build/queue/lab05.err /dev/null
check "it used that queue, and a GPU" \
    grep -E '^gpu gres.gpu:1' <(squeue --states=all --noheader --format='%P %b')
check "an unknown queue is refused" exits 2 "$CUDALAB" queue lab05 --queue nowhere
