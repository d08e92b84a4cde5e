#include "toolkit/places.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

static struct {
    char *program, *libraries, *course, *toolchain;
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

/* It is a link when the course's path has characters that conda's packages cannot bear. */
static char *toolchain_of(const char *start)
{
    g_autofree char *course = nearest_holding(start, "course.ini");
    g_autofree char *path = g_build_filename(course, ".toolchain", NULL);

    return realpath(path, NULL) ?: g_steal_pointer(&path);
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
        g_autofree char *here = g_get_current_dir();

        places.toolchain = toolchain_of(here);
        places.libraries = g_build_filename(prefix, "lib", "cudalab", NULL);
        places.course = g_build_filename(prefix, "share", "cudalab", NULL);
        places.program = g_steal_pointer(&self);
    } else {
        /* The test suites are programs too, deeper in the build folder. */
        places.libraries = nearest_holding(folder, "generated");
        places.course = nearest_holding(folder, "course.ini");
        places.toolchain = toolchain_of(folder);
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

const char *place_of_toolchain(void)
{
    find_places();
    return places.toolchain;
}

void places_extend_path(void)
{
    const char *const homes[] = {place_of_libraries(), place_of_toolchain()};

    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++) {
        g_autofree char *path =
            g_strconcat(g_getenv("PATH") ?: "/usr/bin:/bin", ":", homes[i], "/bin", NULL);

        if (holds(homes[i], "bin"))
            g_setenv("PATH", path, true);
    }
}
