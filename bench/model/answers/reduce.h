/* The two usual ways for a block to add up its threads' values. Thread 0 gets the sum. */
#pragma once

template <class T> __device__ T warp_sum(T value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

template <class T> __device__ T shuffle_sum(T value)
{
    __shared__ T sums[32];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0)
        sums[threadIdx.x / 32] = value;
    __syncthreads();
    return threadIdx.x < 32 ? warp_sum(threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0) : 0;
}

template <class T> __device__ T tree_sum(T value)
{
    __shared__ T sums[1024];
    sums[threadIdx.x] = value;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
        __syncthreads();
    }
    return sums[0];
}

/* This thread's share of a . b, in a grid-stride loop. */
template <class T = float> __device__ T strided_products(const float *a, const float *b, size_t n)
{
    T sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += T(a[i]) * b[i];
    return sum;
}
