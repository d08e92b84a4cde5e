/* The loops that the simulator is compared with. They are compiled apart, and not vectorised. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

void scalar_add(float *sum, const float *a, const float *b, int n);
void scalar_dot(float *total, const float *a, const float *b, int n);
void scalar_matmul(float *product, const float *a, const float *b, int n);

#ifdef __cplusplus
}
#endif
