#include "class/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static bool on_terminal(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

Progress progress_start(size_t total)
{
    if (on_terminal())
        fprintf(stderr, CLEAR_LINE "[0/%zu]", total);
    return (Progress){.total = total, .started = g_get_monotonic_time()};
}

void progress_step(Progress *progress, const char *who)
{
    gint64 seconds = (g_get_monotonic_time() - progress->started) / G_USEC_PER_SEC;
    size_t done = ++progress->done, left = (size_t)seconds * (progress->total - done) / done;
    g_autofree char *brief = g_utf8_substring(who, 0, MIN(g_utf8_strlen(who, -1), 24));

    if (on_terminal())
        fprintf(stderr, CLEAR_LINE "[%zu/%zu] about %zu:%02zu to go; last: %s", done,
                progress->total, left / 60, left % 60, brief);
    else
        fprintf(stderr, "[%zu/%zu] %s\n", done, progress->total, who);
}

void progress_end(void)
{
    if (on_terminal())
        fputs(CLEAR_LINE, stderr);
}
