#include "cli/command.h"

#include "util/error.h"

bool command_parse(const Command *command, const GOptionEntry *options, int *argc, char ***argv,
                   GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_autoptr(GError) cause = NULL;

    g_option_context_set_summary(context, command->summary);
    if (options)
        g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, argc, argv, &cause))
        return fail(error, "%s (see cudalab %s --help)", cause->message, command->name);
    return true;
}
