/* cudalab run: builds and runs any CUDA program, by default on the simulated GPU. */
#include "cli/command.h"
#include "cli/options.h"
#include "report/words.h"
#include "run/program.h"
#include "run/verdict.h"
#include "toolkit/places.h"
#include "util/error.h"
#include "util/files.h"

#include <stdio.h>

extern const Command cmd_run;

/* Warp instructions: enough for a textbook's largest programs, and an end to an endless one. */
#define DEFAULT_BUDGET 4000000000U

typedef struct {
    char *backend, *gpus, *device, *report, *seed, *budget;
    char **nvcc_options;
    gboolean advice;
    GPtrArray *compiler; /* the sources and the compiler's flags */
    GPtrArray *command;  /* the program, then its arguments */
} Request;

static void request_clear(Request *request)
{
    g_free(request->backend);
    g_free(request->gpus);
    g_free(request->device);
    g_free(request->report);
    g_free(request->seed);
    g_free(request->budget);
    g_strfreev(request->nvcc_options);
    g_ptr_array_unref(request->compiler);
    g_ptr_array_unref(request->command);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

/* Takes out what GOption cannot parse: flags joined to their values, and all that follows "--". */
static void split_arguments(Request *request, int *argc, char **argv)
{
    int kept = 1, i = 1;

    for (; i < *argc && !g_str_equal(argv[i], "--"); i++) {
        bool is_flag =
            g_regex_match_simple("^-([IDUlL]|G$|O\\d$|std=|rdc=)", argv[i], G_REGEX_RAW, 0);

        if (!is_flag || g_str_equal(argv[i - 1], "--nvcc")) {
            argv[kept++] = argv[i];
            continue;
        }
        g_ptr_array_add(request->compiler, argv[i]);
        if (strlen(argv[i]) == 2 && argv[i][1] != 'G' && i + 1 < *argc)
            g_ptr_array_add(request->compiler, argv[++i]);
    }
    g_ptr_array_add(request->command, NULL); /* the program's place */
    while (++i < *argc)
        g_ptr_array_add(request->command, argv[i]);
    g_ptr_array_add(request->command, NULL);
    *argc = kept;
    argv[kept] = NULL;
}

static bool parse(Request *request, int *argc, char ***argv, GError **error)
{
    const GOptionEntry options[] = {
        {"backend", 0, 0, G_OPTION_ARG_STRING, &request->backend,
         "sim (the default), gpu, or auto for a card if there is one", "WHICH"},
        {"gpus", 0, 0, G_OPTION_ARG_STRING, &request->gpus, "Simulate this many devices", "N"},
        {"device", 0, 0, G_OPTION_ARG_STRING, &request->device,
         "The card to simulate (default h100), or a list such as k80,t4", "NAME"},
        {"report", 0, 0, G_OPTION_ARG_FILENAME, &request->report,
         "Write the findings and each launch's counters as JSON", "FILE"},
        {"advice", 0, 0, G_OPTION_ARG_NONE, &request->advice, "Print advice on speed too", NULL},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &request->seed,
         "Vary the order of blocks and warps (default 1)", "N"},
        {"budget", 0, 0, G_OPTION_ARG_STRING, &request->budget,
         "Stop after this many warp instructions (default 4000000000; 0 for never)", "N"},
        {"nvcc", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &request->nvcc_options,
         "One more flag for nvcc; -I, -D, -U, -l, -L, -G, -O, -std and -rdc need no --nvcc",
         "FLAG"},
        {0},
    };

    split_arguments(request, argc, *argv);
    if (!command_parse(&cmd_run, options, argc, argv, error))
        return false;
    for (char **flag = request->nvcc_options; flag && *flag; flag++)
        g_ptr_array_add(request->compiler, *flag);
    if (*argc < 2)
        return fail(error, "name a program or its sources, as in: cudalab run hello.cu");
    for (int i = 1; i < *argc; i++) {
        if (!g_file_test((*argv)[i], G_FILE_TEST_IS_REGULAR))
            return fail(error, "there is no file %s (a program's own arguments go after --)",
                        (*argv)[i]);
        if (*argc > 2 && !program_is_source((*argv)[i]))
            return fail(
                error, "%s is not a .cu, .c or .cpp source (a program's own arguments go after --)",
                (*argv)[i]);
        g_ptr_array_add(request->compiler, (*argv)[i]);
    }
    g_ptr_array_add(request->compiler, NULL);
    return true;
}

