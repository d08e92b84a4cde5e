/* Grades on a GPU that is behind a queue, through Slurm's sbatch or LSF's bsub. */
#pragma once

#include "course/course.h"

typedef struct {
    const char *scheduler;       /* "slurm" or "lsf"; NULL for whichever is here */
    const char *queue, *account; /* NULL for the site's defaults */
    const char *options;         /* more for the scheduler, or NULL */
    int gpus;                    /* negative: one, unless Slurm manages none */
    int minutes;
    bool wait;
    const char *name;         /* of the job, and of its .log and .err files */
    const char *const *words; /* what follows `cudalab grade` */
} QueueRequest;

/* Submits the job and says where its output will be; with `wait`, prints that output. */
bool queue_submit(const Course *course, const QueueRequest *request, GError **error);
