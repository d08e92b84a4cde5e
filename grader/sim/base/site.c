/* Tells the user's files from those that came with a toolkit, a compiler or the course. */
#include "sim/base/site.h"

#include <fnmatch.h>
#include <glib.h>

bool site_is_users(const char *file)
{
    static const char *const libraries[] = {
        "/usr/*include/*",
        "*/include/c++/*",
        "*/lib/gcc/*",
        "*/sysroot/*",
        "*/targets/*/include/*",
        "*/include/crt/*",
        "*/include/cccl/*",
        "*/include/cub/*",
        "*/include/thrust/*",
        "*/include/cuda/*",
        "*/include/cooperative_groups*",
        "*/include/cuda_*",
        "*/include/sm_*",
        "*/include/device_*",
        "*/include/curand*",
        "*/tmpxft_*",
        "*.cudafe1.*",
        "*/book.h",
        "*/common/experiment.h",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++)
        if (fnmatch(libraries[i], file, 0) == 0)
            return false;
    return true;
}

char *site_line(Site site, bool name_file)
{
    if (!name_file)
        return g_strdup_printf("line %d", site.line);

    g_autofree char *name = g_path_get_basename(site.file);
    return g_strdup_printf("line %d of %s", site.line, name);
}

char *site_words(Site site)
{
    return site_line(site, site.file && !g_str_has_suffix(site.file, ".cu"));
}
