# Programs that are compiled by typing nvcc: lab 0, and one that uses book.h from three languages.
. tests/support/lib.sh

# compile PROGRAM SOURCE...
compile() { "${NVCC:-nvcc}" -Wno-deprecated-gpu-targets -cudart shared -o "$@"; }

textbook_program_runs() {
    mkdir "$TMP/common" && cp common/book.h "$TMP/common" && cp -r tests/labs/book "$TMP/chapter" &&
        (cd "$TMP/chapter" && compile "$TMP/book" -I../common main.cu failing.cpp host.c) &&
        "$CUDALAB" run "$TMP/book" >"$TMP/out" &&
        contains "$TMP/out" 'square 961, overlap 1, random 5, threads 3'
}

# fails_saying ARGUMENT TEXT
fails_saying() { exits 1 "$CUDALAB" run "$TMP/book" -- "$1" 2>"$TMP/err" && contains "$TMP/err" "$2"; }

# hello_prints SOURCE TEXT
hello_prints() { compile "$TMP/hello" "$1" && "$CUDALAB" run "$TMP/hello" >"$TMP/out" && contains "$TMP/out" "$2"; }

check "a textbook program of three files builds and runs" textbook_program_runs
check "HANDLE_ERROR names the call and its place" fails_saying cuda 'failing.cpp:8: cudaSetDevice(99) failed: invalid device ordinal'
check "HANDLE_NULL names the pointer and its place" fails_saying null 'main.cu:23: argv[argc > 1 ? argc : 0] is NULL'
check "lab00's starter runs" hello_prints labs/lab00/hello.cu 'Hello from thread 1 of block 1'
check "lab00's solution runs" hello_prints solutions/lab00/hello.cu 'thread 3 of block 2, number 11 overall'
