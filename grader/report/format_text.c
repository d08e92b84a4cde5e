/* The report that a student reads: a line for each case, the first failure, and the score. */
#include "course/course.h"
#include "report/words.h"

enum { SHOWN_FINDINGS = 4 };

typedef struct {
    GString *out;
    const FormatStyle *style;
    const json_t *lab;
} Page;

static const json_t *member(const Page *page, const char *key)
{
    return json_object_get(page->lab, key);
}

/* The graded file's text, when the item points into it. */
static const char *source_for(const Page *page, const json_t *item)
{
    bool own = text_is(page->lab, "file", get_text(item, "file"));

    return own ? get_text(member(page, "details"), "source") : "";
}

static void put_row(const Page *page, const json_t *row, const char *text)
{
    bool unsafe = json_is_false(json_object_get(row, "safe"));

    if (text_is(row, "status", "failed"))
        put_inked(page->out, page->style, INK_RED, "  FAIL    ");
    else if (text_is(row, "status", "skipped"))
        put_inked(page->out, page->style, INK_FAINT, "  skipped ");
    else
        put_inked(page->out, page->style, unsafe ? INK_YELLOW : INK_GREEN,
                  unsafe ? "  UNSAFE  " : "  ok      ");
    put_lines(page->out, "", text);
}

static void put_rows(const Page *page)
{
    size_t i;
    const json_t *row;

    json_array_foreach (member(page, "cases"), i, row) {
        bool explain = text_is(row, "status", "skipped") && *get_text(row, "message");
        g_autofree char *text = g_strconcat(get_text(row, "input"),
                                            text_is(row, "backend", "gpu") ? ", on the GPU" : "",
                                            explain ? ": " : NULL, get_text(row, "message"), NULL);
        put_row(page, row, g_strdelimit(text, "\n", ' '));
    }
    json_array_foreach (member(page, "rules"), i, row) {
        g_autofree char *text = g_strconcat("method: ", get_text(row, "title"), NULL);
        put_row(page, row, text);
    }
}

static void put_printed(const Page *page, const json_t *row)
{
    if (!*get_text(row, "stdout"))
        return;
    g_string_append(page->out, "  Your program printed:\n");
    put_lines(page->out, "  | ", get_text(row, "stdout"));
}

static void put_rerun(const Page *page, const json_t *row)
{
    put_lines(page->out, "  Run this case alone: ", get_text(row, "rerun"));
}

static void put_failure(const Page *page, const json_t *row)
{
    const json_t *map = json_object_get(row, "map");
    size_t i;
    const json_t *line;

    g_string_append_c(page->out, '\n');
    put_inked(page->out, page->style, INK_BOLD, "The first failure is %s", get_text(row, "input"));
    g_string_append_c(page->out, '\n');
    put_lines(page->out, "  ", get_text(row, "message"));
    put_lines(page->out, "  ", get_text(row, "pattern"));
    json_array_foreach (map, i, line)
        put_lines(page->out, "    ", json_is_string(line) ? json_string_value(line) : "");
    if (map)
        g_string_append(page->out, "    (. right, x wrong, _ never written)\n");
    put_remark(page->out, "hint", *get_text(row, "hint") || json_array_size(member(page, "findings"))
                                      ? get_text(row, "hint")
                                      : json_string_value(json_array_get(member(page, "hints"), 0)) ?: "");
    put_printed(page, row);
    put_rerun(page, row);
}

/* With no failure, the first case that printed anything. */
static void put_first_printed(const Page *page)
{
    size_t i;
    const json_t *row;

    json_array_foreach (member(page, "cases"), i, row) {
        if (*get_text(row, "stdout")) {
            put_lines(page->out, "\nWith ", get_text(row, "input"));
            put_printed(page, row);
            return;
        }
    }
}

static void put_findings(const Page *page, const json_t *failure)
{
    const json_t *findings = member(page, "findings");
    size_t count = json_array_size(findings);

    for (size_t i = 0; i < MIN(count, SHOWN_FINDINGS); i++) {
        const json_t *finding = json_array_get(findings, i);
        const json_t *row = find_where(member(page, "cases"), "name", get_text(finding, "case"));

        g_string_append_c(page->out, '\n');
        put_finding(page->out, page->style, finding, source_for(page, finding));
        put_lines(page->out, "  First seen with ",
                  row ? get_text(row, "input") : "the benchmark's size");
        if (i == 0 && row != failure)
            put_rerun(page, row);
    }
    if (count > SHOWN_FINDINGS)
        g_string_append_printf(page->out, "\n%zu more findings are left out: mend these first.\n",
                               count - SHOWN_FINDINGS);
}

static void put_broken_rules(const Page *page)
{
    size_t i;
    const json_t *rule;

    json_array_foreach (member(page, "rules"), i, rule) {
        if (!text_is(rule, "status", "failed"))
            continue;
        g_string_append_c(page->out, '\n');
        put_inked(page->out, page->style, INK_BOLD, "The method asks that %s",
                  get_text(rule, "title"));
        g_string_append_c(page->out, '\n');
        put_remark(page->out, "seen", get_text(rule, "message"));
        put_remark(page->out, "hint", get_text(rule, "hint"));
    }
}

