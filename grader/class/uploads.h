/* Reads a folder or an archive of submissions into memory. Nothing is ever unpacked to disk. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The file that marks a folder as the output of `cudalab class`. */
#define CLASS_FILE "class.json"

enum { MAX_UPLOAD_BYTES = 1 << 20 }; /* of one source or answers file */

typedef struct {
    char *path; /* from the top. An archive that lies inside is a folder here */
    bool is_folder;
    GBytes *data;    /* only for a file that might be a source or answers */
    char *refusal;   /* why this file, folder or archive was not read */
    gint64 modified; /* Unix time; 0 when unknown */
    char *on_disk;   /* NULL for a member of an archive */
} Upload;

/* Of Upload, in order of path. Fails when the whole cannot be read or is refused. */
GPtrArray *uploads_read(const char *path, GError **error);

/* For the readers of folders and of archives. */
Upload *upload_add(GPtrArray *uploads, const char *path);
bool upload_is_wanted(const char *path);
bool upload_is_litter(const char *path);
