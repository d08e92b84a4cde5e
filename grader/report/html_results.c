/* What went right and wrong, in words. */
#include "report/html_sections.h"

static void write_hint(GString *out, const json_t *item)
{
    if (*get_text(item, "hint"))
        html_add(out, "<p><em>Hint:</em> %s</p>", get_text(item, "hint"));
}

const char *html_remark_tone(const json_t *remark)
{
    if (json_object_get(remark, "topic"))
        return "info";
    return text_is(remark, "severity", "warning") ? "warn" : "bad";
}

void html_remark(GString *out, const json_t *lab, const json_t *remark)
{
    const char *label = get_text(remark, json_object_get(remark, "topic") ? "topic" : "kind");
    double line = get_number(remark, "line"), count = get_number(remark, "count");

    html_add(out, "<div class=\"box %s\"><p><b>%s</b>", html_remark_tone(remark),
             *label ? label : "error");
    if (lab && html_is_in_source(lab, remark))
        html_add(out, " at <a href=\"#%s-%.0f\">line %.0f</a>", get_text(lab, "lab"), line, line);
    else if (lab && line > 0)
        html_add(out, " at %s:%.0f", get_text(remark, "file"), line);
    html_add(out, ": %s</p>", get_text(remark, "message"));
    if (lab)
        write_hint(out, remark);
    if (lab && *get_text(remark, "case"))
        html_add(out, "<p class=\"faint\">Seen %.0f time%s, first in case %s.</p>", MAX(count, 1),
                 count > 1 ? "s" : "", get_text(remark, "case"));
    html_add(out, "</div>\n");
}

static void write_remarks(GString *out, const json_t *lab, const char *title, const json_t *remarks)
{
    size_t i;
    const json_t *remark;

    if (json_array_size(remarks) > 0)
        html_add(out, "<h2>%s</h2>\n", title);
    json_array_foreach (remarks, i, remark)
        html_remark(out, lab, remark);
}

static void write_folded(GString *out, const char *summary, const char *text, bool open)
{
    if (*text)
        html_add(out, "<details%s><summary>%s</summary><pre>%s</pre></details>\n",
                 open ? " open" : "", summary, text);
}

static bool is_unsafe(const json_t *test)
{
    return json_is_false(json_object_get(test, "safe"));
}

static bool went_wrong(const json_t *test)
{
    return text_is(test, "status", "failed") || is_unsafe(test);
}

/* A mark as well as a colour, for those who cannot tell the colours apart. */
static void write_status(GString *out, const json_t *item, const char *name)
{
    const char *tone = "good", *mark = "✓", *remark = "";

    if (text_is(item, "status", "failed")) {
        tone = "bad", mark = "✗";
    } else if (!text_is(item, "status", "passed")) {
        tone = "plain", mark = "–", remark = " skipped";
    } else if (is_unsafe(item)) {
        tone = "warn", mark = "!", remark = " unsafe";
    }
    html_add(out, "<span class=\"tag %s\" title=\"%s\">%s %s%s%s</span>\n", tone,
             get_text(item, "input"), mark, name, text_is(item, "backend", "gpu") ? " (GPU)" : "",
             remark);
}

static void write_failure(GString *out, const json_t *test)
{
    bool failed = text_is(test, "status", "failed");

    html_add(out, "<div class=\"box %s\"><p><b>Case %s</b> (%s): %s</p>", failed ? "bad" : "warn",
             get_text(test, "name"), get_text(test, "input"),
             failed ? get_text(test, "message") : "the result was right, but there was a finding");
    if (*get_text(test, "pattern"))
        html_add(out, "<p>%s</p>", get_text(test, "pattern"));
    html_map(out, json_object_get(test, "map"));
    write_hint(out, test);
    write_folded(out, "What your code printed", get_text(test, "stdout"), true);
    if (*get_text(test, "rerun"))
        html_add(out, "<p>Run this case alone: <code>%s</code></p>", get_text(test, "rerun"));
    html_add(out, "</div>\n");
}

/* The first failure is the smallest, so it is shown and the others are folded away. */
static void write_cases(GString *out, const json_t *cases)
{
    size_t i, failures = 0;
    const json_t *test;

    if (json_array_size(cases) == 0)
        return;
    html_add(out, "<h2>Cases</h2>\n<p>\n");
    json_array_foreach (cases, i, test)
        write_status(out, test, get_text(test, "name"));
    html_add(out, "</p>\n");
    json_array_foreach (cases, i, test) {
        if (!went_wrong(test))
            continue;
        if (++failures == 2)
            html_add(out, "<details><summary>The other cases that went wrong</summary>\n");
        write_failure(out, test);
    }
    if (failures >= 2)
        html_add(out, "</details>\n");
}

static void write_rules(GString *out, const json_t *rules)
{
    size_t i;
    const json_t *rule;

    if (json_array_size(rules) > 0)
        html_add(out, "<h2>Method</h2>\n");
    json_array_foreach (rules, i, rule) {
        html_add(out, "<p>");
        write_status(out, rule, get_text(rule, "name"));
        html_add(out, "%s</p>\n", get_text(rule, "title"));
        if (!text_is(rule, "status", "failed"))
            continue;
        html_add(out, "<div class=\"box bad\"><p>%s</p>", get_text(rule, "message"));
        write_hint(out, rule);
        html_add(out, "</div>\n");
    }
}

/* Each hint is folded inside the one before, so that they open gentlest first. */
static void write_hints(GString *out, const json_t *hints)
{
    size_t i, count = json_array_size(hints);
    const json_t *hint;

    if (count > 0)
        html_add(out, "<h2>Stuck?</h2>\n");
    json_array_foreach (hints, i, hint)
        html_add(out, "<details><summary>Hint %zu of %zu</summary><p>%s</p>\n", i + 1, count,
                 json_string_value(hint));
    for (i = 0; i < count; i++)
        html_add(out, "</details>\n");
}

void html_results(GString *out, const json_t *lab)
{
    const json_t *build = json_object_get(lab, "build"), *errors = json_object_get(build, "errors");

    write_remarks(out, lab, "Build errors", errors);
    write_folded(out, "What the compiler said", get_text(build, "log"),
                 text_is(lab, "status", "build-failed") && json_array_size(errors) == 0);
    write_cases(out, json_object_get(lab, "cases"));
    write_remarks(out, lab, "Findings", json_object_get(lab, "findings"));
    write_rules(out, json_object_get(lab, "rules"));
    write_hints(out, json_object_get(lab, "hints"));
    write_remarks(out, lab, "Advice", json_object_get(lab, "advice"));
}
