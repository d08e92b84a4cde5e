/* Error checks, host threads and a timer for every lab.
 *
 * It has the interface that programs written for "CUDA by Example" expect. What this course adds
 * is named book_, BOOK_ or Book..., so that it leaves your names alone. Everything is static
 * inline: include it from any number of .cu, .cpp or .c files. */
#pragma once

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Errors. Each prints what failed, with its file and line, and ends the program. ---- */

/* Wrap every runtime call: HANDLE_ERROR(cudaMalloc(&p, bytes)); */
#define HANDLE_ERROR(...) book_check_cuda((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

/* Check what malloc returned: HANDLE_NULL(p); */
#define HANDLE_NULL(...) book_check_host((__VA_ARGS__) != NULL, #__VA_ARGS__, __FILE__, __LINE__)

static inline void book_check_cuda(cudaError_t status, const char *what, const char *file, int line)
{
    if (status == cudaSuccess)
        return;
    fflush(stdout);
    fprintf(stderr, "%s:%d: %s failed: %s (%s)\n", file, line, what, cudaGetErrorString(status),
            cudaGetErrorName(status));
    exit(EXIT_FAILURE);
}

static inline void book_check_host(int allocated, const char *what, const char *file, int line)
{
    if (allocated)
        return;
    fflush(stdout);
    fprintf(stderr, "%s:%d: %s is NULL: the host allocation failed\n", file, line, what);
    exit(EXIT_FAILURE);
}

/* ---- Host threads. ---- */

typedef pthread_t CUTThread;
typedef void *(*CUT_THREADROUTINE)(void *);

/* Runs routine(data) on a new thread. `data` must stay alive until the thread ends. */
static inline CUTThread start_thread(CUT_THREADROUTINE routine, void *data)
{
    CUTThread thread;

    if (pthread_create(&thread, NULL, routine, data) != 0) {
        fprintf(stderr, "start_thread failed: the system would not start another thread\n");
        exit(EXIT_FAILURE);
    }
    return thread;
}

/* Waits for the thread to return. */
static inline void end_thread(CUTThread thread)
{
    pthread_join(thread, NULL);
}

/* Asks the thread to stop, and does not wait for it. */
static inline void destroy_thread(CUTThread thread)
{
    pthread_cancel(thread);
}

static inline void wait_for_threads(const CUTThread *threads, int count)
{
    for (int i = 0; i < count; i++)
        end_thread(threads[i]);
}

/* ---- Test data from rand(). Release it with free(). ---- */

static inline void *big_random_block(int bytes)
{
    unsigned char *block = (unsigned char *)malloc((size_t)bytes);

    HANDLE_NULL(block);
    for (int i = 0; i < bytes; i++)
        block[i] = (unsigned char)rand();
    return block;
}

static inline int *big_random_block_int(int count)
{
    int *block = (int *)malloc((size_t)count * sizeof(int));

    HANDLE_NULL(block);
    for (int i = 0; i < count; i++)
        block[i] = rand();
    return block;
}

/* ---- This course's additions. ---- */

/* A launch returns no status. Put BOOK_CHECK_LAUNCH(); after one to learn whether it started.
 * It does not wait: a fault inside the kernel is reported by the next call that does. */
#define BOOK_CHECK_LAUNCH() \
    book_check_cuda(cudaGetLastError(), "the kernel launch", __FILE__, __LINE__)

/* How many groups of `size` it takes to cover `count`: book_ceil_div(1000, 256) is 4. */
static inline __host__ __device__ size_t book_ceil_div(size_t count, size_t size)
{
    return (count + size - 1) / size;
}

/* Times the work that is queued on the default stream between start and stop:
 *
 *     BookTimer timer = book_timer_start();
 *     kernel<<<blocks, threads>>>(...);
 *     float ms = book_timer_stop(timer);
 */
typedef struct {
    cudaEvent_t start, stop;
} BookTimer;

static inline BookTimer book_timer_start(void)
{
    BookTimer timer;

    HANDLE_ERROR(cudaEventCreate(&timer.start));
    HANDLE_ERROR(cudaEventCreate(&timer.stop));
    HANDLE_ERROR(cudaEventRecord(timer.start, 0));
    return timer;
}

/* Waits for that work, releases the timer, and returns the time in milliseconds. */
static inline float book_timer_stop(BookTimer timer)
{
    float ms;

    HANDLE_ERROR(cudaEventRecord(timer.stop, 0));
    HANDLE_ERROR(cudaEventSynchronize(timer.stop));
    HANDLE_ERROR(cudaEventElapsedTime(&ms, timer.start, timer.stop));
    HANDLE_ERROR(cudaEventDestroy(timer.start));
    HANDLE_ERROR(cudaEventDestroy(timer.stop));
    return ms;
}

/* ---- What the textbook uses and CUDA 13 removed. ---- */

#if CUDART_VERSION >= 13000

__attribute__((deprecated("use cudaDeviceSynchronize"))) static inline cudaError_t
cudaThreadSynchronize(void)
{
    return cudaDeviceSynchronize();
}

/* Its programs also read three fields that cudaDeviceProp has lost. They are put back for those
 * programs only. In a lab, which is built with a lab.h, ask cudaDeviceGetAttribute instead. */
#if defined(__cplusplus) && !__has_include("lab.h")
struct BookDeviceProp : cudaDeviceProp {
    int clockRate, deviceOverlap, kernelExecTimeoutEnabled;
};

static inline cudaError_t cudaGetDeviceProperties(BookDeviceProp *prop, int device)
{
    cudaError_t status = cudaGetDeviceProperties(static_cast<cudaDeviceProp *>(prop), device);

    if (status != cudaSuccess)
        return status;
    prop->deviceOverlap = prop->asyncEngineCount > 0;
    status = cudaDeviceGetAttribute(&prop->clockRate, cudaDevAttrClockRate, device);
    if (status != cudaSuccess)
        return status;
    return cudaDeviceGetAttribute(&prop->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout,
                                  device);
}

#define cudaDeviceProp BookDeviceProp
#endif

#endif
