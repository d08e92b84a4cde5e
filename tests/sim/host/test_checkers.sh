# The host-side checkers find each mistake at its line, and leave right programs alone.
. tests/sim/host/lib.sh

scenarios tests/sim/host/misuse.cu -O2
scenarios tests/sim/host/waiting.cu -Xcompiler -fopenmp
