/* Lab 2: a vector addition, computed on the GPU. */
#include "judge/shares.h"
#include "judge/vector_add.h"

static Work work(const Trial *trial)
{
    double n = (double)trial_size(trial, "n");

    return (Work){.bytes = 3 * n * sizeof(float), .flops = n};
}

static const Rule rules[] = {
    {"own-kernels", rule_own_sums},
    {NULL, NULL},
};

const Judge lab_judge = {vector_add_prepare, vector_add_check, work, rules};
