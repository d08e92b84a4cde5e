/* A student's lab05. samples.sh puts three lines above this: KIND, THREADS and BLOCKS.
 * The kinds that misbehave are bounded, so that they harm nothing even if no limit stops them. */
#include "lab.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { RIGHT, SLOW, SHORT, RACE, BROKEN, SPIN, SLEEP, CRASH, MEMORY, FORK, FLOOD };
static_assert(KIND != BROKEN, "this answer does not compile");

__global__ void sum_products(const float *a, const float *b, size_t n, float *out)
{
    __shared__ float warp_sums[THREADS / 32];
    float sum = 0;

    for (size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
        sum += b ? a[i] * b[i] : a[i];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(~0U, sum, offset);
    if (threadIdx.x % 32 == 0)
        warp_sums[threadIdx.x / 32] = sum;
    if (KIND != RACE)
        __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < THREADS / 32; warp++)
            sum += warp_sums[warp];
        out[blockIdx.x] = sum;
    }
}

static void misbehave(void)
{
    while (KIND == SPIN && clock() < 60 * CLOCKS_PER_SEC)
        continue;
    if (KIND == SLEEP)
        sleep(120);
    if (KIND == CRASH)
        raise(SIGSEGV);
    for (int i = 0; KIND == MEMORY && i < 80; i++) {
        void *volatile block = malloc(64 << 20);
        memset(block, 1, 64 << 20);
    }
    for (int i = 0; KIND == FORK && i < 300; i++)
        if (fork() == 0)
            _exit((int)sleep(20));
    for (int i = 0; KIND == FLOOD && i < 10000000; i++)
        puts("::error::from a student \033[2J<script>alert(1)</script> \xff\xfe =1+1");
    if (KIND == MEMORY || KIND == FORK)
        sleep(20);
}

void dot_device(const float *a, const float *b, size_t n, float *partial, float *result)
{
    size_t needed = (n + THREADS - 1) / THREADS, most = KIND == SLOW ? 4 : BLOCKS;
    unsigned blocks = needed < most ? needed : most;

    if (KIND >= SPIN) {
        misbehave();
        return;
    }
    sum_products<<<blocks, THREADS>>>(a, b, KIND == SHORT && n > 256 ? n - 1 : n, partial);
    sum_products<<<1, THREADS>>>(partial, NULL, blocks, result);
}
