/* cudalab new: adds a small lab that already grades, to be changed into the one that is wanted. */
#include "cli/command.h"
#include "ship/parts.h"
#include "toolkit/places.h"
#include "util/error.h"

#include <stdio.h>

extern const Command cmd_new;

static bool check_names(const char *id, const char *name, const char *title, GError **error)
{
    if (!g_regex_match_simple("^lab[0-9][0-9a-z]*\\z", id, G_REGEX_RAW, 0))
        return fail(error, "a lab is named like lab12, not '%s'", id);
    if (!g_regex_match_simple("^[A-Za-z][A-Za-z0-9_]*\\z", name, G_REGEX_RAW, 0))
        return fail(error, "--name becomes part of a C function's name, so it cannot be '%s'",
                    name);
    if (!g_regex_match_simple("^[^\\s\\pC][^\\pC]*\\z", title, 0, 0))
        return fail(error, "--title must be one line of text");
    return true;
}

static bool gather(Bundle *bundle, const char *id, const char *name, const char *title,
                   GError **error)
{
    g_autofree char *starter =
        g_build_filename(place_of_course(), "templates/lab/labs/@LAB@/harness/starter.cu", NULL);

    if (!add_template(bundle, "lab", error) ||
        !bundle_add(bundle, "labs/@LAB@/@NAME@.cu", starter, error))
        return false;
    bundle_fill(bundle, "", "LAB", id);
    bundle_fill(bundle, "", "NAME", name);
    bundle_fill(bundle, "", "TITLE", title);
    return true;
}

static bool write_lab(const Course *course, const Bundle *bundle, const char *id, GError **error)
{
    if (course_has_lab(course, id))
        return fail(error, "there is already a %s, and it was left alone", id);
    for (guint i = 0; i < bundle->files->len; i++) {
        const BundleFile *file = bundle->files->pdata[i];
        g_autofree char *path = g_build_filename(course->root, file->path, NULL);

        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return fail(error, "%s is already there, and it was left alone", file->path);
    }
    if (!bundle_write_folder(bundle, course->root, error))
        return false;
    for (guint i = 0; i < bundle->files->len; i++)
        puts(((const BundleFile *)bundle->files->pdata[i])->path);
    printf(
        "\n%s grades as it is. Change it in small steps, and check each with: make verify LAB=%s\n",
        id, id);
    return true;
}

static bool make_lab(const char *id, const char *name, const char *title, GError **error)
{
    g_autoptr(Course) course = course_open(NULL, error);
    g_autoptr(Bundle) bundle = bundle_new();

    return course && check_names(id, name, title, error) &&
           gather(bundle, id, name, title, error) && write_lab(course, bundle, id, error);
}

static int run(int argc, char **argv, GError **error)
{
    g_autofree char *name = NULL, *title = NULL;
    const GOptionEntry options[] = {
        {"name", 0, 0, G_OPTION_ARG_STRING, &name, "The student edits NAME.cu (triple)", "NAME"},
        {"title", 0, 0, G_OPTION_ARG_STRING, &title, "The lab's title", "TEXT"},
        {0},
    };

    if (!command_parse(&cmd_new, options, &argc, &argv, error))
        return STATUS_CANNOT;
    if (argc != 2)
        fail(error, "name the lab to make: cudalab new lab12");
    else
        make_lab(argv[1], name ?: "triple", title ?: "Triple a vector", error);
    return *error ? STATUS_CANNOT : STATUS_OK;
}

const Command cmd_new = {"new", "LAB", "Add a lab that already grades, to start from", run};
