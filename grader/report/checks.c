#include "report/checks.h"

#include "report/format.h"
#include "util/text.h"

static void check_free(void *data)
{
    LabCheck *check = data;

    g_free(check->name);
    g_free(check->summary);
    g_free(check->detail);
    g_free(check);
}

static void add_check(GPtrArray *checks, const char *stage, const char *name, CheckStatus status,
                      const char *detail)
{
    LabCheck *check = g_new(LabCheck, 1);

    *check = (LabCheck){stage, text_printable(name, -1), status, NULL, text_printable(detail, -1)};
    g_strchomp(check->detail);
    check->summary = g_strndup(check->detail, strcspn(check->detail, "\n"));
    g_ptr_array_add(checks, check);
}

static void add_field(GString *detail, const char *label, const json_t *object, const char *key)
{
    if (*get_text(object, key))
        g_string_append_printf(detail, "%s%s\n", label, get_text(object, key));
}

/* A finding, a compiler's error or a piece of advice. */
static void add_remark(GString *detail, const json_t *remark)
{
    if (get_number(remark, "line") > 0)
        g_string_append_printf(detail, "%s:%.0f: ", get_text(remark, "file"),
                               get_number(remark, "line"));
    add_field(detail, "", remark, "message");
    add_field(detail, "hint: ", remark, "hint");
}

static CheckStatus status_of(const json_t *object)
{
    return text_is(object, "status", "passed")   ? CHECK_PASSED
           : text_is(object, "status", "failed") ? CHECK_FAILED
                                                 : CHECK_SKIPPED;
}

static void add_build(GPtrArray *checks, const json_t *lab)
{
    const json_t *build = json_object_get(lab, "build"), *error;
    g_autoptr(GString) detail = g_string_new(NULL);
    bool failed = text_is(lab, "status", "build-failed");
    size_t i;

    if (failed) {
        json_array_foreach (json_object_get(build, "errors"), i, error)
            add_remark(detail, error);
        if (!detail->len)
            add_field(detail, "", lab, "reason");
        add_field(detail, "\n", build, "log");
    }
    add_check(checks, "Build", "build", failed ? CHECK_FAILED : CHECK_PASSED, detail->str);
}

static void add_case(GPtrArray *checks, const json_t *lab, const json_t *one)
{
    g_autofree char *name = g_strconcat("case ", get_text(one, "name"),
                                        text_is(one, "backend", "gpu") ? " on the GPU" : "", NULL);
    g_autoptr(GString) detail = g_string_new(NULL);
    CheckStatus status = status_of(one);
    const json_t *item;
    size_t i;

    if (status == CHECK_PASSED && json_is_false(json_object_get(one, "safe")))
        status = CHECK_FAILED;
    add_field(detail, "", one, "message");
    json_array_foreach (json_object_get(lab, "findings"), i, item)
        if (text_is(item, "case", get_text(one, "name")))
            add_remark(detail, item);
    if (status == CHECK_FAILED) {
        if (!detail->len)
            g_string_append(detail,
                            "The result is right, but an earlier finding applies here too.\n");
        add_field(detail, "input: ", one, "input");
        add_field(detail, "", one, "pattern");
        json_array_foreach (json_object_get(one, "map"), i, item)
            g_string_append_printf(detail, "  %s\n", json_string_value(item));
        add_field(detail, "hint: ", one, "hint");
        add_field(detail, "run it again: ", one, "rerun");
        add_field(detail, "it printed:\n", one, "stdout");
    }
    add_check(checks, "Cases", name, status, detail->str);
}

static void add_rule(GPtrArray *checks, const json_t *rule)
{
    g_autofree char *name =
        g_strdup_printf("%s: %s", get_text(rule, "name"), get_text(rule, "title"));
    g_autoptr(GString) detail = g_string_new(NULL);

    add_field(detail, "", rule, "message");
    add_field(detail, "hint: ", rule, "hint");
    add_check(checks, "Method", name, status_of(rule), detail->str);
}

static void add_speed(GPtrArray *checks, const json_t *lab)
{
    const json_t *part = json_object_get(json_object_get(lab, "parts"), "speed");
    const json_t *speed = json_object_get(lab, "speed"), *advice;
    g_autoptr(GString) detail = g_string_new(NULL);
    size_t i;

    if (!part)
        return;
    if (speed)
        g_string_printf(detail, "%.3g ms against the reference's %.3g ms, %s on %s%s\n",
                        get_number(speed, "ms"), get_number(speed, "reference_ms"),
                        get_text(speed, "source"), get_text(speed, "device"),
                        get_flag(speed, "preview") ? " (a preview)" : "");
    add_field(detail, "", part, "note");
    add_field(detail, "", speed, "note");
    json_array_foreach (json_object_get(lab, "advice"), i, advice)
        add_remark(detail, advice);

    bool full = get_number(part, "score") >= get_number(part, "max_score");
    add_check(checks, "Speed", "speed",
              full    ? CHECK_PASSED
              : speed ? CHECK_FAILED
                      : CHECK_SKIPPED,
              detail->str);
}

/* What failed may have failed because of our gap. */
static void withdraw_failures(GPtrArray *checks)
{
    for (guint i = 0; i < checks->len; i++) {
        LabCheck *check = checks->pdata[i];

        if (check->status == CHECK_FAILED)
            check->status = CHECK_SKIPPED;
    }
}

GPtrArray *lab_checks(const json_t *lab)
{
    GPtrArray *checks = g_ptr_array_new_with_free_func(check_free);
    const json_t *item;
    size_t i;

    add_build(checks, lab);
    if (lab_is_incomplete(lab)) {
        g_autofree char *notice = lab_incomplete_notice(lab);

        add_check(checks, "Build", "grading", CHECK_OUR_FAULT, notice);
    }
    json_array_foreach (json_object_get(lab, "cases"), i, item)
        add_case(checks, lab, item);
    json_array_foreach (json_object_get(lab, "rules"), i, item)
        add_rule(checks, item);
    add_speed(checks, lab);
    if (lab_is_incomplete(lab))
        withdraw_failures(checks);
    return checks;
}

bool lab_is_incomplete(const json_t *lab)
{
    return text_is(lab, "status", "incomplete");
}

char *lab_incomplete_notice(const json_t *lab)
{
    g_autofree char *reason = text_printable(get_text(lab, "reason"), -1);

    return g_strdup_printf("The grader could not finish %s. That is its fault and not yours, and "
                           "the score is not final: please tell the course's staff.\n%s",
                           get_text(lab, "lab"), reason);
}

char *lab_as_text(const json_t *report, json_t *lab)
{
    g_autoptr(json_t) alone =
        json_pack("{si ss s[O]}", "schema", 1, "seed", get_text(report, "seed"), "labs", lab);
    g_autoptr(GString) text = g_string_new(NULL);

    format_find("text", NULL)->write(text, alone, &(FormatStyle){.colour = false});
    return text_printable(text->str, (gssize)text->len);
}

char *part_label(const json_t *report, const json_t *lab, const char *part)
{
    return json_array_size(json_object_get(report, "labs")) > 1
               ? g_strjoin(" ", get_text(lab, "lab"), part, NULL)
               : g_strdup(part);
}

void append_json(GString *out, const json_t *value, size_t flags)
{
    g_autofree char *text = json_dumps(value, flags | JSON_REAL_PRECISION(6));

    g_string_append_printf(out, "%s\n", text);
}
