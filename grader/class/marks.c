#include "class/marks.h"

#include "class/lateness.h"

bool report_is_preview(const json_t *report)
{
    bool earns_points = json_object_get(json_object_get(report, "parts"), "speed");

    return earns_points && get_flag(json_object_get(report, "speed"), "preview");
}

static bool report_is_final(const json_t *report)
{
    return !text_is(report, "status", "incomplete") && !report_is_preview(report);
}

static void take_report(Student *student)
{
    const json_t *report = student->report;

    student->status = get_text(report, "status");
    student->has_score = report_is_final(report);
    student->score = get_number(report, "score");
    if (text_is(report, "status", "incomplete")) {
        student_query(student, "the grader could not finish: %s", get_text(report, "reason"));
    } else if (report_is_preview(report)) {
        student->status = "preview";
        student_query(student, "would score %g, but on a %s speed, which course.ini does not count",
                      student->score, get_text(json_object_get(report, "speed"), "source"));
    }
}

static void apply_late_penalty(Student *student, double percent)
{
    if (percent == 0 || student->late != LATE_YES || !student->has_score)
        return;
    if (g_str_equal(student->late_evidence, EVIDENCE_FILE_DATE)) {
        student_review(student, "late only by the date of their file, so no penalty was taken");
        return;
    }
    student_note(student, "%g%% off %g for lateness", percent, student->score);
    student->score *= 1 - percent / 100;
}

static void apply_override(Student *student)
{
    const Override *override = &student->override;

    if (student_is_marked_by_hand(student)) {
        student_note(student, "set in the overrides; it was %s", student->status);
        student->status = override->excused ? "excused" : "manual";
        student->has_score = override->has_score;
        student->score = override->score;
    }
    if (override->adjust != 0 && student->has_score) {
        student_note(student, "adjusted by %+g", override->adjust);
        student->score = MAX(0, student->score + override->adjust);
    } else if (override->adjust != 0) {
        student_review(student, "the overrides adjust a score that they do not have");
    }
    if (override->note && *override->note)
        student_note(student, "%s", override->note);
}

static void give_zero(Student *student)
{
    student->has_score = !student->maybe_unmatched;
    if (student->maybe_unmatched)
        student_query(student, "not given 0, since work that fits no row of the gradebook, or a "
                               "group's, may be theirs");
}

static void settle(const json_t *settings, Student *student)
{
    if (student->report)
        take_report(student);
    else if (text_is(settings, "missing", "zero") && student->files->len == 0)
        give_zero(student);
    if (!student_is_marked_by_hand(student))
        apply_late_penalty(student, get_number(settings, "late_penalty"));
    apply_override(student);
}

/* Speeds are relative to the reference, but two cards, or a card and the model, rank differently.
 */
static void check_one_kind_of_speed(Class *class)
{
    g_autoptr(GPtrArray) kinds = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < class->students->len; i++) {
        const Student *student = class->students->pdata[i];
        const json_t *speed = json_object_get(student->report, "speed");
        g_autofree char *kind =
            g_strdup_printf("%s on %s", get_text(speed, "source"), get_text(speed, "device"));

        if (speed && !g_ptr_array_find_with_equal_func(kinds, kind, g_str_equal, NULL))
            g_ptr_array_add(kinds, g_steal_pointer(&kind));
    }
    g_autofree char *list = join_all(kinds, "; ");
    if (kinds->len > 1)
        class_remark(class,
                     "speeds were not all judged alike (%s): use --regrade on one kind of "
                     "machine",
                     list);
}

void marks_settle(Class *class)
{
    for (guint i = 0; i < class->students->len; i++)
        settle(class->record, class->students->pdata[i]);
    check_one_kind_of_speed(class);
}
