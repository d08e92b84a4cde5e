/* nvcc has already given static variables and kernels names that no other file uses. What still
 * clashes is the numbering of source files, and the names that it leaves local. */
#include "sim/runtime/linker.h"

#include <stdlib.h>

enum { FILE_NUMBERS = 1000 }; /* for each module */

/* A variable that is not .visible or .weak, unless the host knows it by name; or such a function.
 */
static const char LOCAL[] = "^\\.(?:(?:global|const|shared)(?: \\.[^ ]+(?: \\d+)?)* (?!__nv_static)"
                            "|func +(?:\\([^)]*\\) )?)([$\\w]+)";

static const char PIECE[] = "\"[^\"\\n]*\""
                            "|^\\.extern \\.(?:global|const) [^;]*;"
                            "|(?<place>(?:\\.file|\\.loc|inlined_at)\\s+)(?<file>\\d+)"
                            "|(?<![.%$\\w])[$A-Za-z_][$\\w]*";

typedef struct {
    GHashTable *locals;
    unsigned index;
} Part;

static GHashTable *find_locals(const char *ptx, size_t length)
{
    g_autoptr(GRegex) regex = g_regex_new(LOCAL, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GHashTable *locals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    g_regex_match_full(regex, ptx, (gssize)length, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        g_hash_table_add(locals, g_match_info_fetch(match, 1));
    return locals;
}

static gboolean rewrite(const GMatchInfo *match, GString *out, gpointer data)
{
    const Part *part = data;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *place = g_match_info_fetch_named(match, "place");
    g_autofree char *file = g_match_info_fetch_named(match, "file");

    if (file && *file)
        g_string_append_printf(out, "%s%lu", place,
                               strtoul(file, NULL, 10) + 1UL * part->index * FILE_NUMBERS);
    else if (g_hash_table_contains(part->locals, whole))
        g_string_append_printf(out, "%s$%u", whole, part->index);
    else if (!g_str_has_prefix(whole, ".extern")) /* The definition is in another file. */
        g_string_append(out, whole);
    return FALSE;
}

void linker_append(GString *linked, const char *ptx, size_t length, unsigned index)
{
    g_autoptr(GRegex) regex =
        g_regex_new(PIECE, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GHashTable) locals = find_locals(ptx, length);
    g_autofree char *text = g_regex_replace_eval(regex, ptx, (gssize)length, 0, 0, rewrite,
                                                 &(Part){locals, index}, NULL);

    g_string_append_printf(linked, "%s\n", text ?: "");
}
