/* Finds each student's row in a gradebook, and writes their score there. */
#include "class/gradebook.h"

#include "util/files.h"

#include <math.h>

static bool has_alias(const Enrolment *enrolment, const char *folded)
{
    return g_ptr_array_find_with_equal_func(enrolment->aliases, folded, g_str_equal, NULL);
}

/* Moodle numbers groups and participants separately, so a number alone may be someone else's. The
 * name must agree too, unless marking is blind or the name lost its accents to a spreadsheet. */
static bool moodle_names_agree(const Enrolment *enrolment, const Student *student,
                               const char *folded)
{
    g_autofree char *enrolled = name_fold(enrolment->name);

    return !*enrolled || strstr(folded, enrolled) || has_alias(enrolment, folded) ||
           strstr(enrolled, student->id) || !g_utf8_validate(enrolment->name, -1, NULL);
}

static bool both_have_ids(const Gradebook *book, const Enrolment *enrolment, const Student *student)
{
    return student->system == book->system && *student->id && *enrolment->id;
}

static bool is_row_of(const Gradebook *book, const Enrolment *enrolment, const Student *student,
                      const char *folded)
{
    if (!both_have_ids(book, enrolment, student))
        return has_alias(enrolment, folded);
    return g_str_equal(student->id, enrolment->id) &&
           (!book->may_have_groups || moodle_names_agree(enrolment, student, folded));
}

/* A Moodle group has a row for each member. Anyone else must fit exactly one. */
static GPtrArray *rows_of(const Gradebook *book, Student *student)
{
    g_autofree char *folded = name_fold(student->name);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_autoptr(GPtrArray) members = g_ptr_array_new();

    for (guint i = 0; i < book->enrolments->len; i++) {
        Enrolment *enrolment = book->enrolments->pdata[i];

        if (*folded && g_str_equal(enrolment->group, folded))
            g_ptr_array_add(members, enrolment);
        else if (is_row_of(book, enrolment, student, folded))
            g_ptr_array_add(own, enrolment);
    }
    if (members->len > 0)
        return g_steal_pointer(&members);
    if (own->len != 1) {
        student_review(student, "%s the gradebook, so their score is not in it",
                       own->len ? "they fit several rows of" : "they are not in");
        g_ptr_array_set_size(own, 0);
    }
    return g_steal_pointer(&own);
}

static void enrol(Enrolment *enrolment, Student *student)
{
    enrolment->student = student;
    for (guint i = 0; i < enrolment->aliases->len; i++)
        g_ptr_array_add(student->aliases, g_strdup(enrolment->aliases->pdata[i]));
    if (enrolment->is_draft && student->system == SYSTEM_MOODLE)
        student_review(student, "Moodle has their work as a draft that was never submitted");
    if (enrolment->late != LATE_UNKNOWN && student->late != LATE_YES) {
        student->late = enrolment->late;
        student->late_evidence = "Moodle";
    }
}

/* Canvas names a group's files for the group, and gives the id of just one member. */
static bool is_canvas_group(const Enrolment *enrolment, const Student *student)
{
    g_autofree char *folded = name_fold(student->name);

    return student->system == SYSTEM_CANVAS && *folded && !has_alias(enrolment, folded) &&
           g_utf8_validate(enrolment->name, -1, NULL);
}

/* Returns whether their work may also be, or really be, that of someone who seems to have none. */
static bool place(const Gradebook *book, Student *student, GHashTable *disputed)
{
    g_autoptr(GPtrArray) rows = rows_of(book, student);

    for (guint k = 0; k < rows->len; k++) {
        Enrolment *enrolment = rows->pdata[k];

        if (enrolment->student) {
            g_hash_table_add(disputed, enrolment);
            student_review(student,
                           "%s fits the same row of the gradebook, which is left as it was",
                           enrolment->student->name);
            continue;
        }
        enrol(enrolment, student);
        if (is_canvas_group(enrolment, student)) {
            student_review(student,
                           "the gradebook calls them %s: if this is a group, only that "
                           "member's row is filled in",
                           enrolment->name);
            return true;
        }
    }
    return rows->len == 0 &&
           (book->may_have_groups || !both_have_ids(book, book->enrolments->pdata[0], student));
}

