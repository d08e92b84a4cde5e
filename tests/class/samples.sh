# Makes lab05 submissions with known verdicts, and checks a class's rows against them. It is sourced
# in the repository's root.

# sample KIND [N]: prints an answer of that kind (see student.cu). Each N gives different code.
sample() {
    local n=${2:-0}
    printf '#define KIND %s\n#define THREADS %d\n#define BLOCKS %d\n' \
        "${1^^}" $((256 << n % 2)) $((1024 + n))
    cat tests/class/student.cu
}

# rows_are_right GRADES COUNT: there are COUNT rows, and each student, named KIND or KIND-N, has
# the row that their kind deserves.
rows_are_right() {
    awk -F, -v count="$2" '
        NR == 1 { next }
        {
            kind = $1; sub(/-.*/, "", kind)
            score = $2; graded = $4 == "graded" && score != ""; output = $10; safety = $11
            if (kind == "right") good = graded && score == 100
            else if (kind == "slow") good = graded && score == 80
            else if (kind == "short") good = graded && output > 0 && output < 40
            else if (kind == "race") good = graded && safety == 0
            else if (kind == "broken") good = $4 == "build-failed" && score == "0"
            else good = graded && score == 0
            if (!good) { print "wrong row: " $0; wrong++ }
        }
        END {
            if (NR - 1 != count) print NR - 1 " rows, not " count
            exit wrong || NR - 1 != count
        }' "$1"
}

# kill_after RESULTS OUT COMMAND...: kills the class run, with no warning, once it has that many.
kill_after() {
    local wanted=$1 out=$2 pid
    shift 2
    "$@" >/dev/null 2>&1 &
    pid=$!
    while kill -0 $pid 2>/dev/null && (($(results_in "$out") < wanted)); do
        sleep 0.1
    done
    kill -KILL $pid
    wait $pid 2>/dev/null
    return 0
}

results_in() { compgen -G "$1/results/*.json" | wc -l; }

# logged FILE COMMAND...
logged() { "${@:2}" >"$1" 2>&1; }

# copy_course FOLDER: a course of lab05 alone, with what has already been compiled for it.
copy_course() {
    mkdir -p "$1/labs" "$1/solutions" "$1/build/cache"
    cp -r course.ini common "$1"
    cp -r labs/lab05 "$1/labs"
    cp -r solutions/lab05 "$1/solutions"
    cp -r build/cache/lab05 "$1/build/cache" 2>/dev/null
    return 0
}

# isolation_works KIND: asks the machine and not the grader, so that a broken one is not skipped.
isolation_works() {
    case $1 in
    bubblewrap) bwrap --unshare-all --ro-bind / / --proc /proc true 2>/dev/null ;;
    user) [ "$(id -u)" = 0 ] ;;
    esac
}
