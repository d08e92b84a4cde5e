/* cudalab gradescope: packs one lab, its solution and the grader's source as an autograder. */
#include "cli/command.h"
#include "ship/parts.h"
#include "util/error.h"

#include <stdio.h>

extern const Command cmd_gradescope;

static bool gather(Bundle *bundle, const Course *course, const Lab *lab, GError **error)
{
    g_autofree char *solution = lab_solution_path(course, lab);
    g_autofree char *packed = g_build_filename("course", course_relative(course, solution), NULL);

    if (!add_template(bundle, "gradescope", error))
        return false;
    bundle_fill(bundle, "", "LAB", lab->id);
    bundle_fill(bundle, "", "SOURCE", lab->source);
    return add_tooling(bundle, "course", true, error) &&
           add_course_settings(bundle, "course", course, error) &&
           add_fresh_lab(bundle, "course", lab, error) &&
           bundle_add(bundle, packed, solution, error);
}

static int total_points(const Course *course, const Lab *lab)
{
    int total = 0;

    for (Part part = 0; part < PART_COUNT; part++)
        if (part != PART_SPEED || course->speed != SPEED_NONE)
            total += lab->points[part];
    return total;
}

static bool pack(const char *id, const char *out, GError **error)
{
    g_autoptr(Course) course = course_open(NULL, error);
    g_autoptr(Lab) lab = course ? lab_load(course, id, error) : NULL;
    g_autoptr(Bundle) bundle = bundle_new();

    if (!lab)
        return false;
    if (!lab->graded)
        return fail(error, "%s has no points to give", id);

    g_autofree char *zip =
        out ? g_strdup(out) : g_strdup_printf("%s/build/gradescope/%s.zip", course->root, id);
    if (!gather(bundle, course, lab, error) || !bundle_write_zip(bundle, zip, error))
        return false;
    printf("Made %s. It holds the solution, so keep it from students.\n"
           "Upload it as the autograder of a programming assignment worth %d points.\n",
           course_relative(course, zip), total_points(course, lab));
    if (course->speed == SPEED_MEASURED && lab->points[PART_SPEED])
        puts("Gradescope has no GPU and course.ini counts only measured speed, so its speed points "
             "will be a preview.");
    return true;
}

static int run(int argc, char **argv, GError **error)
{
    g_autofree char *out = NULL;
    const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &out, "The zip to write (build/gradescope/LAB.zip)",
         "FILE"},
        {0},
    };

    if (!command_parse(&cmd_gradescope, options, &argc, &argv, error))
        return STATUS_CANNOT;
    if (argc != 2)
        fail(error, "name one lab: make gradescope LAB=lab05");
    else
        pack(argv[1], out, error);
    return *error ? STATUS_CANNOT : STATUS_OK;
}

const Command cmd_gradescope = {"gradescope", "LAB", "Build a lab's autograder zip for Gradescope",
                                run};
