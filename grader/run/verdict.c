#include "run/verdict.h"

#include "build/source.h"
#include "report/words.h"
#include "trace/record.h"

#include <stdio.h>
#include <unistd.h>

static char *source_of(const json_t *item)
{
    char *text = source_read(get_text(item, "file"), NULL);

    return text ? text : g_strdup("");
}

bool verdict_on_build(const json_t *build)
{
    const json_t *first = json_array_get(json_object_get(build, "errors"), 0);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *source = source_of(first);
    FormatStyle style = style_for(STDERR_FILENO);

    put_build(out, &style, build, source);
    fputs(out->str, stderr);
    return !first;
}

int verdict_on_run(const json_t *report)
{
    const json_t *findings = json_object_get(report, "findings");
    g_autoptr(GString) out = g_string_new(NULL);
    FormatStyle style = style_for(STDERR_FILENO);
    int status = get_count(report, "exit_code");
    size_t i;
    const json_t *finding;

    json_array_foreach (findings, i, finding) {
        g_autofree char *source = source_of(finding);

        g_string_append_c(out, '\n');
        put_finding(out, &style, finding, source);
    }
    fputs(out->str, stderr);
    return status == 0 && findings_first_error(findings) ? 1 : status;
}
