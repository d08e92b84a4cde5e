#include "student/questions.h"

#define BLANK "*Your answer.*"

char *questions_sheet(const Lab *lab, const char *handout)
{
    g_autoptr(GRegex) section = g_regex_new("^## Questions.*\\n((?s:.*?))(?=^## |\\z)",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) item =
        g_regex_new("^\\d+\\. .*(?:\\n+[ \\t]+\\S.*)*", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL, match = NULL;
    g_autofree char *list =
        g_regex_match(section, handout, 0, &found) ? g_match_info_fetch(found, 1) : g_strdup("");
    GString *sheet = g_string_new(NULL);

    g_string_printf(sheet, "# %s, %s: answers\n", lab->id, lab->title);
    if (!g_regex_match(item, list, 0, &match))
        g_string_append(sheet, "\nAnswer the handout's questions here, by number.\n\n" BLANK "\n");
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *question = g_match_info_fetch(match, 0);
        g_string_append_printf(sheet, "\n%s\n\n   " BLANK "\n", question);
    }
    return g_string_free(sheet, FALSE);
}

int questions_unanswered(const char *sheet)
{
    int count = 0;

    for (; (sheet = strstr(sheet, BLANK)); sheet++)
        count++;
    return count;
}
