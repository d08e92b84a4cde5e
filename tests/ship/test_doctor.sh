# Finding the toolkit and the card, on mock toolkits and a mock driver.
. tests/support/lib.sh
MOCK_TOOLKIT=$ROOT/tests/ship/mock/toolkit.sh
TMP=$(realpath "$TMP")

include=$(sed -n 's/^CUDA_INCLUDE := //p' "$BUILD/setup/found.mk")
mkdir "$TMP/driver"
cc -shared -fPIC -I"$include" tests/ship/mock/libcuda.c -o "$TMP/driver/libcuda.so.1"

# An installed program with simulators for CUDA 12 and 13, away from any checkout's toolkit.
mkdir -p "$TMP/prefix/bin" "$TMP/prefix/lib/cudalab/sim"
cp "$CUDALAB" "$TMP/prefix/bin"
touch "$TMP"/prefix/lib/cudalab/sim/libcudart.so.{12,13}
for version in 11080 12040 12090 13000 14000; do "$MOCK_TOOLKIT" "$TMP/$version" $version; done
cd "$TMP" || exit

# doctor SETTING... TEXT: with these settings it says that, and leaves its words in $TMP/out.
doctor() {
    env LD_LIBRARY_PATH="$TMP/driver" NVCC="$TMP/13000/bin/nvcc" "${@:1:$#-1}" \
        "$TMP/prefix/bin/cudalab" doctor >"$TMP/out"
    contains "$TMP/out" "${*: -1}"
}

# The card is not used, the reason is one line, and grading goes on.
card_problem() {
    doctor "$@" && [ "$(grep -c '^Problem' "$TMP/out")" = 1 ] && contains "$TMP/out" 'speed is modelled'
}

no_problem() { doctor "$@" && lacks "$TMP/out" Problem; }

check "a card is described, with its peak rates" \
    no_problem 'Mock 0, compute capability 9.0, 3352 GB/s, 66.9 TFLOP/s'
check "a usable card is timed on" no_problem 'timed on the card'
check "further cards are counted" no_problem MOCK_COUNT=4 'and 3 more'
check "a driver with no card is no problem" no_problem MOCK_STATUS=100 'speed is modelled'
check "the toolkit's stub is no driver" doctor MOCK_STATUS=34 'Driver     none'
check "a CUDA 12 driver under CUDA 13" card_problem MOCK_DRIVER=12040 \
    'runs CUDA 12.4 at most, and the toolkit is 13.0: update the driver, or run `make setup CUDA=12`'
check "an older driver of the same release will do" \
    no_problem MOCK_DRIVER=12020 NVCC="$TMP/12090/bin/nvcc" 'timed on the card'
check "a V100 under CUDA 13" card_problem MOCK_CAPABILITY=70 'too old for CUDA 13.0: run `make setup CUDA=12`'
check "a V100 under CUDA 12" no_problem MOCK_CAPABILITY=70 NVCC="$TMP/12090/bin/nvcc" 'timed on the card'
check "a T4 under CUDA 13" no_problem MOCK_CAPABILITY=75 'timed on the card'
check "a K80" card_problem MOCK_CAPABILITY=37 MOCK_DRIVER=11040 'no toolkit that cudalab uses has it'
check "a card newer than the toolkit" \
    card_problem MOCK_CAPABILITY=120 NVCC="$TMP/12040/bin/nvcc" 'too new for CUDA 12.4: run `make setup CUDA=13`'
check "a driver updated without a restart" card_problem MOCK_STATUS=803 'restart the machine'
check "a driver that does not start" card_problem MOCK_STATUS=999 'error 999'
check "a driver that crashes" card_problem MOCK_CRASH=1 'crashed or did not answer'

machine=$(uname -m)
"$MOCK_TOOLKIT" "$TMP/debian" 12040 include "lib/$machine-linux-gnu"
"$MOCK_TOOLKIT" "$TMP/conda" 12090 "targets/${machine/aarch64/sbsa}-linux"/{include,lib}
"$MOCK_TOOLKIT" "$TMP/course/.toolchain" 12040
touch course/course.ini
mkdir links bare && ln -s "$TMP/12090/bin/nvcc" links/nvcc && cp 12090/bin/nvcc bare/

check "Debian's layout" no_problem NVCC="$TMP/debian/bin/nvcc" 'CUDA 12.4'
check "conda's layout" no_problem NVCC="$TMP/conda/bin/nvcc" 'CUDA 12.9'
check "a link on PATH leads to its toolkit" no_problem NVCC= PATH="$TMP/links:$PATH" "$TMP/12090/bin/nvcc"
check "an old toolkit on PATH is passed over" \
    no_problem NVCC= PATH="$TMP/11080/bin:$PATH" CUDA_HOME="$TMP/12040" "$TMP/12040/bin/nvcc"
in_course() { (cd "$TMP/course" && "$@"); }
check "the course's own toolkit comes first" \
    in_course no_problem NVCC= PATH="$TMP/13000/bin:$PATH" "$TMP/course/.toolchain/bin/nvcc"
check "NVCC naming nothing" doctor NVCC=/no/nvcc 'NVCC is set to /no/nvcc, and there is no such program'
check "NVCC naming CUDA 11" doctor NVCC="$TMP/11080/bin/nvcc" 'is CUDA 11.8, and cudalab needs CUDA 12 or 13'
check "an nvcc with no runtime" doctor NVCC="$TMP/bare/nvcc" 'has no CUDA runtime'
check "a toolkit with no simulator" doctor NVCC="$TMP/14000/bin/nvcc" 'has not been built for CUDA 14'
check "with no toolkit the status is 2" exits 2 env NVCC=/no/nvcc "$TMP/prefix/bin/cudalab" doctor

NEWEST_GCC=13 "$MOCK_TOOLKIT" "$TMP/picky" 12040
mkdir compilers && cp bare/nvcc compilers/g++-13 && cp bare/nvcc compilers/g++-15 && ln -s g++-15 compilers/g++
check "a g++ that is too new gives way to an older one" \
    no_problem NVCC="$TMP/picky/bin/nvcc" NVCC_CCBIN= PATH="$TMP/compilers:$PATH" "$TMP/compilers/g++-13"
