#include "process/folder.h"

#include "util/files.h"

#include <errno.h>
#include <fts.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

/* An empty file is not free: without this, a job could make millions. */
enum { ENTRY_BYTES = 4096, MAX_DEPTH = 12 };

static FTS *walk(const char *folder)
{
    char *const roots[] = {(char *)folder, NULL};

    return fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
}

size_t folder_bytes(const char *folder)
{
    FTS *tree = walk(folder);
    size_t bytes = 0;

    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        bool unreadable = entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS;

        if (entry->fts_level > MAX_DEPTH || (unreadable && entry->fts_errno == EACCES)) {
            bytes = SIZE_MAX / 2;
            break;
        }
        if (!unreadable && entry->fts_info != FTS_DP)
            bytes += MAX(ENTRY_BYTES, (size_t)entry->fts_statp->st_blocks * 512);
    }
    if (tree)
        fts_close(tree);
    return bytes;
}

bool folder_lend(const char *folder, uid_t guest)
{
    FTS *tree = walk(folder);
    bool lent = tree != NULL;

    /* A file with a second name is shared with a folder that is not the guest's. */
    for (const FTSENT *entry; lent && (entry = fts_read(tree));)
        if (entry->fts_info == FTS_D ||
            (entry->fts_info == FTS_F && entry->fts_statp->st_nlink == 1))
            lent = lchown(entry->fts_path, guest, guest) == 0;
    if (tree)
        fts_close(tree);
    return lent;
}

static void reclaim_entry(const FTSENT *entry, uid_t guest)
{
    const struct stat *status = entry->fts_statp;
    mode_t needed = entry->fts_info == FTS_D ? S_IRWXU : S_IRUSR;

    if (status->st_uid == guest && lchown(entry->fts_path, geteuid(), getegid()) != 0)
        return;
    if ((status->st_mode & needed) != needed)
        chmod(entry->fts_path, (status->st_mode & ACCESSPERMS) | needed);
}

void folder_reclaim(const char *folder, uid_t guest)
{
    FTS *tree = walk(folder);

    for (const FTSENT *entry; tree && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_F)
            reclaim_entry(entry, guest);
        else if (entry->fts_info != FTS_DP)
            unlink(entry->fts_path);
    }
    if (tree)
        fts_close(tree);
}

void folder_discard(const char *folder)
{
    g_autofree char *pattern = g_build_filename(g_get_tmp_dir(), "cudalab-??????", NULL);

    if (g_pattern_match_simple(pattern, folder))
        tree_remove(folder);
}
