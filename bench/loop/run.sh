#!/usr/bin/env bash
# The edit loop: after an edit, `make labNN && make grade` against `nvcc -c` on the same file. Each
# is the median of three. It works on a copy of the solution, so no student's file is touched.
set -eu
SCRATCH=${BUILD:-build}/bench/loop
TIMEFORMAT='%R %U %S'
unset MAKEFLAGS MAKELEVEL

compile() { "${NVCC:-nvcc}" -Icommon "-Ilabs/$lab" -c "$file" -o "$SCRATCH/plain.o"; }
loop() {
    echo "// edit $RANDOM" >>"$file"
    make "$lab" SRC="$SCRATCH" && make grade LAB="$lab" SRC="$SCRATCH" BACKEND=sim MIN=100
}
median() { awk "{ print $2 }" "$SCRATCH/$1.times" | sort -g | sed -n 2p; }

printf '%-6s %9s %9s %7s %11s\n' lab "nvcc -c" loop ratio "CPU ratio"
status=0
for folder in ${LAB:-labs/*}; do
    lab=${folder##*/}
    [ -f "labs/$lab/harness/judge.c" ] || continue
    name=$(basename "labs/$lab"/*.cu) file=$SCRATCH/$lab/$name
    rm -rf "$SCRATCH" && mkdir -p "${file%/*}" && cp "solutions/$lab/$name" "$file"
    loop >/dev/null 2>&1
    for what in compile loop compile loop compile loop; do
        { time $what >/dev/null 2>&1; } 2>>"$SCRATCH/$what.times"
    done
    awk -v lab="$lab" -v plain="$(median compile '$1')" -v whole="$(median loop '$1')" \
        -v plain_cpu="$(median compile '$2 + $3')" -v whole_cpu="$(median loop '$2 + $3')" 'BEGIN {
        printf "%-6s %7.2f s %7.2f s %7.2f %11.2f%s\n", lab, plain, whole, whole / plain,
               whole_cpu / plain_cpu, (whole > 3 * plain ? "  over the target of 3" : "")
        exit (whole > 3 * plain) }' || status=1
done
exit $status
