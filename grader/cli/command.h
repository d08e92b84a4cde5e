/* A command of the cudalab program. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { STATUS_OK = 0, STATUS_BELOW = 1, STATUS_CANNOT = 2 };

/* The file cmd_NAME.c defines `const Command cmd_NAME`; nothing else lists it. */
typedef struct {
    const char *name;
    const char *operands; /* as in the usage line: "[LAB...]" */
    const char *summary;
    /* Returns the exit status. With *error set, main prints it and exits with STATUS_CANNOT. */
    int (*run)(int argc, char **argv, GError **error);
} Command;

/* Takes the options out of argv, leaving the command's name and its operands. Answers --help. */
bool command_parse(const Command *command, const GOptionEntry *options, int *argc, char ***argv,
                   GError **error);
