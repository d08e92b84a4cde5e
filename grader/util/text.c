#include "util/text.h"

char *text_printable(const char *text, gssize length)
{
    g_autofree char *valid = g_utf8_make_valid(text, length);
    GString *out = g_string_new(NULL);

    for (const char *p = valid; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);

        if (c != '\r')
            g_string_append_unichar(out,
                                    c == '\n' || c == '\t' || g_unichar_isprint(c) ? c : 0xFFFD);
    }
    return g_string_free(out, FALSE);
}
