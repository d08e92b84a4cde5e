/* Students' names: reading them from a download, matching them, and making them safe to use.
 * Every function here takes any bytes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { SYSTEM_NONE, SYSTEM_CANVAS, SYSTEM_MOODLE } System;

/* What the name of one entry at the top of a download says. */
typedef struct {
    System system;
    char *student;
    char *id;   /* Canvas's user id or Moodle's participant id; else "" */
    char *file; /* the name that the student gave it; "" for a folder of theirs */
    bool late;
    guint64 order; /* Canvas's attachment id, which rises with each upload */
} EntryName;

EntryName entry_name_parse(const char *name, bool is_folder);
void entry_name_clear(EntryName *name);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EntryName, entry_name_clear)

/* True for the ending of an archive that we open, in any letter case. */
bool name_is_archive(const char *name);

/* One line of valid, composed UTF-8 that no terminal or CI log takes for a command. */
char *name_printable(const char *name);

/* Letters and digits only, without case or accents: the form in which names are compared. */
char *name_fold(const char *name);

/* A short file name that needs no quoting, and is neither hidden nor an option. */
char *name_for_file(const char *name);
