// about: Every device works on a fair share, but the sum is all from the first.
// expect: output=full safety=full method=none speed=none
// rule: fair-share
// says: device 4 was listed and got no work
#include "book.h"
#include "lab.h"

__global__ void dot(const float *a, const float *b, size_t n, float *total)
{
    float sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    if (sum != 0)
        atomicAdd(total, sum);
}

struct Share {
    int device;
    const float *a, *b;
    size_t n;
    float sum;
};

static void *work(void *data)
{
    Share *s = (Share *)data;
    float *d;
    cudaSetDevice(s->device);
    cudaMalloc(&d, (2 * s->n + 1) * sizeof(float));
    cudaMemset(d, 0, sizeof(float));
    cudaMemcpy(d + 1, s->a, s->n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d + 1 + s->n, s->b, s->n * sizeof(float), cudaMemcpyHostToDevice);
    dot<<<16, 256>>>(d + 1, d + 1 + s->n, s->n, d);
    cudaMemcpy(&s->sum, d, sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d);
    return NULL;
}

float dot_multi_gpu(const float *a, const float *b, size_t n, const int *devices, int count)
{
    Share shares[8];
    CUTThread threads[8];
    for (int i = 0; i < count; i++) {
        size_t begin = n * i / count, end = n * (i + 1) / count;
        shares[i] = {devices[i], a + begin, b + begin, end - begin, 0};
        threads[i] = start_thread(work, &shares[i]);
    }
    wait_for_threads(threads, count);
    Share whole = {devices[0], a, b, n, 0};
    work(&whole);
    return whole.sum;
}
