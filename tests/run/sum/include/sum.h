#pragma once

enum { MOST = 16 };

#ifdef __cplusplus
void print_first(const int *v);
void overrun(int *v);
extern "C" int read_numbers(int *numbers);
#else
int read_numbers(int *numbers);
#endif

#ifdef __CUDACC__
extern __device__ int offset;
__device__ int scaled(int x);
#endif
