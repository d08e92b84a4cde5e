/* The steps of lab11's solution. */
#include "../answer.h"

#include "../../../../solutions/lab11/sgemm.cu"

#define RUNG(step)                          \
    ANSWER(SGEMM, ladder_step_##step)       \
    {                                       \
        sgemm_step<step>(a, b, c, n, n, n); \
    }

RUNG(1);
RUNG(2);
RUNG(3);
RUNG(4);
RUNG(5);
RUNG(6);
RUNG(7);
