#include "class/roll.h"

#include "util/error.h"

/* The first part of a path. `rest` is left at what follows it, which may be "". */
static char *first_part(const char *path, const char **rest)
{
    size_t length = strcspn(path, "/");

    *rest = path + length + (path[length] == '/');
    return g_strndup(path, length);
}

static bool is_lms_name(const char *name)
{
    g_auto(EntryName) parsed = entry_name_parse(name, false);

    return parsed.system != SYSTEM_NONE;
}

/* What a student's own folder holds, and a folder of students does not. */
static bool belongs_to_one_student(const Lab *lab, const char *name)
{
    return g_ascii_strcasecmp(name, lab->source) == 0 || g_str_equal(name, lab->id) ||
           g_str_equal(name, "labs");
}

/* Zipping a folder of submissions wraps them in that folder. Returns the bytes of path that such a
 * wrapper adds to the first `skip`, or 0. A folder on disk is taken at its word, unless what it
 * wraps is plainly a download. */
static size_t wrapper_length(const Lab *lab, const GPtrArray *uploads, size_t skip, bool in_archive)
{
    g_autofree char *wrapper = NULL;
    bool holds_download = false, holds_anything = false;

    for (guint i = 0; i < uploads->len; i++) {
        const Upload *upload = uploads->pdata[i];
        const char *rest;

        if (strlen(upload->path) <= skip)
            continue;
        g_autofree char *top = first_part(upload->path + skip, &rest);
        g_autofree char *inner = first_part(rest, &rest);
        if (wrapper ? !g_str_equal(wrapper, top) : is_lms_name(top))
            return 0;
        if (belongs_to_one_student(lab, inner))
            return 0;
        if (!wrapper)
            wrapper = g_steal_pointer(&top);
        holds_anything |= *inner != '\0';
        holds_download = holds_download || is_lms_name(inner);
    }
    return holds_download || (in_archive && holds_anything) ? strlen(wrapper) + 1 : 0;
}

static Student *find_or_add(Class *class, const EntryName *name)
{
    Student *fresh = student_new(name->student, name->id, name->system);

    for (guint i = class->students->len; i-- > 0;) {
        Student *known = class->students->pdata[i];

        if (g_str_equal(known->name, fresh->name) && g_str_equal(known->id, fresh->id) &&
            known->system == fresh->system) {
            student_free(fresh);
            return known;
        }
    }
    g_ptr_array_add(class->students, fresh);
    return fresh;
}

/* A loose file that is no source, archive or link, such as a gradebook, makes no student. */
static bool is_stray(const EntryName *name, const Upload *upload, const char *rest)
{
    g_autofree char *lower = g_ascii_strdown(name->file, -1);

    if (name->system != SYSTEM_NONE || *rest || upload->is_folder || upload->refusal)
        return false;
    if (g_str_has_suffix(lower, ".md"))
        return !g_str_has_suffix(lower, "answers.md");
    return !upload_is_wanted(lower) && !name_is_archive(lower);
}

/* The entry at the top that the last upload lay in: most uploads share theirs with the next. */
typedef struct {
    char *text;
    EntryName name;
    Student *student;
} Top;

static void top_clear(Top *top)
{
    g_free(top->text);
    entry_name_clear(&top->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Top, top_clear)

static void take_upload(Class *class, Top *top, const Upload *upload, const char *path)
{
    const char *rest;
    g_autofree char *text = first_part(path, &rest);

    if (g_strcmp0(text, top->text) != 0) {
        bool is_folder = (upload->is_folder || *rest) && !name_is_archive(text);

        top_clear(top);
        *top = (Top){g_strdup(text), entry_name_parse(text, is_folder), NULL};
    }
    if (is_stray(&top->name, upload, rest)) {
        class_remark(class, "%s is not a source, a folder or an archive, and was left out", text);
        return;
    }
    if (!top->student)
        top->student = find_or_add(class, &top->name);

    Student *student = top->student;
    if (student->system == SYSTEM_CANVAS && student->late != LATE_YES) {
        student->late = top->name.late ? LATE_YES : LATE_NO;
        student->late_evidence = "Canvas";
    }
    g_autofree char *own = g_build_filename(top->name.file, rest, NULL);
    if (!upload->is_folder || upload->refusal)
        student_add_file(student, *own ? own : text, upload, top->name.order);
}

/* A checkout, or a lab file and little else: a shell's * gives these in place of their folder. */
static bool is_one_students_work(const Lab *lab, const GPtrArray *uploads)
{
    g_autofree char *in_checkout = g_build_filename("labs", lab->id, lab->source, NULL);
    bool has_lab_file = false, has_others = false;

    for (guint i = 0; i < uploads->len; i++) {
        const char *path = ((const Upload *)uploads->pdata[i])->path;

        if (g_str_equal(path, in_checkout))
            return true;
        if (g_ascii_strcasecmp(path, lab->source) == 0)
            has_lab_file = true;
        else
            has_others |= upload_is_wanted(path) && !g_str_has_suffix(path, ".md");
    }
    return has_lab_file && !has_others;
}

bool roll_read(Class *class, const char *submissions, GError **error)
{
    GPtrArray *uploads = uploads_read(submissions, error);
    bool in_archive = !g_file_test(submissions, G_FILE_TEST_IS_DIR);
    g_auto(Top) top = {0};
    size_t skip = 0;

    if (!uploads)
        return false;
    g_ptr_array_add(class->uploads, uploads);
    if (is_one_students_work(class->lab, uploads))
        return fail(error, "%s is one student's work: give the folder that holds everyone's",
                    submissions);
    for (size_t more; (more = wrapper_length(class->lab, uploads, skip, in_archive));)
        skip += more;
    for (guint i = 0; i < uploads->len; i++) {
        const Upload *upload = uploads->pdata[i];

        if (strlen(upload->path) > skip)
            take_upload(class, &top, upload, upload->path + skip);
    }
    return class->students->len > 0 || fail(error, "there are no submissions in %s", submissions);
}

static int compare_students(const void *a, const void *b)
{
    const Student *first = *(Student *const *)a, *second = *(Student *const *)b;
    int order = g_ascii_strcasecmp(first->name, second->name);

    order = order ? order : strcmp(first->name, second->name);
    return order ? order : strcmp(first->id, second->id);
}

void roll_close(Class *class)
{
    /* Without letter case, since the output may be copied to a Mac or to Windows. */
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    g_ptr_array_sort(class->students, compare_students);
    for (guint i = 0; i < class->students->len; i++) {
        Student *student = class->students->pdata[i];
        g_autofree char *both =
            g_strjoin(*student->id ? "_" : "", student->name, student->id, NULL);
        g_autofree char *plain = name_for_file(both);

        student->stem = g_strdup(plain);
        for (int n = 2; !g_hash_table_add(taken, g_utf8_casefold(student->stem, -1)); n++) {
            g_free(student->stem);
            student->stem = g_strdup_printf("%s+%d", plain, n);
        }
    }
}
