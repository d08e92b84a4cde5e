/* cudalab: picks the command, and turns its error into a message and an exit status. */
#include "cli/command.h"
#include "toolkit/places.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

#define VERSION "0.1.0"

#define X(name) extern const Command cmd_##name;
#include "commands.def"
#undef X

static const Command *const commands[] = {
#define X(name) &cmd_##name,
#include "commands.def" // NOLINT(readability-duplicate-include)
#undef X
    NULL,
};

static void print_usage(FILE *out)
{
    fputs("Usage: cudalab COMMAND [OPTION...]\n\nCommands:\n", out);
    for (const Command *const *command = commands; *command; command++)
        fprintf(out, "  %-11s %s\n", (*command)->name, (*command)->summary);
    fputs("\ncudalab COMMAND --help describes one; cudalab --version names this release.\n", out);
}

static int run_command(const Command *command, int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *name = g_strconcat("cudalab ", command->name, NULL);

    g_set_prgname(name);
    int status = command->run(argc, argv, &error);
    if (error) {
        fprintf(stderr, "cudalab: %s\n", error->message);
        return STATUS_CANNOT;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "cudalab: cannot write the output: %s\n", g_strerror(errno));
        return STATUS_CANNOT;
    }
    return status;
}

int main(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "";

    setlocale(LC_CTYPE, "C.UTF-8"); /* The user's locale must change no result. */
    places_extend_path();
    for (const Command *const *command = commands; *command; command++)
        if (g_str_equal((*command)->name, word))
            return run_command(*command, argc - 1, argv + 1);

    if (g_str_equal(word, "--version")) {
        puts("cudalab " VERSION);
        return STATUS_OK;
    }
    if (g_str_equal(word, "--help") || g_str_equal(word, "-h") || g_str_equal(word, "help")) {
        print_usage(stdout);
        return STATUS_OK;
    }
    if (*word)
        fprintf(stderr, "cudalab: there is no command '%s'\n\n", word);
    print_usage(stderr);
    return STATUS_CANNOT;
}
