#!/usr/bin/env bash
# What make queue asks of LSF. The bsub here is a stand-in that records its arguments.
. tests/support/lib.sh

mkdir "$TMP/bin" "$TMP/course" "$TMP/course/labs"
cp course.ini "$TMP/course"
cp -r labs/lab05 "$TMP/course/labs"
cat >"$TMP/bin/bsub" <<BSUB
#!/bin/sh
printf '%s|' "\$@" >"$TMP/arguments"
echo "Job <42> is submitted."
BSUB
chmod +x "$TMP/bin/bsub"
printf '#!/bin/sh\ncd "%s" && PATH="%s" exec "%s" "$@"\n' "$TMP/course" "$TMP/bin" "$CUDALAB" >"$TMP/cudalab"
chmod +x "$TMP/cudalab"

make queue BUILD="${BUILD#"$ROOT"/}" CUDALAB="$TMP/cudalab" LAB=lab05 SCHEDULER=lsf QUEUE=gpuq ACCOUNT=cs1 \
    QUEUE_OPTIONS="-R 'span[hosts=1] x'" >"$TMP/log" 2>&1
check "bsub is given the job" contains "$TMP/arguments" "-J|cudalab-lab05|-oo|build/queue/lab05.log|\
-eo|build/queue/lab05.err|-q|gpuq|-P|cs1|-W|15|-gpu|num=1|-R|span[hosts=1] x|./build/queue/lab05.sh|"
check "the job grades the lab" contains "$TMP/course/build/queue/lab05.sh" "grade 'lab05'"
check "the student is told where to look" contains "$TMP/log" "build/queue/lab05.log"

rm "$TMP/arguments"
check "an unknown lab is refused" exits 2 "$TMP/cudalab" queue lab99 --scheduler lsf
check "before anything is submitted" test ! -e "$TMP/arguments"
