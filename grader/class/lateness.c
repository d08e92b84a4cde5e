#include "class/lateness.h"

#include "util/files.h"

#include <stdlib.h>

/* The student's own git checkout that holds the file, or NULL. */
static char *checkout_of(const StudentFile *file)
{
    char *folder = g_strdup(file->upload->on_disk);

    for (const char *slash = file->path; folder && slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *below = folder;

        folder = g_path_get_dirname(below);
        g_autofree char *repository = g_build_filename(folder, ".git", NULL);
        if (g_file_test(repository, G_FILE_TEST_IS_DIR) && strchr(file->upload->path, '/'))
            return folder;
    }
    g_free(folder);
    return NULL;
}

/* A repository's settings can make git run programs, so it is confined like the student's code. */
static gint64 last_commit_time(const char *checkout, const char *file)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autofree char *root = g_canonicalize_filename(checkout, NULL);
    g_autofree char *repository = g_build_filename(root, ".git", NULL);
    g_auto(JobResult) result = {0};
    const JobSpec spec = {.argv = (const char *const[]){"git", "--git-dir", repository,
                                                        "--work-tree", root, "log", "-1",
                                                        "--no-show-signature", "--format=%ct", "--",
                                                        file + strlen(checkout) + 1, NULL},
                          .folder = folder,
                          .readable = (const char *const[]){root, NULL},
                          .isolation = isolation_best(),
                          .keep_bytes = 32,
                          .limits = {.cpu_seconds = 10,
                                     .idle_seconds = 5,
                                     .memory_bytes = 1U << 30,
                                     .output_bytes = 1U << 16,
                                     .disk_bytes = 1U << 20,
                                     .processes = 32}};

    if (!folder || !job_run(&spec, &result, NULL) || result.end != JOB_EXITED || result.code != 0)
        return 0;
    return strtoll(result.output->str, NULL, 10);
}

/* A download's dates say when it was made, and a clone's when it was cloned: neither is used. */
static void find_time(Student *student)
{
    if (!student->source || student->system != SYSTEM_NONE)
        return;
    const Upload *upload = student->source->upload;
    g_autofree char *checkout = checkout_of(student->source);

    student->submitted = checkout ? last_commit_time(checkout, upload->on_disk) : upload->modified;
    if (student->submitted)
        student->late_evidence = checkout ? "last commit" : EVIDENCE_FILE_DATE;
}

void lateness_find(const Class *class, Student *student)
{
    g_autoptr(GDateTime) usual = course_due(class->course, class->lab->id);
    GDateTime *due = student->override.due ? student->override.due : usual;

    student->due = due ? g_date_time_to_unix(due) : 0;
    if (due && student->late == LATE_UNKNOWN)
        find_time(student);
    if (student->submitted)
        student->late = student->submitted > student->due ? LATE_YES : LATE_NO;
    else if (student->late == LATE_YES && student->override.due)
        student->late = LATE_EXTENDED;
}
