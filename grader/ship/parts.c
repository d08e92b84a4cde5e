#include "ship/parts.h"

#include "toolkit/places.h"
#include "util/files.h"

bool add_tooling(Bundle *bundle, const char *prefix, bool source, GError **error)
{
    static const char *const always[] = {
        "Makefile",         "LICENSE",       ".gitignore", ".gitattributes",
        "mk/setup.mk",      "mk/config.mk",  "mk/labs.mk", "?mk/class.mk",
        "scripts/setup.sh", "scripts/setup", NULL};
    static const char *const grader[] = {"grader", "mk/grader.mk", "mk/sim.mk", NULL};

    return bundle_add_from(bundle, prefix, place_of_course(), always, error) &&
           (!source || bundle_add_from(bundle, prefix, place_of_course(), grader, error));
}

bool add_course_settings(Bundle *bundle, const char *prefix, const Course *course, GError **error)
{
    static const char *const names[] = {"course.ini", "common", NULL};

    return bundle_add_from(bundle, prefix, course->root, names, error);
}

bool add_fresh_lab(Bundle *bundle, const char *prefix, const Lab *lab, GError **error)
{
    static const char *const names[] = {"lab.ini", "?lab.h", "harness", NULL};
    g_autofree char *folder = g_build_filename(prefix, "labs", lab->id, NULL);
    g_autofree char *answer = g_build_filename(folder, lab->source, NULL);
    g_autofree char *starter = lab_starter_path(lab);

    return bundle_add_from(bundle, folder, lab->folder, names, error) &&
           bundle_add(bundle, answer, starter, error);
}

bool add_template(Bundle *bundle, const char *name, GError **error)
{
    g_autofree char *folder = g_build_filename(place_of_course(), "templates", name, NULL);

    return bundle_add(bundle, "", folder, error);
}
