#include "trace/settings.h"

enum { MAX_DEVICES = 32 };

static char **set_count(char **env, const char *name, uint64_t value)
{
    g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, value);

    return g_environ_setenv(env, name, text, TRUE);
}

char **sim_environment(const Toolkit *toolkit, const SimSettings *settings)
{
    char **env = g_strdupv(toolkit->sim_env);

    env = g_environ_setenv(env, "CUDALAB_SIM_DEVICES", settings->devices, TRUE);
    env = g_environ_setenv(env, "CUDALAB_SIM_MODE", settings->modelling ? "model" : "check", TRUE);
    env = set_count(env, "CUDALAB_SIM_SEED", settings->seed);
    env = set_count(env, "CUDALAB_SIM_RECORD_FD", (uint64_t)settings->record_fd);
    if (settings->budget)
        env = set_count(env, "CUDALAB_SIM_BUDGET", settings->budget);
    if (settings->memory)
        env = set_count(env, "CUDALAB_SIM_MEMORY", settings->memory);
    return settings->dye ? g_environ_setenv(env, "CUDALAB_SIM_DYE", settings->dye, TRUE) : env;
}

char *sim_devices(const char *gpus)
{
    GString *devices = g_string_new(NULL);
    guint64 count = 0;

    if (g_ascii_string_to_unsigned(gpus, 10, 1, MAX_DEVICES, &count, NULL)) {
        while (count--)
            g_string_append(devices, count ? "h100," : "h100");
    } else {
        g_string_append(devices, gpus);
        g_string_replace(devices, " ", "", 0);
    }
    return g_string_free(devices, FALSE);
}
