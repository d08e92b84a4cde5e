/* The students' repository: starters, the grader's source, and references in compiled form only. */
#pragma once

#include "course/course.h"

typedef struct {
    const char *folder;    /* where the repository is, or is to be */
    const char *handouts;  /* a folder of built handouts; may be NULL */
    const char *also_nvcc; /* a toolkit of the other CUDA release; may be NULL */
} ReleaseOptions;

/* The labs of the next release, sorted: those named, or else the open ones, and those that are
 * already out. */
GPtrArray *release_labs(const Course *course, const char *folder, char **named, GError **error);

/* Writes the release, and commits it. */
bool release_make(const Course *course, const GPtrArray *ids, const ReleaseOptions *options,
                  GError **error);
