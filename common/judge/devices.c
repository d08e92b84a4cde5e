#include "judge/devices.h"

#include "judge/dot.h"
#include "judge/operations.h"
#include "judge/shares.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRIES = 8 };

/* A second pass over the products may take turns, and a decoy as large as the real work may not. */
static const double ENOUGH_OVERLAP = 0.6;

typedef struct {
    int entries[MAX_ENTRIES], count;
} DeviceList;

static DeviceList device_list(const Trial *trial)
{
    const char *text = trial_text(trial, "devices", "");
    DeviceList list = {0};

    while (list.count < MAX_ENTRIES) {
        char *end = NULL;
        long device = strtol(text, &end, 10);

        if (end == text)
            break;
        list.entries[list.count++] = (int)device;
        text = end + strspn(end, ", ");
    }
    return list;
}

static int times_listed(const DeviceList *list, int device)
{
    int times = 0;

    for (int i = 0; i < list->count; i++)
        times += list->entries[i] == device;
    return times;
}

void devices_prepare(Trial *trial)
{
    int count = trial_device_count(trial);
    char every[] = "0, 1, 2, 3, 4, 5, 6, 7";

    dot_prepare(trial);
    if (trial_text(trial, "devices", NULL))
        return;
    if (count > 1 && count < MAX_ENTRIES)
        every[3 * count - 2] = '\0';
    trial_set(trial, "devices", count > 1 ? every : "0, 0");
}

Work devices_work(const Trial *trial)
{
    double bytes = 2.0 * (double)trial_size(trial, "n") * sizeof(float);

    /* Each card has a link of its own. */
    return (Work){.link_bytes = bytes / trial_device_count(trial)};
}

void rule_listed_devices(Trial *trial)
{
    const Trace *trace = trial_trace(trial);
    DeviceList list = device_list(trial);

    for (size_t i = 0; i < trace->operation_count; i++) {
        const Operation *operation = &trace->operations[i];
        bool is_launch = operation->kind == OP_LAUNCH;

        if ((is_launch || operation->kind == OP_UPLOAD) && !times_listed(&list, operation->device))
            trial_fail(trial,
                       "the %s at line %d went to device %d, which is not in the list {%s}; only "
                       "the listed devices should get work",
                       is_launch ? "launch" : "copy", operation->line, operation->device,
                       trial_text(trial, "devices", ""));
    }
}

void rule_fair_share(Trial *trial)
{
    DeviceList list = device_list(trial);
    double n = (double)trial_size(trial, "n"), tolerance = trial_number(trial, "tolerance", 0);
    double products[MAX_ENTRIES];

    /* A device that got nothing says more than the one that got its share as well. */
    for (int i = 0; i < list.count; i++) {
        products[i] = shares_of_dot(trial, list.entries[i]);
        if (products[i] == 0) {
            trial_fail(trial,
                       "device %d was listed and got no work: none of the %.0f products in the sum "
                       "came from it; each entry of {%s} should compute about %.0f",
                       list.entries[i], n, trial_text(trial, "devices", ""), n / list.count);
            return;
        }
    }
    for (int i = 0; i < list.count; i++) {
        double fair = n / list.count * times_listed(&list, list.entries[i]);

        if (!(fabs(products[i] - fair) <= tolerance * fair))
            trial_fail(trial,
                       "device %d computed %.0f of the %.0f products; its share of {%s} is about "
                       "%.0f",
                       list.entries[i], products[i], n, trial_text(trial, "devices", ""), fair);
    }
}

/* A kernel counts by what it reads, so that a token launch counts for next to nothing. */
static double bytes_read_on(const Operation *operation, int device)
{
    return operation->device == device ? (double)bytes_read(operation) : 0;
}

static void check_pair(Trial *trial, int first, int second)
{
    Activity one = activity_of(trial, bytes_read_on, first);
    Activity other = activity_of(trial, bytes_read_on, second);
    double overlap = activity_overlap(trial, one, other);

    if (one.total == 0 || other.total == 0)
        trial_fail(trial,
                   "device %d read nothing while device %d was listed beside it; they should work "
                   "at the same time",
                   one.total == 0 ? first : second, one.total == 0 ? second : first);
    else if (overlap < ENOUGH_OVERLAP)
        trial_fail(trial,
                   "devices %d and %d took turns: one's kernel had to end before the other's could "
                   "start, for %.0f%% of their work; they should work at the same time",
                   first, second, 100 * (1 - overlap));
}

void rule_same_time(Trial *trial)
{
    DeviceList list = device_list(trial);

    for (int i = 0; i < list.count; i++)
        for (int j = i + 1; j < list.count && !trial_failed(trial); j++)
            if (list.entries[i] != list.entries[j])
                check_pair(trial, list.entries[i], list.entries[j]);
}
