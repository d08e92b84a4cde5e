#include "process/bubblewrap.h"

#include "process/view.h"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <unistd.h>

#define SETPRIV "/usr/bin/setpriv"

#define add(command, ...) add_words((command), (const char *const[]){__VA_ARGS__, NULL})

static void add_words(GPtrArray *command, const char *const *words)
{
    for (; *words; words++)
        g_ptr_array_add(command, g_strdup(*words));
}

/* The innermost of the first `count` places that holds the path, or NULL. */
static const Place *enclosing(const GPtrArray *view, guint count, const char *path)
{
    while (count--)
        if (path_within(path, ((const Place *)view->pdata[count])->path))
            return view->pdata[count];
    return NULL;
}

static bool shows(const Place *place)
{
    return place && place->access != ACCESS_HIDDEN;
}

/* A link must be made again, unless it lies in a folder that is shown or behind another link. */
static bool needs_link(const GPtrArray *view, guint index)
{
    const char *alias = ((const Place *)view->pdata[index])->alias;

    if (!alias || !shows(view->pdata[index]) || shows(enclosing(view, view->len, alias)))
        return false;
    for (guint i = 0; i < view->len; i++) {
        const Place *other = view->pdata[i];

        if (shows(other) && other->alias && path_within(alias, other->alias) &&
            (i < index || !g_str_equal(alias, other->alias)))
            return false;
    }
    return true;
}

static void add_mounts(GPtrArray *command, const GPtrArray *view)
{
    g_autoptr(GPtrArray) covers = g_ptr_array_new();

    for (guint i = 0; i < view->len; i++) {
        const Place *place = view->pdata[i];
        bool shown_already = shows(enclosing(view, i, place->path));

        if (place->access == ACCESS_WRITE) {
            add(command, "--bind", place->path, place->path);
        } else if (place->access == ACCESS_DEVICE) {
            add(command, "--dev-bind", place->path, place->path);
        } else if (place->access == ACCESS_READ) {
            if (!shown_already)
                add(command, "--ro-bind", place->path, place->path);
        } else if (shown_already && g_file_test(place->path, G_FILE_TEST_IS_DIR)) {
            add(command, "--tmpfs", place->path);
            g_ptr_array_add(covers, place->path);
        } else if (shown_already) {
            add(command, "--ro-bind", "/dev/null", place->path);
        }
        if (needs_link(view, i))
            add(command, "--symlink", place->path, place->alias);
    }
    for (guint i = 0; i < covers->len; i++)
        add(command, "--remount-ro", covers->pdata[i]);
}

/* Root stays the owner of /dev/null and exempt from the process limit even with no capability,
 * so the job becomes another user. It may still ignore permission bits: the mounts decide. */
static void add_change_of_user(GPtrArray *command, uid_t guest)
{
    g_autofree char *id = g_strdup_printf("%u", guest);

    add(command, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add", "CAP_SETPCAP",
        "--cap-add", "CAP_DAC_OVERRIDE", "--");
    add(command, SETPRIV, "--reuid", id, "--regid", id, "--clear-groups", "--securebits",
        "+no_setuid_fixup", "--inh-caps", "-setuid,-setgid,-setpcap,+dac_override",
        "--ambient-caps", "+dac_override");
}

GPtrArray *bubblewrap_command(const JobSpec *spec, uid_t guest, int status_fd)
{
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) view = view_new(spec);
    g_autofree char *status = g_strdup_printf("%d", status_fd);
    g_autofree char *folder = g_canonicalize_filename(spec->folder, NULL);

    add(command, "bwrap", "--die-with-parent", "--json-status-fd", status, "--cap-drop", "ALL");
    add(command, "--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts");
    add(command, "--proc", "/proc", "--dev", "/dev");
    add_mounts(command, view);
    add(command, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", folder);
    if (geteuid() == 0 && prctl(PR_CAPBSET_READ, CAP_SYS_ADMIN) == 1 && access(SETPRIV, X_OK) == 0)
        add_change_of_user(command, guest);
    else
        add(command, "--unshare-user-try");
    add(command, "--");
    add_words(command, spec->argv);
    g_ptr_array_add(command, NULL);
    return command;
}

bool bubblewrap_ran_program(int status_fd)
{
    char status[2048] = "";

    return read(status_fd, status, sizeof status - 1) > 0 && strstr(status, "\"exit-code\"");
}
