/* Lab 6: a dot product of vectors in host memory, which dot_zero_copy must read in place. */
#include "judge/dot.h"
#include "judge/in_place.h"
#include "judge/operations.h"
#include "judge/shares.h"

static Work work(const Trial *trial)
{
    Work on_device = dot_work(trial);

    return (Work){.flops = on_device.flops, .link_bytes = on_device.bytes};
}

/* Whatever carries the inputs over, the kernels then read as much from the device's own memory. */
static void rule_copied(Trial *trial)
{
    const Trace *trace = trial_trace(trial);
    double input = dot_work(trial).bytes, on_device = 0;

    for (size_t i = 0; i < trace->operation_count; i++) {
        const Operation *operation = &trace->operations[i];

        for (size_t t = 0; t < operation->touch_count; t++) {
            const Touch *touch = &operation->touches[t];

            if (!touch->on_host)
                on_device += (double)touch->read_bytes;
        }
    }
    if (on_device < NEARLY_ALL * input)
        trial_fail(trial,
                   "the kernels of dot_copy read %s from device memory, where a and b take %s; it "
                   "should copy both to the device first",
                   bytes_in_words(trial, on_device), bytes_in_words(trial, input));
}

static const Rule rules[] = {
    {"own-kernels", rule_own_products},
    {"copied", rule_copied},
    {"in-place", rule_in_place},
    {NULL, NULL},
};

const Judge lab_judge = {dot_prepare, dot_check, work, rules};
