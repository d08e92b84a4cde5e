# Every setting and every line of docs/record.md.
. tests/sim/host/lib.sh
LARGE=$((1 << 26))

check "the program builds" build tests/sim/runtime/driven.cu

# recorded NAME FILTER: the filter is true of the last record.
recorded() {
    check "$1" holds "$TMP/record" '
        def only($type): map(select(.type == $type));
        def ms: only("end")[0].ms;
        def before(a; b): (b.clock[a.agent] // 0) >= a.clock[a.agent];
        def concurrent: only("copy") | (before(.[0]; .[1]) or before(.[1]; .[0])) | not; '"$2"
}
printed() { check "$1" holds "$TMP/output" "$2"; }

simulate driven round-trip 1000
recorded "lines come in order" 'map(.type) - ["advice"] ==
    ["alloc", "alloc", "begin", "alloc", "alloc", "copy", "launch", "copy", "end"]'
recorded "allocations" 'only("alloc") | map([.memory, .bytes, .mapped]) | .[1:3] ==
    [["pinned", 4000, false], ["device", 4000, false]]'
recorded "copies" 'only("copy") | map([.direction, .bytes, .pageable, .from, .to]) ==
    [["h2d", 4000, false, "in", null], ["d2h", 4000, false, null, "out"]]'
recorded "a launch" 'only("launch")[0] | .kernel == "copy" and .grid == [4, 1, 1]
    and (.file | endswith("driven.cu")) and .counters.global_stores == 1000
    and (.touched | map([.id, .read_bytes, .written_bytes])) == [[3, 4000, 0], [4, 0, 4000]]'
recorded "a stream keeps order" 'map(select(.clock)) | before(.[0]; .[1]) and (before(.[1]; .[0]) | not)
    and .[0].end_ms <= .[1].start_ms and .[1].end_ms <= .[2].start_ms'
recorded "the end" 'only("end")[0] | .complete and .peak_device_bytes == 8000 and .device == "h100"
    and (.peak_gbs | round) == 3352 and .ms < 10'
printed "the counter hook" '.first == 2 and .stores == 1000'

CUDALAB_SIM_DYE=40000000:40400000 simulate driven round-trip 1000
printed "the dye" '.first == 3'

CUDALAB_SIM_MODE=model simulate driven round-trip $LARGE
recorded "modelling times 256 MiB each way" 'ms > 10 and ms < 15 and only("finding") == []'
printed "and touches none of it" ".peak_mb < 200 and .stores == $LARGE"

if [ -z "$SANITIZER" ]; then
    CUDALAB_SIM_MODE=model simulate driven staged $LARGE
    recorded "the host's bulk memcpy is charged" 'ms > 10'
    printed "but not carried out" '.peak_mb < 200'
fi

simulate driven no-wait 1000
recorded "returning before an output is complete" 'only("finding") | map(.kind) == ["missing-sync"]'

simulate driven many 1
recorded "many launches are folded" 'only("launch") | length == 4097
    and (map(.count // 1) | add) == 5000 and (map(.counters.global_stores) | add) == 5000
    and (map(.touched[].written_bytes) | add) == 20000'

simulate driven carved 1000
recorded "buffers carved from one allocation" 'only("launch")[0].touched | map([.label, .bytes, .read_bytes])
    == [["a", 40, 40], ["b", 80, 32], [null, 3880, 88], ["out", 4000, 0]]'

export CUDALAB_SIM_DEVICES=h100,h100
simulate driven two-devices 4000000
cp "$TMP/record" "$TMP/first"
recorded "threads on two devices are concurrent" concurrent
recorded "and their copies overlap" 'only("copy") | .[1].start_ms < .[0].end_ms'
for dawdle in 10000000 -10000000; do
    DAWDLE=$dawdle simulate driven two-devices 4000000
    check "a slow thread changes nothing ($dawdle)" diff "$TMP/first" "$TMP/record"
done
simulate driven one-device 4000000
recorded "threads on one device share its link" 'only("copy") | .[1].start_ms >= .[0].end_ms'
simulate driven locked 4000000
recorded "a lock held throughout orders them" 'concurrent | not'
unset CUDALAB_SIM_DEVICES

CUDALAB_SIM_BUDGET=100000 check "the budget ends the process" exits 124 simulate driven forever 1
recorded "with a timeout" 'only("finding") | map(.kind) == ["timeout"]'
CUDALAB_SIM_MEMORY=7999 check "the memory limit" exits 3 simulate driven round-trip 1000
CUDALAB_SIM_DEVICES=h100,h101 check "a bad setting is refused" exits 2 simulate driven round-trip 1
check "with the choices" contains "$TMP/errors" "h100 a100"

as_text() { LD_PRELOAD=$SANITIZER LD_LIBRARY_PATH=$BUILD/sim "$TMP/driven" no-wait 1 2>&1 | grep 'driven.cu:[0-9]*: missing-sync: '; }
check "with no record, findings are text" as_text

per_thread() { build tests/sim/runtime/driven.cu --default-stream per-thread && simulate driven one-device 1000; }
check "a default stream for each thread" per_thread
recorded "gives each its own" 'only("copy") | .[0].stream != .[1].stream'
