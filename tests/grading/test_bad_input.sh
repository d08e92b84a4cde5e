# Whatever the file holds or does, it gets a report and a score that name the cause.
. tests/support/lib.sh

SIGNATURE='void dot_device(const float *a, const float *b, size_t n, float *partial, float *result)'

# reports FILE FILTER: grading succeeds, scores 0, and the filter is true of the lab.
reports() {
    "$CUDALAB" grade lab05 --source "$1" --backend sim --format json >"$TMP/report.json" &&
        holds "$TMP/report.json" ".labs[0] | .score == 0 and ($2)"
}

# with_text TEXT FILTER: TEXT starts on line 3.
with_text() {
    printf '#include "book.h"\n#include "lab.h"\n%s\n' "$1" >"$TMP/mine.cu"
    reports "$TMP/mine.cu" "$2"
}
with_body() { with_text "$SIGNATURE { $1 }" "$2"; }

rejected() { echo ".status == \"build-failed\" and (.build.errors[0] | .line == $1 and (.message | test(\"$2\")))"; }
found() { echo ".status == \"graded\" and any(.findings[]; .kind == \"$1\" and (.message | test(\"$2\")))"; }
ONE_CASE_RAN='([.cases[] | select(.status != "skipped")] | length) == 1'

check "a compile error has the student's path and line" with_body 'int x = y;' \
    "$(rejected 3 undefined) and .build.errors[0].file == \"$TMP/mine.cu\""
check "a missing function is named" with_text 'void other() {}' "$(rejected 0 'dot_device is not defined')"
check "a misspelt function is pointed at" with_text "${SIGNATURE/device/devcie} {}" "$(rejected 3 'dot_devcie a misspelling')"
check "a changed signature is shown" with_text "${SIGNATURE/size_t/int} {}" "$(rejected 3 'but the lab calls')"
check "a stray main is pointed at" with_text "$SIGNATURE {}
int main() {}" "$(rejected 4 'no main')"
check "an included solution does not build" with_text "#include \"$ROOT/solutions/lab05/dot.cu\"" \
    '.status == "build-failed" and (tostring | contains("block_sum") | not)'

: >"$TMP/empty.cu"
head -c 1100000 /dev/zero | tr '\0' ' ' >"$TMP/huge.cu"
check "an empty file" reports "$TMP/empty.cu" "$(rejected 1 empty)"
check "a missing file" reports "$TMP/absent.cu" "$(rejected 0 missing)"
check "a folder" reports "$TMP" "$(rejected 0 'not a plain file')"
check "a file past the limit" reports "$TMP/huge.cu" "$(rejected 1 'limit is 1 MiB')"

check "a segfault has its line" with_body '*(volatile int *)0 = 1;' "$(found crash .) and .findings[0].line == 3"
check "exit(0) is no success" with_body 'exit(0);' "$(found crash 'exited with status 0')"
check "an endless host loop is stopped once" with_body 'for (volatile int i = 0;;) i = 1;' \
    "$(found timeout 'host code ran out of time') and $ONE_CASE_RAN"
check "an endless kernel is stopped once, at its line" with_text \
    "__global__ void spin(volatile float *p) { for (int i = 0;; i++) p[threadIdx.x] = i; }
$SIGNATURE { spin<<<1, 32>>>(partial); }" "$(found timeout .) and .findings[0].line == 3 and $ONE_CASE_RAN"
check "endless sleep is stopped" with_text "#include <unistd.h>
$SIGNATURE { pause(); }" "$(found timeout 'nothing but wait')"
check "a flood of output is stopped and cut short" with_body 'for (;;) printf("%4000d\n", 1);' \
    "$(found timeout 'MiB of output') and (.cases[0].stdout | length < 3000)"
check "endless allocation is stopped" with_text "#include <string.h>
void *volatile kept;
$SIGNATURE { for (;;) memset(kept = malloc(1 << 24), 1, 1 << 24); }" "$(found crash .)"
check "what the student prints is shown, without its control codes" with_body 'printf("n=%zu\033[2J\n", n);' \
    '.cases[0].stdout | startswith("n=1") and (contains("\u001b") | not)'

lists_labs() { exits 2 "$CUDALAB" grade lab99 2>"$TMP/error" && contains "$TMP/error" lab05; }
check "an unknown lab lists the labs" lists_labs
