#include "grade/kept.h"

#include "judge/session.h"

static const char TOPIC[] = "kept-memory";

/* Whether an earlier case has put a finding or advice of this sort on the leak's line. */
static bool is_listed(const json_t *list, const char *key, const char *sort, const json_t *leak)
{
    size_t i;
    const json_t *item;

    json_array_foreach (list, i, item)
        if (text_is(item, key, sort) && get_number(item, "line") == get_number(leak, "line"))
            return true;
    return false;
}

/* `twice` is the case with its call repeated, which is run when it is first needed. */
static bool is_kept(const Grading *grading, Trial *trial, const json_t *leak, Trial **twice)
{
    if (is_listed(grading->findings, "kind", "leak", leak))
        return false;
    if (is_listed(grading->advice, "topic", TOPIC, leak))
        return true;
    if (!*twice) {
        *twice = trial_probe(trial);
        (*twice)->twice = true;
        trial_run(*twice);
    }
    return (*twice)->returned && get_number(findings_twin((*twice)->record->findings, leak),
                                            "count") == get_number(leak, "count");
}

void kept_memory_forgive(const Grading *grading, Trial *trial)
{
    json_t *findings = trial->record->findings;
    Trial *twice = NULL;

    for (size_t i = json_array_size(findings); i-- > 0;) {
        const json_t *leak = json_array_get(findings, i);

        if (!text_is(leak, "kind", "leak") || !is_kept(grading, trial, leak, &twice))
            continue;
        json_array_append_new(
            trial->advice,
            json_pack(
                "{ss si ss}", "topic", TOPIC, "line", get_count(leak, "line"), "message",
                "this memory is kept for later calls and never freed; it does not grow, so it "
                "is not counted as a leak"));
        json_array_remove(findings, i);
    }
}
