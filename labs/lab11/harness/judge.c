/* Judges the SGEMM challenge: any method goes, in the student's own kernels. */
#include "judge/matmul.h"
#include "judge/own_kernels.h"

static const Rule rules[] = {{"own-kernels", rule_own_kernels}, {0}};

const Judge lab_judge = {matmul_prepare, matmul_check, matmul_work, rules};
