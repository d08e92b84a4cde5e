#include "process/view.h"

#include "util/files.h"

#include <stdlib.h>

/* Of /etc, only what the loader and the compilers' links need: the rest may hold secrets. */
static const char *const system_paths[] = {
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/nix/store",
    NULL,
};
static const char *const driver_paths[] = {"/sys", "/run/opengl-driver", NULL};

/* After the cards' own nodes: WSL's, and a Jetson's. */
static const char *const card_nodes[] = {"nvidia*", "dxg", "nvgpu", "nvmap", "nvhost-*", NULL};

bool path_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);

    return g_str_has_prefix(path, folder) && (length == 1 || !path[length] || path[length] == '/');
}

static void place_free(void *data)
{
    Place *place = data;

    free(place->path);
    g_free(place->alias);
    g_free(place);
}

static void add_place(GPtrArray *view, const char *given, Access access)
{
    char *path = realpath(given, NULL);

    if (!path)
        return;
    Place *place = g_new(Place, 1);
    *place = (Place){path, g_canonicalize_filename(given, NULL), access};
    if (g_str_equal(place->alias, path))
        g_clear_pointer(&place->alias, g_free);
    g_ptr_array_add(view, place);
}

static void add_places(GPtrArray *view, const char *const *paths, Access access)
{
    for (; paths && *paths; paths++)
        add_place(view, *paths, access);
}

static void add_cards(GPtrArray *view)
{
    add_places(view, driver_paths, ACCESS_READ);
    for (const char *const *pattern = card_nodes; *pattern; pattern++) {
        g_autoptr(GPtrArray) nodes = folder_list("/dev", *pattern);

        for (guint i = 0; i < nodes->len; i++)
            add_place(view, nodes->pdata[i], ACCESS_DEVICE);
    }
}

static int compare_places(const void *a, const void *b)
{
    const Place *first = *(Place *const *)a, *second = *(Place *const *)b;
    int order = strcmp(first->path, second->path);

    return order ? order : (int)first->access - (int)second->access;
}

GPtrArray *view_new(const JobSpec *spec)
{
    GPtrArray *view = g_ptr_array_new_with_free_func(place_free);

    add_places(view, system_paths, ACCESS_READ);
    add_places(view, spec->readable, ACCESS_READ);
    add_places(view, spec->hidden, ACCESS_HIDDEN);
    add_place(view, spec->folder, ACCESS_WRITE);
    if (spec->gpu)
        add_cards(view);
    g_ptr_array_sort(view, compare_places);
    return view;
}
