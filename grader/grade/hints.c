#include "grade/hints.h"

#include "trace/record.h"

static void add_hint(json_t *hints, const char *hint)
{
    if (*hint)
        json_array_append_new(hints, json_text(hint));
}

/* lab.ini's TOPIC.1, TOPIC.2, ... */
static void add_topic(json_t *hints, const Lab *lab, const char *topic)
{
    for (int step = 1;; step++) {
        g_autofree char *key = g_strdup_printf("%s.%d", topic, step);
        const char *hint = section_text(lab->hints, key, NULL);

        if (!hint)
            return;
        add_hint(hints, hint);
    }
}

void hints_report(json_t *report, const Lab *lab)
{
    const json_t *findings = json_object_get(report, "findings");
    const json_t *build_error =
        json_array_get(json_object_get(json_object_get(report, "build"), "errors"), 0);
    const json_t *error = findings_first_error(findings);
    const json_t *wrong = find_where(json_object_get(report, "cases"), "status", "failed");
    const json_t *rule = find_where(json_object_get(report, "rules"), "status", "failed");
    const json_t *finding = error || wrong ? error : json_array_get(findings, 0);
    const json_t *own = build_error ? build_error : finding ? finding : wrong ? wrong : rule;
    bool slow = !own && get_number(report, "score") < get_number(report, "max_score");
    const char *topic = build_error ? "build"
                        : finding   ? get_text(finding, "kind")
                        : wrong     ? "output"
                                    : get_text(rule, "name");
    json_t *hints = json_array();

    add_topic(hints, lab, slow ? "speed" : topic);
    add_hint(hints, get_text(own, "hint"));
    json_object_set_new(report, "hints", hints);
    if (json_array_size(hints))
        set_text(report, "hints_about", slow ? "speed" : topic);
}
