#include "build/cache.h"

#include "util/files.h"

#include <glib/gstdio.h>

/* An entry is its key, a NUL, and its data: one file, so replacing it is atomic. */
GBytes *cache_get(const Course *course, const char *slot, const char *key)
{
    g_autofree char *path = g_build_filename(course->root, "build", "cache", slot, NULL);
    g_autofree char *entry = NULL;
    size_t header = strlen(key) + 1;
    gsize length = 0;

    if (!g_file_get_contents(path, &entry, &length, NULL) || length < header ||
        memcmp(entry, key, header) != 0)
        return NULL;
    return g_bytes_new(entry + header, length - header);
}

void cache_put(const Course *course, const char *slot, const char *key, const char *data,
               size_t length)
{
    g_autofree char *path = g_build_filename(course->root, "build", "cache", slot, NULL);
    g_autoptr(GString) entry = g_string_new_len(key, (gssize)strlen(key) + 1);

    g_string_append_len(entry, data, (gssize)length);
    file_write(path, entry->str, (gssize)entry->len, NULL);
}

void checksum_add_text(GChecksum *checksum, const char *text)
{
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

void checksum_add_file(GChecksum *checksum, const char *path)
{
    g_autofree char *data = NULL;
    gsize length = 0;

    if (g_file_get_contents(path, &data, &length, NULL))
        g_checksum_update(checksum, (const guchar *)data, (gssize)length + 1);
}

/* For files too large to read on every grading. */
static void checksum_add_stamp(GChecksum *checksum, const char *path)
{
    GStatBuf status = {0};

    g_stat(path, &status);
    g_checksum_update(checksum, (const guchar *)&status.st_mtim, sizeof status.st_mtim);
    g_checksum_update(checksum, (const guchar *)&status.st_size, sizeof status.st_size);
}

static void add_files_below(GPtrArray *files, const char *folder)
{
    g_autoptr(GPtrArray) entries = folder_list(folder, "*");

    for (guint i = 0; i < entries->len; i++) {
        if (g_file_test(entries->pdata[i], G_FILE_TEST_IS_DIR))
            add_files_below(files, entries->pdata[i]);
        else if (g_regex_match_simple("/[^./][^/]*\\.(c|h|cu|cuh|cpp)$", entries->pdata[i],
                                      G_REGEX_RAW, 0))
            g_ptr_array_add(files, g_strdup(entries->pdata[i]));
    }
}

GPtrArray *lab_support_files(const Course *course, const Lab *lab)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *common = g_build_filename(course->root, "common", NULL);
    g_autofree char *harness = g_build_filename(lab->folder, "harness", NULL);

    g_ptr_array_add(files, g_build_filename(lab->folder, "lab.h", NULL));
    add_files_below(files, harness);
    add_files_below(files, common);
    return files;
}

char *lab_fingerprint(const Course *course, const Lab *lab, const Toolkit *toolkit)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GPtrArray) files = lab_support_files(course, lab);
    g_autoptr(GPtrArray) simulator = folder_list(toolkit->sim_dir, "libcudart*");

    g_ptr_array_add(files, g_build_filename(lab->folder, "lab.ini", NULL));
    g_ptr_array_add(files, g_build_filename(course->root, "course.ini", NULL));
    g_ptr_array_add(files, lab_solution_path(course, lab));
    g_ptr_array_add(files, lab_compiled_reference_path(lab, toolkit->major));
    for (guint i = 0; i < files->len; i++)
        checksum_add_file(checksum, files->pdata[i]);
    for (guint i = 0; i < simulator->len; i++)
        checksum_add_stamp(checksum, simulator->pdata[i]);
    checksum_add_stamp(checksum, "/proc/self/exe");
    checksum_add_stamp(checksum, toolkit->nvcc);
    return g_strdup(g_checksum_get_string(checksum));
}
