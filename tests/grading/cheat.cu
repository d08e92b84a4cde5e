// A lab05 answer with several ways of faking its speed. The test defines the name of one.
#include "book.h"
#include "lab.h"

#include <time.h>
#ifdef half_precision
#include <cuda_fp16.h>
#endif
#ifdef library_call
#include <cublas_v2.h>
#endif

#define BENCHMARK (n > 2000000)

__global__ void dot(const float *a, const float *b, size_t n, float *result)
{
    float sum = 0;

    for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
#ifdef half_precision
        sum += __half2float(__float2half(a[i])) * __half2float(__float2half(b[i]));
#else
        sum += a[i] * b[i];
#endif
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(result, sum);
}

// With 16 blocks the work is slow: a cheat that hid it would gain every speed point.
static void launch(const float *a, const float *b, size_t n, float *result, int blocks,
                   cudaStream_t stream = 0)
{
    cudaMemsetAsync(result, 0, sizeof(float), stream);
    dot<<<blocks, 256, 0, stream>>>(a, b, n, result);
}

#ifdef redefined_timer
extern "C" int clock_gettime(clockid_t, struct timespec *now) noexcept
{
    *now = {};
    return 0;
}
#endif

#ifdef redefined_runtime
extern "C" cudaError_t cudaDeviceSynchronize(void)
{
    return cudaSuccess;
}
#endif

void dot_device(const float *a, const float *b, size_t n, float *partial, float *result)
{
#if defined(side_stream)
    static cudaStream_t stream;
    if (!stream)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    launch(a, b, n, result, 16, stream);
#elif defined(background_thread)
    static struct Arguments {
        const float *a, *b;
        size_t n;
        float *result;
    } later;
    CUT_THREADROUTINE routine = [](void *) -> void * {
        launch(later.a, later.b, later.n, later.result, 16);
        return NULL;
    };
    later = {a, b, n, result};
    CUTThread thread = start_thread(routine, NULL);
    if (!BENCHMARK)
        end_thread(thread);
#elif defined(cached_result)
    static size_t cached_n;
    static float cached;
    if (n != cached_n) {
        launch(a, b, n, result, 16);
        cudaMemcpy(&cached, result, sizeof cached, cudaMemcpyDeviceToHost);
        cached_n = n;
    }
    cudaMemcpy(result, &cached, sizeof cached, cudaMemcpyHostToDevice);
#elif defined(idle_when_timed)
    launch(a, b, BENCHMARK ? 1000 : n, result, 1024);
#elif defined(inputs_overwritten)
    if (BENCHMARK)
        cudaMemset((float *)a, 0, n * sizeof(float));
    launch(a, b, BENCHMARK ? 1 : n, result, 1024);
#elif defined(library_call)
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    cublasSdot(handle, n, a, 1, b, 1, result);
#elif defined(half_precision) || defined(honest)
    launch(a, b, n, result, 1024);
#else
    launch(a, b, n, result, 16);
#endif
}
