#include "process/guest.h"

#include "process/folder.h"
#include "process/landlock.h"
#include "process/view.h"

#include <errno.h>
#include <grp.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <linux/securebits.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#define THIS_ARCH AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define THIS_ARCH AUDIT_ARCH_AARCH64
#else
#define THIS_ARCH AUDIT_ARCH_PPC64LE
#endif

enum { CALL_IO_URING_SETUP = 425, FIRST_X32_CALL = 0x40000000 };

/* No account has an id this high. A rootless container has only 65536, and there we borrow from
 * the range that systemd sets aside for passing users. */
enum { HIGH_IDS = 0x7f000000, LOW_IDS = 61184, LOW_ID_COUNT = 4096 };

uid_t guest_id(void)
{
    g_autofree char *map = NULL;
    bool all_ids =
        !g_file_get_contents("/proc/self/uid_map", &map, NULL, NULL) || strstr(map, "4294967295");

    return all_ids ? HIGH_IDS + getpid() : LOW_IDS + getpid() % LOW_ID_COUNT;
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define SKIP(test, value, if_so, if_not) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, if_so, if_not)
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define REFUSE BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES)
#define REFUSE_CALL(number) SKIP(BPF_JEQ, number, 0, 1), REFUSE

/* No network, nothing that outlives the job, and no leaving the process group that we kill.
 * NVIDIA's driver needs a local socket of its own; datagrams would need no connection. */
static bool filter_system_calls(void)
{
    struct sock_filter filter[] = {
        LOAD(arch),
        SKIP(BPF_JEQ, THIS_ARCH, 1, 0),
        REFUSE,
        LOAD(nr),
        SKIP(BPF_JGE, FIRST_X32_CALL, 0, 1),
        REFUSE,
        REFUSE_CALL(SYS_connect),
        REFUSE_CALL(CALL_IO_URING_SETUP),
        REFUSE_CALL(SYS_shmget),
        REFUSE_CALL(SYS_setsid),
        REFUSE_CALL(SYS_setpgid),
        SKIP(BPF_JEQ, SYS_socket, 2, 0),
        SKIP(BPF_JEQ, SYS_socketpair, 1, 0),
        ALLOW,
        LOAD(args[0]),
        SKIP(BPF_JEQ, AF_UNIX, 1, 0),
        REFUSE,
        LOAD(args[1]),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, ~(uint32_t)(SOCK_CLOEXEC | SOCK_NONBLOCK)),
        SKIP(BPF_JEQ, SOCK_STREAM, 2, 0),
        SKIP(BPF_JEQ, SOCK_SEQPACKET, 1, 0),
        REFUSE,
        ALLOW,
    };
    const struct sock_fprog program = {G_N_ELEMENTS(filter), filter};

    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

static bool change_user(uid_t guest)
{
    return setgroups(0, NULL) == 0 && setgid(guest) == 0 && setuid(guest) == 0;
}

/* With Landlock deciding what is seen, permission bits can be ignored, and so a course under a
 * private /root works with no change to any file. */
static bool change_user_ignoring_permissions(uid_t guest)
{
    const uint32_t kept = 1U << CAP_DAC_OVERRIDE;
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2] = {{kept, kept, kept}};

    return change_user(guest) && syscall(SYS_capset, &header, sets) == 0 &&
           prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, CAP_DAC_OVERRIDE, 0, 0) == 0;
}

static bool change_mode(const char *path, mode_t add, mode_t remove)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return false;
    mode_t mode = (status.st_mode | add) & ~remove;
    return mode == status.st_mode || chmod(path, mode & ALLPERMS) == 0;
}

static bool open_way_to(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);

    return g_str_equal(parent, path) || (change_mode(parent, S_IXOTH, 0) && open_way_to(parent));
}

static bool holds_a_shown_place(const GPtrArray *view, const Place *hidden)
{
    for (guint i = 0; i < view->len; i++) {
        const Place *place = view->pdata[i];

        if (place->access != ACCESS_HIDDEN && path_within(place->path, hidden->path) &&
            !g_str_equal(place->path, hidden->path))
            return true;
    }
    return false;
}

/* Without Landlock, permission bits are all that there is. Jobs overlap, so the changes stay. */
static bool set_permissions(const GPtrArray *view, uid_t guest)
{
    for (guint i = 0; i < view->len; i++) {
        const Place *place = view->pdata[i];
        bool done = true;

        if (place->access == ACCESS_HIDDEN)
            done = change_mode(place->path, 0,
                               holds_a_shown_place(view, place) ? S_IROTH | S_IWOTH : S_IRWXO);
        else if (place->access == ACCESS_WRITE)
            done = open_way_to(place->path) && folder_lend(place->path, guest);
        else if (place->access == ACCESS_READ && g_file_test(place->path, G_FILE_TEST_IS_DIR))
            done = open_way_to(place->path) && change_mode(place->path, S_IXOTH, 0);
        if (!done)
            return false;
    }
    return true;
}

bool guest_become(const JobSpec *spec, uid_t guest)
{
    g_autoptr(GPtrArray) view = view_new(spec);

    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || !filter_system_calls())
        return false;
    if (landlock_works() && prctl(PR_SET_SECUREBITS, SECBIT_NO_SETUID_FIXUP) == 0)
        return change_user_ignoring_permissions(guest) && landlock_enter(view);
    return set_permissions(view, guest) && change_user(guest);
}
