#include "process/landlock.h"

#include "process/view.h"
#include "util/files.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The interface of Linux 6.2, spelt out since the build machine's headers may be older. */
enum { CALL_CREATE_RULESET = 444, CALL_ADD_RULE = 445, CALL_RESTRICT_SELF = 446 };
enum { ASK_VERSION = 1, NEEDED_VERSION = 3, RULE_PATH_BENEATH = 1 };
enum {
    MAY_EXECUTE = 1 << 0,
    MAY_WRITE = 1 << 1,
    MAY_READ = 1 << 2,
    MAY_LIST = 1 << 3,
    MAY_TRUNCATE = 1 << 14,
    ALL_RIGHTS = (1 << 15) - 1,
    FILE_RIGHTS = MAY_EXECUTE | MAY_WRITE | MAY_READ | MAY_TRUNCATE,
    READ_RIGHTS = MAY_EXECUTE | MAY_READ | MAY_LIST,
    DEVICE_RIGHTS = MAY_READ | MAY_WRITE | MAY_LIST | MAY_TRUNCATE,
};

typedef struct __attribute__((packed)) {
    uint64_t rights;
    int32_t fd;
} PathRule;

bool landlock_works(void)
{
    return syscall(CALL_CREATE_RULESET, NULL, 0, ASK_VERSION) >= NEEDED_VERSION;
}

static void allow_open(int rules, int fd, uint64_t rights)
{
    struct stat status;

    if (fstat(fd, &status) != 0 || S_ISLNK(status.st_mode))
        return;
    PathRule rule = {S_ISDIR(status.st_mode) ? rights : rights & FILE_RIGHTS, fd};
    syscall(CALL_ADD_RULE, rules, RULE_PATH_BENEATH, &rule, 0);
}

static void allow(int rules, const char *path, uint64_t rights)
{
    int fd = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);

    if (fd < 0)
        return;
    allow_open(rules, fd, rights);
    close(fd);
}

/* Rules can only allow, so a folder with a hidden place inside is allowed an entry at a time. */
static void allow_around_hidden(int rules, const GPtrArray *view, const char *path, uint64_t rights)
{
    bool holds_hidden = false;

    for (guint i = 0; i < view->len; i++) {
        const Place *place = view->pdata[i];

        if (place->access == ACCESS_HIDDEN && g_str_equal(place->path, path))
            return;
        holds_hidden |= place->access == ACCESS_HIDDEN && path_within(place->path, path);
    }
    if (!holds_hidden) {
        allow(rules, path, rights);
        return;
    }
    g_autoptr(GPtrArray) entries = folder_list(path, "*");
    for (guint i = 0; i < entries->len; i++)
        allow_around_hidden(rules, view, entries->pdata[i], rights);
}

bool landlock_enter(const GPtrArray *view)
{
    static const char *const devices[] = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};
    static const uint64_t rights[] = {
        [ACCESS_READ] = READ_RIGHTS, [ACCESS_DEVICE] = DEVICE_RIGHTS, [ACCESS_WRITE] = ALL_RIGHTS};
    const uint64_t governed = ALL_RIGHTS;
    int rules = (int)syscall(CALL_CREATE_RULESET, &governed, sizeof governed, 0);

    if (rules < 0)
        return false;
    for (guint i = 0; i < view->len; i++) {
        const Place *place = view->pdata[i];

        if (place->access != ACCESS_HIDDEN)
            allow_around_hidden(rules, view, place->path, rights[place->access]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
        allow(rules, devices[i], DEVICE_RIGHTS);
    allow(rules, "/proc", READ_RIGHTS);

    /* NVIDIA's driver names its threads there. It stays open, or the kernel may forget it. */
    allow_open(rules, open("/proc/self/task", O_PATH), DEVICE_RIGHTS);
    return syscall(CALL_RESTRICT_SELF, rules, 0) == 0;
}
