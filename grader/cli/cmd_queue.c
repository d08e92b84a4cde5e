/* cudalab queue: runs `cudalab grade` as a cluster job. */
#include "cli/command.h"

#include "cluster/queue.h"

extern const Command cmd_queue;

/* A misspelt lab is better found now than after an hour in the queue. */
static bool check_labs(const Course *course, char **words, GError **error)
{
    for (; *words && **words != '-'; words++) {
        if (g_str_equal(*words, "all"))
            continue;
        g_autoptr(Lab) lab = lab_load(course, *words, error);
        if (!lab)
            return false;
    }
    return true;
}

static bool submit(QueueRequest *request, int count, char **operands, GError **error)
{
    g_autoptr(Course) course = course_open(NULL, error);
    g_autoptr(GPtrArray) words = g_ptr_array_new();

    for (int i = 0; i < count; i++)
        if (!g_str_equal(operands[i], "--"))
            g_ptr_array_add(words, operands[i]);
    g_ptr_array_add(words, NULL);
    request->words = (const char *const *)words->pdata;
    request->name = request->words[0] && *request->words[0] != '-' ? request->words[0] : "grade";
    return course && check_labs(course, (char **)words->pdata, error) &&
           queue_submit(course, request, error);
}

static int run(int argc, char **argv, GError **error)
{
    g_autofree char *scheduler = NULL, *queue = NULL, *account = NULL, *more = NULL;
    int gpus = -1, minutes = 15;
    gboolean wait = FALSE;
    const GOptionEntry options[] = {
        {"queue", 0, 0, G_OPTION_ARG_STRING, &queue, "The queue, or Slurm partition", "NAME"},
        {"account", 0, 0, G_OPTION_ARG_STRING, &account, "The account or project to charge",
         "NAME"},
        {"gpus", 0, 0, G_OPTION_ARG_INT, &gpus, "How many GPUs to ask for (default: 1)", "N"},
        {"minutes", 0, 0, G_OPTION_ARG_INT, &minutes, "The job's time limit (default: 15)", "N"},
        {"scheduler", 0, 0, G_OPTION_ARG_STRING, &scheduler, "Default: whichever is here",
         "slurm|lsf"},
        {"options", 0, 0, G_OPTION_ARG_STRING, &more, "Further options for sbatch or bsub",
         "OPTIONS"},
        {"wait", 0, 0, G_OPTION_ARG_NONE, &wait, "Wait for the job, and print its report", NULL},
        {0},
    };

    if (!command_parse(&cmd_queue, options, &argc, &argv, error))
        return STATUS_CANNOT;
    QueueRequest request = {.scheduler = scheduler,
                            .queue = queue,
                            .account = account,
                            .options = more,
                            .gpus = gpus,
                            .minutes = minutes,
                            .wait = wait};
    return submit(&request, argc - 1, argv + 1, error) ? STATUS_OK : STATUS_CANNOT;
}

const Command cmd_queue = {"queue", "[LAB...] [-- OPTIONS FOR grade]",
                           "Grade on a cluster's GPU, through sbatch or bsub", run};
