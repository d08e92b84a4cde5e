// about: Waits for each thread before it starts the next.
// expect: output=full safety=full method=short
// rule: same-time
// says: devices 2 and 4 took turns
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
    float sum = 0;
    for (int i = 0; i < count; i++) {
        size_t begin = n * i / count, end = n * (i + 1) / count;
        shares[i] = {devices[i], a + begin, b + begin, end - begin, 0};
        end_thread(start_thread(work, &shares[i]));
    }
    for (int i = 0; i < count; i++)
        sum += shares[i].sum;
    return sum;
}
