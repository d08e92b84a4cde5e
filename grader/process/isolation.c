/* Finds which kind of isolation this machine allows, by trying each. */
#include "process/job.h"

#include "util/files.h"

#include <unistd.h>

static const char *const names[] = {
    [ISOLATION_NONE] = "none", [ISOLATION_USER] = "user", [ISOLATION_BUBBLEWRAP] = "bubblewrap"};

const char *isolation_name(Isolation isolation)
{
    return names[isolation];
}

static bool works(Isolation isolation)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_auto(JobResult) result = {0};
    const JobSpec spec = {.argv = (const char *const[]){"/bin/sh", "-c", ": >written", NULL},
                          .folder = folder,
                          .isolation = isolation,
                          .limits.wall_seconds = 10};

    return folder && job_run(&spec, &result, NULL) && result.end == JOB_EXITED && result.code == 0;
}

static Isolation find_best(void)
{
    const char *forced = g_getenv("CUDALAB_ISOLATION");

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_strcmp0(forced, names[i]) == 0)
            return (Isolation)i;
    if (forced && *forced)
        g_printerr("cudalab: ignoring CUDALAB_ISOLATION=%s: it must be bubblewrap, user or none\n",
                   forced);
    if (works(ISOLATION_BUBBLEWRAP))
        return ISOLATION_BUBBLEWRAP;
    return geteuid() == 0 && works(ISOLATION_USER) ? ISOLATION_USER : ISOLATION_NONE;
}

Isolation isolation_best(void)
{
    static bool found;
    static Isolation best;

    if (!found)
        best = find_best();
    found = true;
    return best;
}
