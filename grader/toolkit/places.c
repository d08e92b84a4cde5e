#include "toolkit/places.h"

#include <glib.h>
#include <stdbool.h>

static struct {
    char *program, *libraries, *course;
} places;

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The nearest folder at or above `start` that holds `name`; failing that, `start`. */
static char *nearest_holding(const char *start, const char *name)
{
    char *folder = g_strdup(start);

    while (!holds(folder, name)) {
        g_autofree char *child = folder;

        if (g_str_equal(child, "/"))
            return g_strdup(start);
        folder = g_path_get_dirname(child);
    }
    return folder;
}

static void find_places(void)
{
    static gsize found;

    if (!g_once_init_enter(&found))
        return;
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : ".");
    g_autofree char *prefix = g_path_get_dirname(folder);

    if (holds(prefix, "lib/cudalab/sim")) {
        places.libraries = g_build_filename(prefix, "lib", "cudalab", NULL);
        places.course = g_build_filename(prefix, "share", "cudalab", NULL);
        places.program = g_steal_pointer(&self);
    } else {
        /* The test suites are programs too, deeper in the build folder. */
        places.libraries = nearest_holding(folder, "generated");
        places.course = nearest_holding(folder, "course.ini");
        places.program = g_build_filename(places.libraries, "cudalab", NULL);
    }
    g_once_init_leave(&found, 1);
}

const char *place_of_program(void)
{
    find_places();
    return places.program;
}

const char *place_of_libraries(void)
{
    find_places();
    return places.libraries;
}

const char *place_of_course(void)
{
    find_places();
    return places.course;
}

void places_extend_path(void)
{
    g_autofree char *bundled = g_build_filename(place_of_libraries(), "bin", NULL);
    g_autofree char *private = g_build_filename(place_of_course(), TOOLCHAIN_FOLDER, "bin", NULL);
    const char *extra = g_file_test(bundled, G_FILE_TEST_IS_DIR) ? bundled : private;

    if (g_file_test(extra, G_FILE_TEST_IS_DIR)) {
        g_autofree char *path = g_strjoin(":", g_getenv("PATH") ?: "/usr/bin:/bin", extra, NULL);

        g_setenv("PATH", path, true);
    }
}
