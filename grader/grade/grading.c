#include "grade/grading.h"

enum { MAX_ADVICE = 6, MAX_SHOWN_OPERATIONS = 400 };

void grading_progress(const Grading *grading, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *doing = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (grading->options->progress)
        grading->options->progress(grading->setting.lab->id, doing);
}

void grading_note(Grading *grading, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(grading->notes, json_text(note));
}

void grading_incomplete(Grading *grading, const char *reason)
{
    if (!grading_is_complete(grading))
        return;
    set_text(grading->report, "status", "incomplete");
    set_text(grading->report, "reason", reason);
}

bool grading_is_complete(const Grading *grading)
{
    return !text_is(grading->report, "status", "incomplete");
}

bool grading_is_clean(const Grading *grading)
{
    return grading->passed_weight == grading->case_weight && grading_is_complete(grading) &&
           !findings_first_error(grading->findings);
}

/* A copy of a finding or a piece of advice, in the user's terms. A lab is one file, so whatever
 * has no place is put on that. */
static json_t *shown_copy(const Grading *grading, const json_t *item)
{
    static const char *const texts[] = {"kind", "topic", "file", "message", "hint"};
    json_t *copy = json_deep_copy(item);

    json_object_del(copy, "type");
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *shown = build_shown_text(grading->sim.build, get_text(item, texts[i]), -1);
        if (*shown)
            set_text(copy, texts[i], shown);
    }
    if (!*get_text(copy, "file"))
        set_text(copy, "file", grading->shown_as);
    return copy;
}

void grading_add_findings(Grading *grading, const Trial *trial, const char *name)
{
    size_t i;
    const json_t *found;

    json_array_foreach (trial->record->findings, i, found) {
        g_autoptr(json_t) finding = shown_copy(grading, found);
        json_t *twin = findings_twin(grading->findings, finding);

        if (text_is(finding, "kind", "unsupported"))
            grading_incomplete(grading, get_text(finding, "message"));
        set_text(finding, "case", name);
        if (twin)
            set_number(twin, "count",
                       MIN(get_number(twin, "count") + get_number(finding, "count"), 1e15));
        else
            json_array_append(grading->findings, finding);
    }
}

/* Keeps the list worst first, with one piece for each topic and line. */
static void insert_advice(json_t *list, json_t *advice)
{
    size_t i, place = 0;
    const json_t *other;

    json_array_foreach (list, i, other) {
        if (text_is(other, "topic", get_text(advice, "topic")) &&
            get_number(other, "line") == get_number(advice, "line"))
            return;
        place += get_number(other, "weight") >= get_number(advice, "weight");
    }
    json_array_insert(list, place, advice);
    json_array_remove(list, MAX_ADVICE);
}

void grading_add_advice(Grading *grading, const Trial *trial, bool on_speed)
{
    const json_t *lists[] = {trial->advice, trial->record->advice};
    size_t i;
    const json_t *given;

    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        json_array_foreach (lists[list], i, given) {
            g_autoptr(json_t) advice = shown_copy(grading, given);
            if (on_speed || get_number(advice, "weight") == 0)
                insert_advice(grading->advice, advice);
        }
    }
}

void grading_show_operations(Grading *grading, const Trial *trial)
{
    json_t *operations = json_array();
    size_t i, j;
    const json_t *operation;
    json_t *line;

    json_array_foreach (trial->record->operations, i, operation) {
        if (i == MAX_SHOWN_OPERATIONS)
            break;

        json_t *copy = shown_copy(grading, operation);
        json_object_set(copy, "type", json_object_get(operation, "type"));
        json_array_foreach (json_object_get(copy, "lines"), j, line) {
            g_autofree char *file =
                build_shown_text(grading->sim.build, get_text(line, "file"), -1);
            set_text(line, "file", file);
        }
        json_array_append_new(operations, copy);
    }
    json_object_set_new(grading->details, "operations", operations);
}
