/* The report itself, less the details that only the HTML page draws. */
#include "report/format.h"

static void write_json(GString *out, const json_t *report, const FormatStyle *style G_GNUC_UNUSED)
{
    g_autoptr(json_t) copy = json_deep_copy(report);
    size_t i;
    json_t *lab;

    json_array_foreach (json_object_get(copy, "labs"), i, lab)
        json_object_del(lab, "details");

    g_autofree char *text = json_dumps(copy, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    g_string_append_printf(out, "%s\n", text);
}

const Format format_json = {"json", write_json};
