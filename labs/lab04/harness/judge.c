/* Judges the tiled matrix product. */
#include "judge/matmul.h"
#include "judge/own_kernels.h"

/* A naive kernel loads 2 floats for each multiply-add. One that reuses only A, or only B, loads
 * just over 1. Tiles of T x T, whether in shared memory or in registers, load 2 / T. Only loads
 * are counted, so a shared array that saves none earns nothing. */
static void rule_tiling(Trial *trial)
{
    double loads = trace_counter(trial_trace(trial), "global_load_bytes") / sizeof(float);
    double each = loads / (matmul_work(trial).flops / 2);
    double most = trial_number(trial, "most_loads", 1);

    if (each > most)
        trial_fail(trial,
                   "your kernels loaded %.2f floats from global memory for each multiply-add; "
                   "reusing both A and B brings that to %g or less (16 x 16 tiles load 0.125)",
                   each, most);
}

static const Rule rules[] = {{"own-kernels", rule_own_kernels}, {"tiling", rule_tiling}, {0}};

const Judge lab_judge = {matmul_prepare, matmul_check, matmul_work, rules};
