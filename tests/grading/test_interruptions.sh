# Ctrl-C, a full disk and two gradings at once leave no process, no folder and no wrong result.
. tests/support/lib.sh

copy_course "$TMP/course" && cd "$TMP/course" || exit
export TMPDIR=$TMP/scratch
mkdir "$TMPDIR"
cp solutions/lab05/dot.cu labs/lab05/

grade() { "$CUDALAB" grade lab05 --backend sim --reuse --format json "$@"; }
programs() { pgrep -f "^$TMPDIR/cudalab-[^ ]*/program"; }
eventually() {
    for _ in {1..1200}; do
        "$@" && return
        sleep 0.1
    done
    false
}
none() { ! "$@"; }

two_at_once() {
    grade >"$TMP/one" &
    grade >"$TMP/two" && wait $! &&
        holds "$TMP/one" '.labs[0].score == 100' && diff <(jq 'del(.labs[].reused)' "$TMP/one") <(jq 'del(.labs[].reused)' "$TMP/two")
}
check "two gradings at once give the same report" two_at_once

cat >"$TMP/endless.cu" <<'END'
#include "lab.h"
void dot_device(const float *, const float *, size_t, float *, float *) { for (volatile int i;;) i = 0; }
END
# A background job would otherwise ignore Ctrl-C.
stopped_by() {
    env --default-signal=INT "$CUDALAB" grade lab05 --backend sim --source "$TMP/endless.cu" >/dev/null &
    eventually programs && kill -"$1" $! && ! wait $! && eventually none programs
}
check "Ctrl-C leaves no process" stopped_by INT
check "and no folder" eventually none compgen -G "$TMPDIR/cudalab-*"
check "nor does a kill leave a process" stopped_by KILL

# on_small_disk FOLDER COMMAND...
on_small_disk() { unshare -rm sh -c 'mount -t tmpfs -o size=400k none "$0" && exec "$@"' "$@"; }
full_scratch() {
    echo "// changed" >>labs/lab05/dot.cu
    exits 2 on_small_disk "$TMPDIR" "$CUDALAB" grade lab05 --backend sim 2>"$TMP/error" &&
        contains "$TMP/error" "No space left"
}
full_build() {
    on_small_disk build "$CUDALAB" grade lab05 --backend sim --fail-under 100
}
if on_small_disk "$TMPDIR" true 2>/dev/null; then
    check "a full disk is named, and is not the student's mistake" full_scratch
    check "no room for the cache changes no grade" full_build
else
    skip "a full disk" "this machine allows no mount namespace"
fi

check "a report that cannot be written is an error" exits 2 sh -c '"$0" grade lab05 --backend sim --reuse >/dev/full' "$CUDALAB"
check "afterwards the grade is right, for a new seed too" grade --seed "$RANDOM" --fail-under 100
