#include "ship/repository.h"

#include "util/error.h"

#include <glib/gstdio.h>

enum { CHECKSUM_LENGTH = 64 };

static const char *const lists[] = {".release/course", ".release/answers"};

/* As scripts/update.sh takes it: without carriage returns, which git may add on Windows. */
static char *checksum(const char *data, size_t size)
{
    g_autoptr(GString) plain = g_string_sized_new(size);

    for (size_t i = 0; i < size; i++)
        if (data[i] != '\r')
            g_string_append_c(plain, data[i]);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, plain->str, (gssize)plain->len);
}

/* The files of the release that is in the folder now: path to checksum. */
static GHashTable *read_lists(const char *folder)
{
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autofree char *path = g_build_filename(folder, lists[i], NULL), *text = NULL;
        g_auto(GStrv) lines =
            g_strsplit_set(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\r\n", -1);

        for (char **line = lines; *line; line++)
            if (strlen(*line) > CHECKSUM_LENGTH + 1)
                g_hash_table_insert(files, g_strdup(*line + CHECKSUM_LENGTH + 1),
                                    g_strndup(*line, CHECKSUM_LENGTH));
    }
    return files;
}

bool repository_check(const char *folder, GError **error)
{
    g_autoptr(GHashTable) files = read_lists(folder);
    GHashTableIter next;
    void *name, *expected;

    if (g_hash_table_size(files) == 0 && !folder_is_vacant(folder))
        return fail(error, "%s is neither empty nor an earlier release, so it was left alone",
                    folder);
    for (g_hash_table_iter_init(&next, files); g_hash_table_iter_next(&next, &name, &expected);) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *data = NULL;
        gsize size = 0;
        g_autofree char *sum =
            g_file_get_contents(path, &data, &size, NULL) ? checksum(data, size) : NULL;

        if (sum && !g_str_equal(sum, expected))
            return fail(error,
                        "%s has been changed since the last release, and would be lost: "
                        "move it away first",
                        path);
    }
    return true;
}

static void add_lists(Bundle *bundle, GPtrArray *answers)
{
    g_autoptr(GString) of_course = g_string_new(NULL), of_answers = g_string_new(NULL);

    for (guint i = 0; i < bundle->files->len; i++) {
        const BundleFile *file = bundle->files->pdata[i];
        bool is_answer = g_ptr_array_find_with_equal_func(answers, file->path, g_str_equal, NULL);
        gsize size = 0;
        const char *data = g_bytes_get_data(file->contents, &size);
        g_autofree char *sum = checksum(data, size);

        g_string_append_printf(is_answer ? of_answers : of_course, "%s %s\n", sum, file->path);
    }
    bundle_add_text(bundle, lists[0], of_course->str);
    bundle_add_text(bundle, lists[1], of_answers->str);
}

static void remove_dropped(const char *folder, const Bundle *bundle)
{
    g_autoptr(GHashTable) files = read_lists(folder);
    GHashTableIter next;
    void *name;

    for (g_hash_table_iter_init(&next, files); g_hash_table_iter_next(&next, &name, NULL);) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        if (!bundle_find(bundle, name) && !strstr(name, ".."))
            g_remove(path);
    }
}

/* Runs git in the folder. `words` ends with NULL; `files` may be NULL. */
static bool git(const char *folder, const char *const *words, const Bundle *files, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *complaint = NULL;
    int status = 0;

    g_strv_builder_add(builder, "git");
    for (const char *const *word = words; *word; word++)
        g_strv_builder_add(builder, *word);
    for (guint i = 0; files && i < files->files->len; i++)
        g_strv_builder_add(builder, ((const BundleFile *)files->files->pdata[i])->path);

    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return g_spawn_sync(folder, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                        NULL, NULL, &complaint, &status, error) &&
           (status == 0 || fail(error, "git failed in %s: %s", folder, g_strstrip(complaint)));
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Adds the bundle's files by name: whatever else lies in the folder is not for students. */
static bool commit(const char *folder, const Bundle *bundle, const char *subject, GError **error)
{
    if (!git(folder, WORDS("-c", "init.defaultBranch=main", "init"), NULL, error) ||
        !git(folder, WORDS("--literal-pathspecs", "add", "--force", "--"), bundle, error) ||
        !git(folder, WORDS("add", "--update"), NULL, error))
        return false;
    if (git(folder, WORDS("diff", "--cached", "--quiet"), NULL, NULL))
        return true;
    if (git(folder, WORDS("var", "GIT_COMMITTER_IDENT"), NULL, NULL))
        return git(folder, WORDS("commit", "-m", subject), NULL, error);
    return git(folder,
               WORDS("-c", "user.name=Course staff", "-c", "user.email=", "commit", "-m", subject),
               NULL, error);
}

bool repository_publish(const char *folder, Bundle *bundle, GPtrArray *answers, const char *subject,
                        GError **error)
{
    add_lists(bundle, answers);
    remove_dropped(folder, bundle);
    return bundle_write_folder(bundle, folder, error) && commit(folder, bundle, subject, error);
}
