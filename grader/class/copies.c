#include "class/copies.h"

#include "util/files.h"

/* Code is compared in runs of this many tokens. An honest answer to a short lab shares many runs
 * with the reference, so `mostly` asks for nearly all of them, and for enough to tell by. */
enum { RUN_TOKENS = 10, MOSTLY_PERCENT = 90, MIN_RUNS = 60 };

static bool is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

/* Words and punctuation marks, without the comments. */
static GPtrArray *tokens_of(GBytes *source)
{
    GPtrArray *tokens = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *text = g_strndup(source ? g_bytes_get_data(source, NULL) : NULL,
                                      source ? g_bytes_get_size(source) : 0);

    for (const char *p = text, *end; p && *p; p = end) {
        end = p + 1;
        if (p[0] == '/' && p[1] == '/') {
            end = strchrnul(p, '\n');
        } else if (p[0] == '/' && p[1] == '*') {
            end = strstr(p + 2, "*/");
            end = end ? end + 2 : strchr(p, '\0');
        } else if (g_ascii_isgraph(*p)) {
            while (is_word(*p) && is_word(*end))
                end++;
            g_ptr_array_add(tokens, g_strndup(p, (size_t)(end - p)));
        }
    }
    return tokens;
}

/* With `renaming`, a word may differ, provided that it does so in the same way throughout. */
static bool same_tokens(const GPtrArray *ours, const GPtrArray *theirs, bool renaming)
{
    g_autoptr(GHashTable) renamed = g_hash_table_new(g_str_hash, g_str_equal);

    if (ours->len != theirs->len)
        return false;
    for (guint i = 0; i < ours->len; i++) {
        char *our = ours->pdata[i], *their = theirs->pdata[i];
        const char *expected = our;

        if (renaming && is_word(*our) && !g_ascii_isdigit(*our) && is_word(*their)) {
            if (!g_hash_table_contains(renamed, our))
                g_hash_table_insert(renamed, our, their);
            expected = g_hash_table_lookup(renamed, our);
        }
        if (!g_str_equal(their, expected))
            return false;
    }
    return true;
}

/* The set of its runs' hashes. */
static GHashTable *runs_of(const GPtrArray *tokens)
{
    GHashTable *runs = g_hash_table_new(NULL, NULL);

    for (guint first = 0; first + RUN_TOKENS <= tokens->len; first++) {
        guint hash = 0;

        for (guint i = first; i < first + RUN_TOKENS; i++)
            hash = hash * 1000003 + g_str_hash(tokens->pdata[i]);
        g_hash_table_add(runs, GUINT_TO_POINTER(hash));
    }
    return runs;
}

static bool holds_most(const GPtrArray *source, const GPtrArray *reference,
                       const GPtrArray *starter)
{
    g_autoptr(GHashTable) theirs = runs_of(source);
    g_autoptr(GHashTable) ours = runs_of(reference);
    g_autoptr(GHashTable) given = runs_of(starter);
    GHashTableIter each;
    int added = 0, found = 0;

    g_hash_table_iter_init(&each, ours);
    for (void *run; g_hash_table_iter_next(&each, &run, NULL);)
        if (!g_hash_table_contains(given, run)) {
            added++;
            found += g_hash_table_contains(theirs, run);
        }
    return added >= MIN_RUNS && found * 100 >= added * MOSTLY_PERCENT;
}

Copy copy_of(GBytes *source, GBytes *reference, GBytes *starter)
{
    g_autoptr(GPtrArray) theirs = tokens_of(source);
    g_autoptr(GPtrArray) ours = tokens_of(reference);
    g_autoptr(GPtrArray) given = tokens_of(starter);

    if (same_tokens(ours, theirs, false))
        return COPY_EXACT;
    if (same_tokens(ours, theirs, true))
        return COPY_RENAMED;
    return holds_most(theirs, ours, given) ? COPY_MOSTLY : COPY_NOT;
}

static void compare_with_solution(Class *class, const char *path, GBytes *starter)
{
    static const char *const verdicts[] = {
        [COPY_MOSTLY] = "holds nearly all the code of the reference, %s",
        [COPY_RENAMED] = "a copy of the reference, %s, with other names",
        [COPY_EXACT] = "a copy of the reference, %s"};
    g_autoptr(GBytes) reference = class_read_bytes(path);

    for (guint i = 0; reference && i < class->students->len; i++) {
        Student *student = class->students->pdata[i];
        Copy copy =
            student->source ? copy_of(student->source->upload->data, reference, starter) : COPY_NOT;

        if (copy != COPY_NOT)
            student_query(student, verdicts[copy], course_relative(class->course, path));
    }
}

static void note_identical_files(Class *class, GBytes *starter)
{
    g_autoptr(GHashTable) owners = g_hash_table_new(g_bytes_hash, g_bytes_equal);

    for (guint i = 0; i < class->students->len; i++) {
        Student *student = class->students->pdata[i];
        GBytes *data = student->source ? student->source->upload->data : NULL;
        const Student *first = data ? g_hash_table_lookup(owners, data) : NULL;

        if (data && starter && g_bytes_equal(data, starter))
            student_note(student, "the untouched starter");
        else if (first)
            student_note(student, "the same file as %s's", first->name);
        else if (data)
            g_hash_table_insert(owners, data, student);
    }
}

void copies_find(Class *class, GBytes *starter)
{
    g_autofree char *solution = lab_solution_path(class->course, class->lab);
    g_autofree char *folder = g_path_get_dirname(solution);
    g_autoptr(GPtrArray) solutions = folder_list(folder, "*.cu");

    for (guint i = 0; i < solutions->len; i++)
        compare_with_solution(class, solutions->pdata[i], starter);
    note_identical_files(class, starter);
}
