/* Copies and kernels over modelled time, a row for each device and stream. */
#include "report/html_sections.h"

#include <math.h>

enum { MOST_TRACKS = 24, MOST_OPERATIONS = 2000 };

typedef struct {
    double device, stream;
} Track;

typedef struct {
    double start_ms, end_ms;
} Span;

typedef struct {
    const char *name, *tone;
} Kind;

static const Kind kinds[] = {
    {"upload", "info"}, {"kernel", "good"}, {"download", "warn"}, {"other copy or set", "violet"}};

static const Kind *kind_of(const json_t *operation)
{
    if (text_is(operation, "direction", "h2d"))
        return &kinds[0];
    if (text_is(operation, "type", "launch"))
        return &kinds[1];
    return &kinds[text_is(operation, "direction", "d2h") ? 2 : 3];
}

static Track track_of(const json_t *operation)
{
    return (Track){get_number(operation, "device"), get_number(operation, "stream")};
}

static int compare_tracks(const void *a, const void *b)
{
    const Track *left = a, *right = b;
    double order =
        left->device != right->device ? left->device - right->device : left->stream - right->stream;

    return (order > 0) - (order < 0);
}

/* The distinct tracks, by device and then by stream. */
static GArray *tracks_of(const json_t *operations)
{
    GArray *tracks = g_array_new(FALSE, FALSE, sizeof(Track));
    const json_t *operation;
    size_t i;

    json_array_foreach (operations, i, operation) {
        Track track = track_of(operation);

        if (tracks->len < MOST_TRACKS &&
            !g_array_binary_search(tracks, &track, compare_tracks, NULL)) {
            g_array_append_val(tracks, track);
            g_array_sort(tracks, compare_tracks);
        }
    }
    return tracks;
}

static Span span_of(const json_t *operations)
{
    Span span = {INFINITY, -INFINITY};
    const json_t *operation;
    size_t i;

    json_array_foreach (operations, i, operation) {
        span.start_ms = MIN(span.start_ms, get_number(operation, "start_ms"));
        span.end_ms = MAX(span.end_ms, get_number(operation, "end_ms"));
    }
    return span;
}

static void draw_operation(GString *out, const json_t *operation, Span span)
{
    const Kind *kind = kind_of(operation);
    double start = get_number(operation, "start_ms"), ms = get_number(operation, "end_ms") - start;
    double scale = 100 / (span.end_ms - span.start_ms);
    g_autofree char *what = json_object_get(operation, "kernel")
                                ? g_strdup(get_text(operation, "kernel"))
                                : g_strdup_printf("of %.0f bytes", get_number(operation, "bytes"));

    html_add(out,
             "<i class=\"%s\" style=\"left:%.2f%%;width:%.2f%%\" "
             "title=\"%s %s, line %.0f: %.3g ms\"></i>",
             kind->tone, (start - span.start_ms) * scale, ms * scale, kind->name, what,
             get_number(operation, "line"), ms);
}

/* Returns how many operations it drew. */
static size_t draw_track(GString *out, const json_t *operations, const Track *track, Span span)
{
    const json_t *operation;
    size_t i, drawn = 0;

    html_add(out, "<div class=\"track\"><span>GPU&nbsp;%.0f stream&nbsp;%.0f</span><div>",
             track->device, track->stream);
    json_array_foreach (operations, i, operation) {
        Track own = track_of(operation);

        if (i < MOST_OPERATIONS && compare_tracks(&own, track) == 0) {
            draw_operation(out, operation, span);
            drawn++;
        }
    }
    html_add(out, "</div></div>\n");
    return drawn;
}

void html_timeline(GString *out, const json_t *lab)
{
    const json_t *operations = html_detail(lab, "operations");
    Span span = span_of(operations);
    double ms = span.end_ms - span.start_ms;
    size_t drawn = 0;

    if (ms <= 0)
        return;

    g_autoptr(GArray) tracks = tracks_of(operations);

    html_add(out, "<h2>Timeline</h2>\n<figure class=\"timeline\">\n");
    for (guint i = 0; i < tracks->len; i++)
        drawn += draw_track(out, operations, &g_array_index(tracks, Track, i), span);
    html_add(out,
             "<div class=\"track\"><span></span><div class=\"axis\"><span>0</span>"
             "<span>%.3g</span><span>%.3g ms</span></div></div>\n<figcaption>",
             ms / 2, ms);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        html_add(out, "<span class=\"tag %s\">■ %s</span> ", kinds[i].tone, kinds[i].name);
    html_add(out, "Times are modelled. Bars above one another run at once.");
    if (drawn < json_array_size(operations))
        html_add(out, " Only %zu of %zu operations are drawn.", drawn, json_array_size(operations));
    html_add(out, "</figcaption>\n</figure>\n");
}
