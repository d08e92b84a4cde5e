/* Temporary folders, which are removed on Ctrl-C too. */
#include "util/files.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_LIVE = 16 };

/* Global, since a signal handler reads it. A forked child leaves its parent's folders alone. */
static struct {
    char *volatile path;
    pid_t owner;
} live[MAX_LIVE];

/* Walking a folder is not safe in a handler; starting rm is. */
static void remove_all_and_die(int number)
{
    char *argv[MAX_LIVE + 4] = {"rm", "-rf", "--"};
    int count = 3;

    for (int i = 0; i < MAX_LIVE; i++)
        if (live[i].path && live[i].owner == getpid())
            argv[count++] = live[i].path;
    if (count > 3) {
        pid_t child = vfork(); // NOLINT(bugprone-signal-handler)
        if (child == 0)
            _exit(execv("/bin/rm", argv));
        waitpid(child, NULL, 0);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void catch_if_default(int number)
{
    struct sigaction action;

    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL)
        sigaction(number, &(struct sigaction){.sa_handler = remove_all_and_die}, NULL);
}

Scratch *scratch_new(GError **error)
{
    char *path = g_dir_make_tmp("cudalab-XXXXXX", error);

    catch_if_default(SIGINT);
    catch_if_default(SIGTERM);
    catch_if_default(SIGHUP);
    for (int i = 0; path && i < MAX_LIVE; i++) {
        if (!live[i].path) {
            live[i].owner = getpid();
            live[i].path = path;
            break;
        }
    }
    return path;
}

void scratch_free(Scratch *scratch)
{
    tree_remove(scratch);
    for (int i = 0; i < MAX_LIVE; i++)
        if (live[i].path == scratch)
            live[i].path = NULL;
    g_free(scratch);
}
