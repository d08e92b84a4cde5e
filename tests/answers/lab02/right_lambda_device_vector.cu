// about: A __device__ lambda in a kernel of its own; Thrust only holds the memory.
// expect: score=100
#include "book.h"
#include "lab.h"

#include <thrust/device_vector.h>

template <typename Body> __global__ void for_each_index(size_t n, Body body)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        body(i);
}

void vector_add_device(const float *a, const float *b, float *c, size_t n)
{
    for_each_index<<<book_ceil_div(n, 256), 256>>>(
        n, [=] __device__(size_t i) { c[i] = a[i] + b[i]; });
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    thrust::device_vector<float> x(a, a + n), y(b, b + n), sum(n);

    vector_add_device(x.data().get(), y.data().get(), sum.data().get(), n);
    thrust::copy(sum.begin(), sum.end(), c);
}
