# Runs the differential test's cases on the card that is here. An H100 must give h100.tsv again.
# After a change to the cases, run this on an H100 and copy build/recording.tsv over h100.tsv.
#
# ptxas does not optimise, so that the card runs each instruction as written. Optimised, about one
# random program in 25 gives the card another result, as when abs is folded into a saturating cvt.
. tests/support/lib.sh
HERE=tests/sim/differential

record() {
    "${NVCC:-nvcc}" -O2 -D_GNU_SOURCE -cudart none $HERE/gpu/record.c \
        $HERE/{cases,forms,programs,values}.c -lcuda -o "$TMP/record" &&
        cd "$TMP" && ./record --ptx &&
        printf '%s\n' *.ptx | xargs -P "$(nproc)" -I{} "${NVCC:-nvcc}" -arch=sm_90 -Xptxas -O0 -cubin {} -o {}.cubin &&
        ./record >"$BUILD/recording.tsv" &&
        diff "$ROOT/$HERE/h100.tsv" "$BUILD/recording.tsv" | cut -c1-100 | (! grep .)
}

if has_gpu && nvidia-smi -L | head -n 1 | grep -q H100; then
    check "an H100 gives the recorded results" record
else
    skip "an H100 gives the recorded results" "no H100"
fi
