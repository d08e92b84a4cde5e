#include "cli/options.h"

#include "util/error.h"

bool option_backend(const char *text, Backend *backend, GError **error)
{
    static const char *const names[] = {
        [BACKEND_AUTO] = "auto", [BACKEND_SIM] = "sim", [BACKEND_GPU] = "gpu"};

    for (size_t i = 0; text && i < G_N_ELEMENTS(names); i++) {
        if (g_str_equal(text, names[i])) {
            *backend = (Backend)i;
            return true;
        }
    }
    return !text || fail(error, "the backend must be auto, sim or gpu, not '%s'", text);
}

const Gpu *option_card(Backend backend, const Toolkit *toolkit, GError **error)
{
    const char *problem = NULL;
    const Gpu *card = backend_card(backend, toolkit, &problem, error);

    if (!card && problem && backend == BACKEND_AUTO)
        g_printerr("%s\n", problem);
    return card;
}

bool option_count(const char *name, const char *text, uint64_t *count, GError **error)
{
    return !text || g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, count, NULL) ||
           fail(error, "%s must be a whole number, not '%s'", name, text);
}
