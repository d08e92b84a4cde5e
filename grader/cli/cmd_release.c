/* cudalab release: builds the students' repository, or adds labs and fixes to it. */
#include "cli/command.h"
#include "ship/release.h"

#include <stdio.h>

extern const Command cmd_release;

static void print_labs(const GPtrArray *ids)
{
    for (guint i = 0; i < ids->len; i++)
        printf("%s%s", i ? " " : "", (const char *)ids->pdata[i]);
}

static void print_next_steps(const Course *course, const GPtrArray *ids, const char *folder)
{
    fputs("Released ", stdout);
    print_labs(ids);
    printf(" in %s. Push that repository to where students can clone it.\n",
           course_relative(course, folder));
    if (!*section_text(course->course, "repository", ""))
        puts("If they will fork it or use it as a template, set `repository` in course.ini to its "
             "address, for their `make update`.");
    for (guint i = 0; i < ids->len; i++)
        if (!course_lab_is_open(course, ids->pdata[i]))
            printf("course.ini does not list %s as open, so `make grade` will not offer it.\n",
                   (const char *)ids->pdata[i]);
}

static int run(int argc, char **argv, GError **error)
{
    g_autofree char *out = NULL, *handouts = NULL, *also_nvcc = NULL;
    gboolean list = false;
    const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The repository's folder (build/release)",
         "DIR"},
        {"handouts", 0, 0, G_OPTION_ARG_FILENAME, &handouts, "Built handouts to put in", "DIR"},
        {"also-nvcc", 0, 0, G_OPTION_ARG_FILENAME, &also_nvcc,
         "Compile the references with this toolkit of the other CUDA release too", "PATH"},
        {"list", 0, 0, G_OPTION_ARG_NONE, &list, "Only print the labs that it would hold", NULL},
        {0},
    };

    if (!command_parse(&cmd_release, options, &argc, &argv, error))
        return STATUS_CANNOT;
    g_autoptr(Course) course = course_open(NULL, error);
    if (!course)
        return STATUS_CANNOT;
    if (!out)
        out = g_build_filename(course->root, "build", "release", NULL);

    g_autoptr(GPtrArray) ids = release_labs(course, out, argv + 1, error);
    if (ids && list) {
        print_labs(ids);
        putchar('\n');
    } else if (ids &&
               release_make(course, ids, &(ReleaseOptions){out, handouts, also_nvcc}, error)) {
        print_next_steps(course, ids, out);
    }
    return *error ? STATUS_CANNOT : STATUS_OK;
}

const Command cmd_release = {"release", "[LAB...]",
                             "Build the students' repository, with no solution in it", run};
