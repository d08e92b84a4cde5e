/* Autolab's feedback: the text report, a line that lays out the checks, and a line of scores. */
#include "report/checks.h"
#include "report/format.h"

static void add_stages(json_t *layout, const json_t *report, const json_t *lab)
{
    g_autoptr(GPtrArray) checks = lab_checks(lab);

    for (guint i = 0; i < checks->len; i++) {
        const LabCheck *check = checks->pdata[i];
        g_autofree char *name = part_label(report, lab, check->stage);

        if (check->status != CHECK_PASSED && check->status != CHECK_FAILED)
            continue;
        if (!json_object_get(layout, name)) {
            json_object_set_new(layout, name, json_object());
            json_array_append_new(json_object_get(layout, "stages"), json_text(name));
        }
        bool passed = check->status == CHECK_PASSED;
        json_object_set_new(
            json_object_get(layout, name), check->name,
            json_pack("{sb ss*}", "passed", passed, "hint", passed ? NULL : check->summary));
    }
}

static void add_scores(json_t *scores, const json_t *report, const json_t *lab)
{
    const char *name;
    json_t *part;

    json_object_foreach (json_object_get(lab, "parts"), name, part) {
        g_autofree char *problem = part_label(report, lab, name);

        set_number(scores, problem, get_number(part, "score"));
    }
}

static void write_autolab(GString *out, const json_t *report,
                          const FormatStyle *style G_GNUC_UNUSED)
{
    json_t *labs = json_object_get(report, "labs"), *scores = json_object(), *lab;
    g_autoptr(json_t) layout = json_pack("{ss s[]}", "_presentation", "semantic", "stages");
    g_autoptr(json_t) result = json_pack("{so}", "scores", scores);
    json_t *scoreboard = json_array();
    size_t i;

    json_array_foreach (labs, i, lab) {
        g_autofree char *text = lab_as_text(report, lab);
        g_autofree char *notice = lab_is_incomplete(lab) ? lab_incomplete_notice(lab) : NULL;
        json_t *ms = json_object_get(json_object_get(lab, "speed"), "ms");

        g_string_append_printf(out, "%s\n", text);
        add_stages(layout, report, lab);
        /* An incomplete lab's problems are left without a score, for the staff to fill in. */
        if (notice)
            g_string_append_printf(out, "%s\n", notice);
        else
            add_scores(scores, report, lab);
        json_array_append_new(scoreboard, json_real(get_number(lab, "score")));
        json_array_append_new(scoreboard, ms ? json_incref(ms) : json_string("-"));
    }
    json_object_set_new(result, "scoreboard", scoreboard);
    append_json(out, layout, 0);
    append_json(out, result, 0);
}

const Format format_autolab = {"autolab", write_autolab};
