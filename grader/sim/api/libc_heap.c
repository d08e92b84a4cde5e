/* Stands in front of malloc and free: to learn the sizes of the host's buffers, and to catch
 * CUDA's memory being given to free. A sanitizer has these functions to itself. */
#include "sim/host/buffers.h"
#include "sim/host/frees.h"
#include "sim/runtime/call.h"
#include "sim/threads/interpose.h"

#include <stdlib.h>

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

static void *note(void *block, size_t size)
{
    if (!threads_inside())
        buffers_allocated((uintptr_t)block, size);
    return block;
}

EXPORT void *malloc(size_t size)
{
    return note(NEXT(malloc)(size), size);
}

/* Before glibc 2.34, dlsym itself calls calloc. It copes with being refused. */
EXPORT void *calloc(size_t count, size_t size)
{
    static PER_THREAD volatile bool looking;

    if (looking)
        return NULL;
    looking = true;

    __typeof__(calloc) *next = NEXT(calloc);

    looking = false;
    return note(next(count, size), count * size);
}

EXPORT void *realloc(void *block, size_t size)
{
    buffers_freed((uintptr_t)block);
    return note(NEXT(realloc)(block, size), size);
}

/* Reading the header before a block of ours faults, which would be named as an overrun. Ours all
 * start a page, and few of the C library's do. */
static bool refuse_cuda_memory(uintptr_t address)
{
    if (!address || address % 4096 != 0 || threads_inside() || !sim_if_built())
        return false;
    threads_lock();

    const Host *host = &sim_if_built()->host;
    const Allocation *allocation = memory_find(host->memory, address);
    bool ours = allocation && !allocation->registered;

    if (ours)
        report_libc_free(host, allocation);
    threads_unlock();
    return ours;
}

EXPORT void free(void *block)
{
    if (refuse_cuda_memory((uintptr_t)block))
        return;
    buffers_freed((uintptr_t)block);
    NEXT(free)(block);
}

#endif
