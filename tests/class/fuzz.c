/* The names in a download, for libFuzzer. */
#include "support/fuzz.h"
#include "class/names.h"

static void check_shown(const char *text)
{
    g_autofree char *shown = name_printable(text), *file = name_for_file(text);
    g_autofree char *folded = name_fold(text);

    g_assert(g_utf8_validate(shown, -1, NULL) && g_utf8_validate(folded, -1, NULL));
    g_assert(!strstr(shown, "##["));
    for (const char *p = shown; *p; p = g_utf8_next_char(p))
        g_assert(g_unichar_isprint(g_utf8_get_char(p)));
    g_assert(*file && !strchr(".-", *file) && !strpbrk(file, "/\\ '\"$") && strlen(file) < 128);
}

/* Whatever a student calls their file, it stays theirs. */
static void check_owner(const char *prefix, System system, const char *file)
{
    g_autofree char *entry = g_strconcat(prefix, file, NULL);
    g_auto(EntryName) name = entry_name_parse(entry, false);

    g_assert(name.system == system && !name.late);
    g_assert(g_str_equal(name.student, "ann") && g_str_equal(name.id, "123"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = size ? g_strndup((const char *)data, size) : g_strdup("");
    g_auto(EntryName) name = entry_name_parse(text, size % 2);

    g_assert(g_utf8_validate(name.student, -1, NULL) && g_utf8_validate(name.file, -1, NULL));
    g_assert(!name.id[strspn(name.id, "0123456789")]);
    check_shown(text);
    if (*text) {
        check_owner("ann_123_3456_", SYSTEM_CANVAS, text);
        check_owner("ann_123_assignsubmission_file_", SYSTEM_MOODLE, text);
    }
    return 0;
}
