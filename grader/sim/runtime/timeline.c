/* Work takes the first gap that fits, so a stream that is stalled holds up no other. */
#include "sim/runtime/timeline.h"

typedef struct {
    double start, end;
} Interval;

enum { PRUNE_FROM = 1024 };

/* The first interval that ends after the time. */
static guint first_after(const GArray *busy, double ms)
{
    guint low = 0, high = busy->len;

    while (low < high) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(busy, Interval, middle).end <= ms)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double first_gap(const GArray *busy, double start, double length)
{
    for (guint i = first_after(busy, start); i < busy->len; i++) {
        Interval next = g_array_index(busy, Interval, i);

        if (start + length <= next.start)
            break;
        start = next.end;
    }
    return start;
}

static void book(GArray *busy, Interval interval, double now_ms)
{
    guint past = first_after(busy, now_ms);

    if (past > PRUNE_FROM && past > busy->len / 2)
        g_array_remove_range(busy, 0, past);

    guint at = first_after(busy, interval.start);

    if (at > 0 && g_array_index(busy, Interval, at - 1).end == interval.start)
        g_array_index(busy, Interval, at - 1).end = interval.end;
    else
        g_array_insert_val(busy, at, interval);
}

double timeline_book(Timeline *timeline, Cost cost, double ready_ms, double now_ms)
{
    double start = ready_ms, tried;

    do {
        tried = start;
        for (int engine = 0; engine < ENGINES; engine++)
            if (cost.busy_ms[engine] > 0 && timeline->busy[engine])
                start = first_gap(timeline->busy[engine], start, cost.busy_ms[engine]);
    } while (start > tried);

    for (int engine = 0; engine < ENGINES; engine++) {
        if (cost.busy_ms[engine] <= 0)
            continue;
        if (!timeline->busy[engine])
            timeline->busy[engine] = g_array_new(FALSE, FALSE, sizeof(Interval));
        book(timeline->busy[engine], (Interval){start, start + cost.busy_ms[engine]}, now_ms);
    }
    return start;
}

void timeline_clear(Timeline *timeline)
{
    for (int engine = 0; engine < ENGINES; engine++)
        g_clear_pointer(&timeline->busy[engine], g_array_unref);
}