static void put_time(const Page *page, const json_t *speed)
{
    double ms = get_number(speed, "ms"), reference = get_number(speed, "reference_ms");
    g_autofree char *text = g_strdup_printf(
        "Speed, %s %s: %.4g ms, %.2f times the reference's %.4g ms%s",
        text_is(speed, "source", "measured") ? "measured on" : "modelled for",
        get_text(speed, "device"), ms, ms / reference, reference,
        get_flag(speed, "preview") ? " (a preview: not what this course counts)" : "");

    put_lines(page->out, "", text);
    put_remark(page->out, "note", get_text(speed, "note"));
}

static void put_speed(const Page *page)
{
    const json_t *speed = member(page, "speed");
    const json_t *part = json_object_get(member(page, "parts"), "speed");

    if (speed || json_array_size(member(page, "advice")))
        g_string_append_c(page->out, '\n');
    if (speed)
        put_time(page, speed);
    if (json_object_get(speed, "measured"))
        put_time(page, json_object_get(speed, "measured"));
    if (get_flag(speed, "refused"))
        g_string_append(page->out, "  " REFUSED_TIME "\n");
    else if (speed && get_number(part, "score") < get_number(part, "max_score"))
        g_string_append_printf(page->out,
                               "  Full marks need at most %.3g times the reference's time.\n",
                               get_number(speed, "full_ratio"));
    put_advice(page->out, member(page, "advice"));
}

static void put_total(GString *out, const FormatStyle *style, const json_t *lab)
{
    double score = get_number(lab, "score"), most = get_number(lab, "max_score");

    put_inked(out, style, score == most ? INK_GREEN : INK_BOLD, "%g/%g", score, most);
    if (!text_is(lab, "status", "graded"))
        put_inked(out, style, INK_YELLOW,
                  text_is(lab, "status", "incomplete") ? " so far: incomplete"
                                                       : ": it does not build");
    g_string_append_c(out, '\n');
}

static void put_score(const Page *page)
{
    g_string_append_c(page->out, '\n');
    if (text_is(page->lab, "status", "incomplete")) {
        g_string_append(page->out, "The grader could not finish. This is its fault, not yours: "
                                   "show this to your instructor.\n");
        put_remark(page->out, "reason", get_text(page->lab, "reason"));
    }
    if (member(page, "only_case")) {
        g_string_append(page->out, "Only this case was run, so there is no score.\n");
        return;
    }
    for (Part which = 0; which < PART_COUNT && !text_is(page->lab, "status", "build-failed");
         which++) {
        const json_t *part = json_object_get(member(page, "parts"), part_names[which]);
        const char *note = get_text(part, "note");

        if (part)
            g_string_append_printf(page->out, "  %-7s %3g/%g%s%s\n", part_names[which],
                                   get_number(part, "score"), get_number(part, "max_score"),
                                   *note ? "  " : "", note);
    }
    g_string_append_printf(page->out, "Score for %s: ", get_text(page->lab, "lab"));
    put_total(page->out, page->style, page->lab);
}

static void put_lab(const Page *page)
{
    const json_t *build = member(page, "build");
    const json_t *failure = find_where(member(page, "cases"), "status", "failed");
    size_t i;
    const json_t *note;

    put_inked(page->out, page->style, INK_BOLD, "%s %s: %s", get_text(page->lab, "lab"),
              get_text(page->lab, "title"), get_text(page->lab, "file"));
    g_string_append(page->out, get_flag(page->lab, "reused")
                                   ? " (unchanged since it was last graded)\n"
                                   : "\n");
    json_array_foreach (member(page, "notes"), i, note)
        put_remark(page->out, "note", json_is_string(note) ? json_string_value(note) : "");
    put_build(page->out, page->style, build,
              source_for(page, json_array_get(json_object_get(build, "errors"), 0)));
    put_rows(page);
    if (failure)
        put_failure(page, failure);
    else
        put_first_printed(page);
    put_findings(page, failure);
    put_broken_rules(page);
    put_speed(page);
    put_score(page);
    put_lines(page->out, "To grade this again: ", get_text(page->lab, "reproduce"));
}

static void write_text(GString *out, const json_t *report, const FormatStyle *style)
{
    const json_t *labs = json_object_get(report, "labs");
    bool several = json_array_size(labs) > 1;
    size_t i;
    const json_t *lab;

    json_array_foreach (labs, i, lab) {
        if (several && get_flag(lab, "untouched"))
            continue; /* The summary says all there is to say. */
        put_lab(&(Page){out, style, lab});
        if (several)
            g_string_append_c(out, '\n');
    }
    for (i = 0; several && (lab = json_array_get(labs, i)); i++) {
        g_string_append_printf(out, "%s  %-34s %s", get_text(lab, "lab"), get_text(lab, "title"),
                               get_flag(lab, "untouched") ? "not started: " : "");
        put_total(out, style, lab);
    }
}

const Format format_text = {"text", write_text};
