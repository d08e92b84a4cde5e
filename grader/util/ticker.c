#include "util/ticker.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static bool is_terminal(void)
{
    return isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void ticker_show(const char *subject, const char *doing)
{
    if (is_terminal())
        fprintf(stderr, "\r\033[K%s: %s ...", subject, doing);
}

void ticker_clear(void)
{
    if (is_terminal())
        fputs("\r\033[K", stderr);
}
