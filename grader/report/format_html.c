/* The report as one self-contained page, with pictures. */
#include "course/course.h"
#include "report/format.h"
#include "report/html_sections.h"

static const char *lab_tone(const json_t *lab)
{
    if (text_is(lab, "status", "incomplete"))
        return "plain";
    return html_tone(get_number(lab, "score"), get_number(lab, "max_score"));
}

static void write_overview(GString *out, const json_t *labs)
{
    size_t i;
    const json_t *lab;

    html_add(out, "<nav>\n<h1>All labs</h1>\n<div class=\"cards\">\n");
    json_array_foreach (labs, i, lab) {
        double score = get_number(lab, "score"), max_score = get_number(lab, "max_score");

        html_add(out, "<div><b>%g%s</b><a href=\"#%s\">%s</a>", score,
                 text_is(lab, "status", "incomplete") ? ", not final" : "", get_text(lab, "lab"),
                 get_text(lab, "lab"));
        html_bar(out, max_score > 0 ? score / max_score : 0, lab_tone(lab));
        html_add(out, "<span class=\"faint\">%s</span></div>\n", get_text(lab, "title"));
    }
    html_add(out, "</div>\n</nav>\n");
}

static void write_heading(GString *out, const json_t *lab)
{
    html_add(out,
             "<header>\n<div><h1>%s: %s</h1><code class=\"faint\">%s</code></div>\n"
             "<div class=\"score %s\">%g <small>of %g</small></div>\n</header>\n",
             get_text(lab, "lab"), get_text(lab, "title"), get_text(lab, "file"), lab_tone(lab),
             get_number(lab, "score"), get_number(lab, "max_score"));
    if (text_is(lab, "status", "incomplete"))
        html_add(out,
                 "<div class=\"box warn\"><p><b>This score is not final.</b> The grader could not "
                 "finish, through no fault of yours: %s</p></div>\n",
                 get_text(lab, "reason"));
    else if (text_is(lab, "status", "build-failed"))
        html_add(out, "<div class=\"box bad\"><p><b>The file did not build.</b> %s</p></div>\n",
                 get_text(lab, "reason"));
}

static void write_parts(GString *out, const json_t *parts)
{
    html_add(out, "<div class=\"cards\">\n");
    for (int i = 0; i < PART_COUNT; i++) {
        const json_t *part = json_object_get(parts, part_names[i]);
        double score = get_number(part, "score"), max_score = get_number(part, "max_score");

        if (max_score <= 0)
            continue;
        html_add(out, "<div>%s<b>%g / %g</b>", part_names[i], score, max_score);
        html_bar(out, score / max_score, html_tone(score, max_score));
        html_add(out, "<span class=\"faint\">%s</span></div>\n", get_text(part, "note"));
    }
    html_add(out, "</div>\n");
}

static void write_footer(GString *out, const json_t *report, const json_t *lab)
{
    size_t i;
    const json_t *note;

    html_add(out, "<footer>\n");
    json_array_foreach (json_object_get(lab, "notes"), i, note)
        html_add(out, "<p>%s</p>\n", json_string_value(note));
    if (*get_text(lab, "reproduce"))
        html_add(out, "<p>To repeat this grading: <code>%s</code></p>\n",
                 get_text(lab, "reproduce"));
    html_add(out, "<p>Graded by cudalab with seed %s. Isolation: %s.</p>\n</footer>\n",
             get_text(report, "seed"), get_text(lab, "isolation"));
}

static void write_lab(GString *out, const json_t *report, const json_t *lab)
{
    html_add(out, "<article id=\"%s\">\n", get_text(lab, "lab"));
    write_heading(out, lab);
    write_parts(out, json_object_get(lab, "parts"));
    html_results(out, lab);
    html_speed(out, lab);
    html_warp(out, lab);
    html_timeline(out, lab);
    html_source(out, lab);
    write_footer(out, report, lab);
    html_add(out, "</article>\n");
}

static void write_html(GString *out, const json_t *report, const FormatStyle *style G_GNUC_UNUSED)
{
    const json_t *labs = json_object_get(report, "labs"), *lab = json_array_get(labs, 0);
    bool several = json_array_size(labs) != 1;
    g_autofree char *title =
        g_strdup_printf("%s: report", several ? "All labs" : get_text(lab, "lab"));
    size_t i;

    html_begin_page(out, title);
    if (several)
        write_overview(out, labs);
    json_array_foreach (labs, i, lab)
        write_lab(out, report, lab);
    html_end_page(out);
}

const Format format_html = {"html", write_html};
