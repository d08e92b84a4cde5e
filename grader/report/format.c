#include "report/format.h"

#include "util/error.h"

#define X(name) extern const Format format_##name;
#include "formats.def"
#undef X

static const Format *const formats[] = {
#define X(name) &format_##name,
#include "formats.def" // NOLINT(readability-duplicate-include)
#undef X
    NULL,
};

const Format *format_find(const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (const Format *const *format = formats; *format; format++) {
        if (g_str_equal((*format)->name, name))
            return *format;
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", (*format)->name);
    }
    fail(error, "there is no format '%s'; the formats are %s", name, known->str);
    return NULL;
}
