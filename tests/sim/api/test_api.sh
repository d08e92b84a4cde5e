# The runtime's calls, against their manual and against an H100's answers.
. tests/sim/host/lib.sh

scenarios tests/sim/api/features.cu

answers_match() {
    build tests/sim/api/answers.cu && simulate answers && diff tests/sim/api/answers.h100.txt "$TMP/output"
}
if [ -e "$BUILD/sim/libcudart.so.13" ]; then
    check "the answers are an H100's" answers_match
else
    skip "the answers are an H100's" "they were recorded with CUDA 13"
fi

# missing_calls: those of NVIDIA's library that ours does not export, under the same version.
missing_calls() {
    local ours=("$BUILD"/sim/libcudart.so.??)
    sed "s/X(\(.*\))/\1@@${ours[0]##*/}/" "$BUILD/generated/cuda_calls.def" | sort |
        comm -23 - <(nm -D --defined-only --format=just-symbols "${ours[0]}" | sort)
}
check "NVIDIA's calls are listed" contains "$BUILD/generated/cuda_calls.def" "X(cudaGraphLaunch)"
check "every one of them resolves" test -z "$(missing_calls)"