/* The current course's book.h, or else the one that came with this program. */
static char *common_folder(void)
{
    g_autoptr(Course) course = course_open(NULL, NULL);

    return g_build_filename(course ? course->root : place_of_course(), "common", NULL);
}

/* The report of the run, or one with `build` when the sources were rejected. */
static json_t *build_and_run(Request *request, const char *first, const Toolkit *toolkit,
                             const Gpu *card, const SimSettings *settings, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return NULL;

    bool from_source = program_is_source(first);
    g_autofree char *program = from_source ? g_build_filename(scratch, "program", NULL)
                                           : g_canonicalize_filename(first, NULL);
    if (from_source) {
        g_autofree char *common = common_folder();
        g_autoptr(json_t) build = program_compile(
            toolkit, card, (const char *const *)request->compiler->pdata, common, program, error);
        if (!build)
            return NULL;
        if (!verdict_on_build(build))
            return json_pack("{si si s[] s[] s[] sO}", "schema", 1, "exit_code", STATUS_CANNOT,
                             "findings", "advice", "launches", "build", build);
    } else if (!card && !program_check_linked(toolkit, program, error)) {
        return NULL;
    }
    request->command->pdata[0] = program;
    return program_run(toolkit, (const char *const *)request->command->pdata,
                       card ? NULL : settings, error);
}

static int conclude(const Request *request, const json_t *report, GError **error)
{
    int status = verdict_on_run(report);
    g_autoptr(GString) advice = g_string_new(NULL);
    g_autofree char *text =
        request->report ? json_dumps(report, JSON_INDENT(2) | JSON_REAL_PRECISION(12)) : NULL;

    if (request->advice)
        put_advice(advice, json_object_get(report, "advice"));
    fputs(advice->str, stderr);
    /* In place, since it may be /dev/stdout. */
    if (text && json_dump_file(report, request->report, JSON_INDENT(2) | JSON_REAL_PRECISION(12)))
        return fail(error, "cannot write %s", request->report), STATUS_CANNOT;
    return status;
}

static int run(int argc, char **argv, GError **error)
{
    g_auto(Request) request = {.compiler = g_ptr_array_new(), .command = g_ptr_array_new()};
    SimSettings settings = {.seed = DEFAULT_SEED, .budget = DEFAULT_BUDGET};
    Backend backend = BACKEND_SIM;

    if (!parse(&request, &argc, &argv, error) ||
        !option_backend(request.backend, &backend, error) ||
        !option_count("--seed", request.seed, &settings.seed, error) ||
        !option_count("--budget", request.budget, &settings.budget, error))
        return STATUS_CANNOT;

    g_autofree char *devices = sim_devices_chosen(request.gpus, request.device, error);
    const Toolkit *toolkit = devices ? toolkit_find(error) : NULL;
    const Gpu *card = toolkit ? option_card(backend, toolkit, error) : NULL;
    if (*error)
        return STATUS_CANNOT;

    settings.devices = devices;
    g_autoptr(json_t) report = build_and_run(&request, argv[1], toolkit, card, &settings, error);
    return report ? conclude(&request, report, error) : STATUS_CANNOT;
}

const Command cmd_run = {"run", "SOURCE...|PROGRAM [-- ARGS]",
                         "Run any CUDA program on the simulated GPU, and name its mistakes", run};
