/* The graded file, with findings, advice and counters beside their lines. */
#include "report/html_sections.h"
#include "util/text.h"

#include <string.h>

/* What the report says about one line. */
typedef struct {
    char *text;
    GPtrArray *remarks; /* borrowed from the report; errors come before advice */
    json_t *counters;   /* summed over every launch */
} Line;

bool html_is_in_source(const json_t *lab, const json_t *remark)
{
    /* The file may have been compiled under another path than the one that the user gave. */
    g_autofree char *graded = g_path_get_basename(get_text(lab, "file"));
    g_autofree char *named = g_path_get_basename(get_text(remark, "file"));

    return get_number(remark, "line") >= 1 && g_str_equal(graded, named);
}

static Line *line_of(GArray *lines, const json_t *lab, const json_t *remark)
{
    double number = get_number(remark, "line");

    if (!html_is_in_source(lab, remark) || number > lines->len)
        return NULL;
    return &g_array_index(lines, Line, (guint)number - 1);
}

static void attach_remarks(GArray *lines, const json_t *lab, const json_t *remarks)
{
    size_t i;
    json_t *remark;

    json_array_foreach (remarks, i, remark) {
        Line *line = line_of(lines, lab, remark);

        if (!line)
            continue;
        if (!line->remarks)
            line->remarks = g_ptr_array_new();
        g_ptr_array_add(line->remarks, remark);
    }
}

static void attach_counters(GArray *lines, const json_t *lab, const json_t *launch)
{
    size_t i;
    json_t *counters, *value;
    const char *name;

    json_array_foreach (json_object_get(launch, "lines"), i, counters) {
        Line *line = line_of(lines, lab, counters);

        if (!line)
            continue;
        if (!line->counters)
            line->counters = json_object();
        json_object_foreach (counters, name, value)
            set_number(line->counters, name,
                       get_number(line->counters, name) + json_number_value(value));
    }
}

/* 950, 1.08 M */
static char *count_text(double count)
{
    static const char *const units[] = {"", " k", " M", " G", " T"};
    size_t unit = 0;

    for (; count >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
        count /= 1000;
    return g_strdup_printf("%.3g%s", count, units[unit]);
}

static void write_count(GString *out, double count, const char *what)
{
    g_autofree char *text = count_text(count);

    if (count > 0)
        html_add(out, "<span class=\"tag plain\">%s %s</span> ", text, what);
}

/* A cost is flagged from this multiple of the least that the same accesses could cost. */
static const double WASTEFUL = 1.5;

static void write_global_counters(GString *out, const json_t *counters)
{
    double requests = get_number(counters, "global_load_requests") +
                      get_number(counters, "global_store_requests");
    double sectors =
        get_number(counters, "global_load_sectors") + get_number(counters, "global_store_sectors");
    double ideal = get_number(counters, "global_sectors_ideal");

    if (requests <= 0)
        return;
    write_count(out, requests, requests == 1 ? "request" : "requests");
    if (ideal > 0 && sectors >= WASTEFUL * ideal)
        html_add(out, "<span class=\"tag warn\">%.3g sectors each; %.3g would do</span> ",
                 sectors / requests, ideal / requests);
    else
        html_add(out, "<span class=\"tag good\">%.3g sector%s each</span> ", sectors / requests,
                 sectors == requests ? "" : "s");
}

static void write_counters(GString *out, const json_t *counters)
{
    double wavefronts = get_number(counters, "shared_wavefronts");
    double ideal = get_number(counters, "shared_wavefronts_ideal");
    double divergent = get_number(counters, "divergent_branches");

    html_add(out, "<span class=\"counters\">");
    write_global_counters(out, counters);
    write_count(out, wavefronts, "shared");
    if (ideal > 0 && wavefronts >= WASTEFUL * ideal)
        html_add(out, "<span class=\"tag warn\">%.3g-way bank conflict</span> ",
                 wavefronts / ideal);
    write_count(out,
                get_number(counters, "global_atomics") + get_number(counters, "shared_atomics"),
                "atomics");
    write_count(out, get_number(counters, "shuffles"), "shuffles");
    write_count(out, get_number(counters, "barriers"), "barrier waits");
    write_count(out, divergent, "divergent");
    html_add(out, "</span>");
}

static void write_line(GString *out, const json_t *lab, const Line *line, guint number)
{
    const char *id = get_text(lab, "lab");

    html_add(out, "<div class=\"line %s\" id=\"%s-%u\"><a href=\"#%s-%u\">%u</a><code>%s</code>",
             line->remarks ? html_remark_tone(line->remarks->pdata[0]) : "", id, number, id, number,
             number, line->text);
    if (line->counters)
        write_counters(out, line->counters);
    html_add(out, "</div>\n");
    for (guint i = 0; line->remarks && i < line->remarks->len; i++)
        html_remark(out, NULL, line->remarks->pdata[i]);
}

static void line_clear(void *element)
{
    Line *line = element;

    g_free(line->text);
    g_clear_pointer(&line->remarks, g_ptr_array_unref);
    json_decref(line->counters);
}

static GArray *split_lines(const char *source)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));

    g_array_set_clear_func(lines, line_clear);
    while (*source) {
        size_t length = strcspn(source, "\n");
        bool crlf = length > 0 && source[length - 1] == '\r';
        Line line = {.text = text_printable(source, (gssize)(length - crlf))};

        g_array_append_val(lines, line);
        source += length + (source[length] == '\n');
    }
    return lines;
}

void html_source(GString *out, const json_t *lab)
{
    g_autoptr(GArray) lines = split_lines(get_text(json_object_get(lab, "details"), "source"));
    const json_t *operations = html_detail(lab, "operations"), *operation;
    size_t i;

    if (lines->len == 0)
        return;
    attach_remarks(lines, lab, json_object_get(json_object_get(lab, "build"), "errors"));
    attach_remarks(lines, lab, json_object_get(lab, "findings"));
    attach_remarks(lines, lab, json_object_get(lab, "advice"));
    json_array_foreach (operations, i, operation)
        attach_counters(lines, lab, operation);

    html_add(out, "<h2>Your source</h2>\n<div class=\"source\">\n");
    for (guint number = 1; number <= lines->len; number++)
        write_line(out, lab, &g_array_index(lines, Line, number - 1), number);
    html_add(out, "</div>\n");
    if (json_array_size(operations) > 0)
        html_add(out, "<p class=\"faint\">The counts are the simulated GPU's. A <em>request</em> "
                      "is one warp's access to global memory, which moves in 32-byte "
                      "<em>sectors</em>; <em>shared</em> counts passes through shared memory's "
                      "banks; a branch is <em>divergent</em> when a warp goes both ways.</p>\n");
}
