/* Stands in front of reading and writing files. A system call that meets a watched page fails
 * instead of faulting, so its buffer is checked beforehand and left open while it runs. */
#undef _FORTIFY_SOURCE
#include "sim/runtime/sim.h"
#include "sim/threads/interpose.h"
#include "sim/threads/threads.h"

#include <stdio.h>
#include <unistd.h>

typedef const Allocation *Held;

static Held hold(uintptr_t buffer, size_t size, bool write)
{
    Sim *sim = sim_if_built();

    if (!sim || !watch_is_active(sim->watch) || threads_inside() || size == 0)
        return NULL;
    threads_lock();

    Held held = watch_owner(sim->watch, buffer) ?: watch_owner(sim->watch, buffer + size / 2);

    watch_check(sim->watch, buffer, size, write);
    watch_hold(sim->watch, held, +1);
    threads_unlock();
    return held;
}

static void let_go(Held held)
{
    threads_lock();
    watch_hold(sim_if_built()->watch, held, -1);
    threads_unlock();
}

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Held, let_go, NULL)

/* `fills` says whether the call writes to the buffer. The headers declare most of these already.
 * NOLINTBEGIN(readability-redundant-declaration, bugprone-macro-parentheses) */
#define GUARDED(type, name, parameters, arguments, bytes, fills)                 \
    EXPORT type name parameters;                                                 \
    type name parameters                                                         \
    {                                                                            \
        g_auto(Held) held G_GNUC_UNUSED = hold((uintptr_t)buffer, bytes, fills); \
        return NEXT(name) arguments;                                             \
    }

/* clang-format off */
GUARDED(ssize_t, read, (int fd, void *buffer, size_t size), (fd, buffer, size), size, true)
GUARDED(ssize_t, write, (int fd, const void *buffer, size_t size), (fd, buffer, size), size, false)
GUARDED(ssize_t, pread, (int fd, void *buffer, size_t size, off_t at),
        (fd, buffer, size, at), size, true)
GUARDED(ssize_t, pwrite, (int fd, const void *buffer, size_t size, off_t at),
        (fd, buffer, size, at), size, false)
GUARDED(size_t, fread, (void *buffer, size_t size, size_t count, FILE *file),
        (buffer, size, count, file), size * count, true)
GUARDED(size_t, fwrite, (const void *buffer, size_t size, size_t count, FILE *file),
        (buffer, size, count, file), size * count, false)
GUARDED(size_t, __fread_chk, (void *buffer, size_t room, size_t size, size_t count, FILE *file),
        (buffer, room, size, count, file), size * count, true)
/* clang-format on */
/* NOLINTEND(readability-redundant-declaration, bugprone-macro-parentheses) */