void gradebook_match(Gradebook *book, Class *class)
{
    g_autoptr(GHashTable) disputed = g_hash_table_new(NULL, NULL);
    bool loose_work = false;

    for (guint i = 0; i < class->students->len; i++)
        loose_work |= place(book, class->students->pdata[i], disputed);
    for (guint i = 0; i < book->enrolments->len; i++) {
        Enrolment *enrolment = book->enrolments->pdata[i];

        if (g_hash_table_contains(disputed, enrolment)) {
            enrolment->student = NULL;
        } else if (!enrolment->student) {
            Student *absent = student_new(enrolment->name, enrolment->id, book->system);

            absent->maybe_unmatched = loose_work;
            g_ptr_array_add(class->students, absent);
            enrol(enrolment, absent);
        }
    }
}

static void set_cell(Row *row, int column, char *text)
{
    g_free(row->pdata[column]);
    row->pdata[column] = text;
}

static void fill_cell(const Gradebook *book, Row *row, Student *student, double max_score)
{
    const char *old = row_cell(row, book->column);
    double points =
        book->possible > 0 ? student->score * book->possible / max_score : student->score;
    double old_points;

    if (student->override.excused && book->system == SYSTEM_CANVAS) {
        set_cell(row, book->column, g_strdup("EX"));
    } else if (student->has_score && g_ascii_strcasecmp(old, "EX") == 0) {
        student_review(student, "they are excused in the gradebook, which is left so");
    } else if (student->has_score) {
        if (cell_number(old, &old_points) && fabs(old_points - points) > 0.006)
            student_review(student, "their score replaces %s in the gradebook", old);
        set_cell(row, book->column, points_text(points));
    }
}

/* These are the cells that students write. Both systems match rows by id, and ignore them. */
static void disarm_names(const Gradebook *book, Row *row)
{
    static const char *const headings[] = {"Student", "Full name", "First name", "Last name",
                                           "Surname", "Group",     "Online text"};
    const Row *header = book->table->rows->pdata[0];

    for (size_t i = 0; i <= G_N_ELEMENTS(headings); i++) {
        /* In a translated worksheet, the name is the second column. */
        int column = i < G_N_ELEMENTS(headings) ? row_find(header, headings[i]) : 1;

        if (column >= 0)
            set_cell(row, column, cell_inert(row_cell(row, column)));
    }
}

bool gradebook_fill(Gradebook *book, Class *class, GError **error)
{
    const Table *table = book->table;
    g_autoptr(GString) out = g_string_new(table->has_bom ? "\xEF\xBB\xBF" : "");
    g_autofree char *path = class_path(class, "gradebook-filled.csv");

    /* Canvas takes commas or semicolons, with either kind of decimal; Moodle, only commas. */
    char separator = book->system == SYSTEM_CANVAS && table->separator == ';' ? ';' : ',';

    if (book->possible == 0)
        class_remark(class,
                     "the gradebook does not give the lab's points, so its scores are out of %g",
                     class_max_score(class));
    for (guint i = 0; i < book->enrolments->len; i++) {
        const Enrolment *enrolment = book->enrolments->pdata[i];
        Row *row = table->rows->pdata[enrolment->row];

        disarm_names(book, row);
        if (enrolment->student)
            fill_cell(book, row, enrolment->student, class_max_score(class));
    }
    for (guint i = 0; i < table->rows->len; i++) {
        const Row *row = table->rows->pdata[i];

        csv_add_row(out, (const char *const *)row->pdata, row->len, separator);
    }
    return file_write(path, out->str, (gssize)out->len, error);
}
