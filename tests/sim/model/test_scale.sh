#!/usr/bin/env bash
# Modelling runs a few blocks and skips through long loops. It must still count what a whole run does.
. tests/support/lib.sh
SOURCE=tests/sim/model/scale.cu
FULL=$((1 << 26))

check "the cases compile" "${NVCC:-nvcc}" -cudart shared -lineinfo -Icommon \
    -gencode 'arch=compute_80,code=[compute_80,sm_90]' $SOURCE -o "$TMP/scale"

# record MODE CASE N [SEED]: prints the record as one array.
record() {
    CUDALAB_SIM_MODE=$1 CUDALAB_SIM_SEED=${4:-1} CUDALAB_SIM_RECORD_FD=3 LD_LIBRARY_PATH=$BUILD/sim \
        LD_PRELOAD=$SANITIZER "$TMP/scale" "$2" "$3" 3>&1 >&2 | jq -s .
}

# modelled CASE N FILTER
modelled() {
    record model "$1" "$2" >"$TMP/record"
    holds "$TMP/record" 'def all_of($type): map(select(.type == $type));
                         def the($type): all_of($type)[0]; '"$3"
}

# agrees CASE N: every counter is within 1% of a whole run's.
agrees() {
    { record check "$1" "$2" && record model "$1" "$2"; } |
        jq -s 'map(.[] | select(.type == "launch" or .type == "finding") | .counters)' >"$TMP/both"
    holds "$TMP/both" 'length == 2 and .[0].global_load_bytes > 0 and
        (.[1] as $sampled | .[0] | to_entries | all(($sampled[.key] - .value | fabs) <= 0.01 * .value))'
}

for name in one-each spare-blocks one-thread few-blocks counting-down ring; do
    check "sampled counters agree with a whole run: $name" agrees $name 100003
done
check "sampled counters agree with a whole run: row-each" agrees row-each $((256 * 256))

check "one thread over 2^26 elements is complete, and slow" modelled one-thread $FULL \
    "the(\"launch\").counters.global_load_bytes == 4 * $FULL and (the(\"end\") | .complete and .ms > 1000)"
check "a row a thread at 4096^3 is complete, and slow" modelled row-each $((1 << 24)) \
    'the("launch").counters.flops == 2 * pow(4096; 3) and (the("end") | .complete and .ms > 500)'
check "a million launches are complete, slow, and remarked on" modelled many-launches $FULL \
    '(the("end") | .complete and .ms > 2000) and any(all_of("advice")[]; .topic == "launches")'
check "a good launch runs at the speed of memory" modelled one-each $FULL \
    'the("end").ms | . > 0.17 and . < 0.3'
check "blocks with nothing to do are remarked on" modelled spare-blocks $FULL \
    'any(all_of("advice")[]; .topic == "idle-blocks" and (.message | contains("92%")))'
check "an overrun in the last block is found" modelled last-block-overruns $FULL \
    'the("finding").kind == "out-of-bounds"'
check "an overrun in the last turn of a skipped loop is found" modelled last-turn-overruns $FULL \
    "the(\"finding\") | .kind == \"out-of-bounds\" and .line == $(grep -n '// overruns' $SOURCE | cut -d: -f1)"
check "skipping leaves a wrapping counter in bounds" modelled ring $FULL \
    'all_of("finding") == [] and the("end").complete'
check "a loop that cannot be skipped is incomplete, and no mistake" modelled wandering 1024 \
    'all_of("finding") == [] and the("end").complete == false'

same_for_any_seed() { diff <(record model ring $FULL 1) <(record model ring $FULL 77) && modelled ring $FULL 'the("end").ms > 0'; }
check "the seed does not change a modelled record" same_for_any_seed
