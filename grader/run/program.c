#include "run/program.h"

#include "build/diagnose.h"
#include "build/nvcc.h"
#include "build/source.h"
#include "build/workshop.h"
#include "trace/record.h"
#include "util/error.h"
#include "util/text.h"

#include <signal.h>
#include <unistd.h>

enum { RECORD_FD = 3, SIGNAL_STATUS = 128 };

bool program_is_source(const char *path)
{
    return g_regex_match_simple("^[^-].*\\.(cu|c|cc|cpp|cxx)$", path, G_REGEX_RAW, 0);
}

static void diagnose_sources(json_t *errors, const char *const *arguments)
{
    for (; *arguments; arguments++) {
        if (!program_is_source(*arguments))
            continue;

        g_autoptr(GError) why = NULL;
        g_autofree char *text = source_read(*arguments, &why);
        if (text)
            diagnose_characters(errors, text, *arguments);
        else
            build_error_add(errors, *arguments, 0, NULL, "%s", why->message);
    }
}

static bool wants_device_link(const char *const *arguments)
{
    for (; *arguments; arguments++)
        if (g_str_has_prefix(*arguments, "-rdc") || g_str_has_prefix(*arguments, "--relocatable"))
            return true;
    return false;
}

json_t *program_compile(const Toolkit *toolkit, const Gpu *card, const char *const *arguments,
                        const char *common, const char *output, GError **error)
{
    g_auto(GStrv) flags = nvcc_flags(card);
    g_autoptr(GPtrArray) argv = nvcc_command(toolkit, (const char *const *)flags);
    g_autofree char *printed = NULL, *complained = NULL;
    int status = 0;

    for (const char *const *word = arguments; *word; word++)
        command_add(argv, *word, NULL);
    if (common)
        command_add(argv, "-I", common, NULL);
    command_add(argv, "-cudart=shared", "-L", toolkit->library_dir, "-Xlinker=--enable-new-dtags",
                "-Xlinker=-rpath", "-Xlinker", toolkit->library_dir, "-lpthread", "-o", output,
                wants_device_link(arguments) ? NULL : "--no-device-link", NULL);
    g_ptr_array_add(argv, NULL);
    if (!g_spawn_sync(NULL, (char **)argv->pdata, NULL, G_SPAWN_DEFAULT, NULL, NULL, &printed,
                      &complained, &status, error))
        return NULL;

    g_autofree char *both = g_strconcat(printed, complained, NULL);
    g_autofree char *log = text_printable(both, -1);
    json_t *errors = json_array();
    if (status != 0) {
        diagnose_sources(errors, arguments);
        diagnose_log(errors, log, "");
    }
    return json_pack("{ss so}", "log", log, "errors", errors);
}

bool program_check_linked(const Toolkit *toolkit, const char *path, GError **error)
{
    static const char library[] = "libcudart.so.";
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return false;

    const char *bytes = g_mapped_file_get_contents(file);
    size_t length = g_mapped_file_get_length(file);
    g_autofree char *ours = g_strdup_printf("%s%d", library, toolkit->major);
    if (length < 4 || memcmp(bytes, "\177ELF", 4) != 0)
        return fail(error, "%s is neither a program nor a .cu, .c or .cpp source", path);
    if (!memmem(bytes, length, library, strlen(library)))
        return fail(
            error,
            "%s is not linked with the shared CUDA runtime; build it with: nvcc -cudart shared "
            "-lineinfo -g ..., or give its sources instead",
            path);
    return memmem(bytes, length, ours, strlen(ours)) ||
           fail(error, "%s was built with another release of CUDA; rebuild it with %s", path,
                toolkit->version);
}

/* The compiler records whole paths; below the current folder the short one reads better. */
static void shorten_files(json_t *items)
{
    g_autofree char *folder = g_canonicalize_filename(".", NULL);
    g_autofree char *here = g_strconcat(folder, "/", NULL);
    size_t i;
    json_t *item;

    json_array_foreach (items, i, item) {
        g_autofree char *path = g_canonicalize_filename(get_text(item, "file"), NULL);

        json_object_del(item, "type");
        if (*get_text(item, "file"))
            set_text(item, "file", g_str_has_prefix(path, here) ? path + strlen(here) : path);
    }
}

static json_t *list_launches(const Record *record)
{
    static const char *const kept[] = {"kernel", "grid", "block", "device", "count", "lines"};
    json_t *launches = json_array();
    size_t i;
    const json_t *operation;

    json_array_foreach (record->operations, i, operation) {
        if (!text_is(operation, "type", "launch"))
            continue;

        json_t *launch = json_object();
        for (size_t k = 0; k < G_N_ELEMENTS(kept); k++)
            json_object_set(launch, kept[k], json_object_get(operation, kept[k]));
        set_number(launch, "ms",
                   get_number(operation, "end_ms") - get_number(operation, "start_ms"));
        json_object_update(launch, json_object_get(operation, "counters"));
        shorten_files(json_object_get(launch, "lines"));
        json_array_append_new(launches, launch);
    }
    return launches;
}

static json_t *report_run(const Record *record, const JobResult *result)
{
    bool signalled = result->end != JOB_EXITED;
    bool from_outside =
        result->code == SIGPIPE || result->code == SIGINT || result->code == SIGTERM;

    if (signalled && !from_outside && !findings_first_error(record->findings)) {
        g_autofree char *message =
            g_strdup_printf("the program crashed: %s", g_strsignal(result->code));
        findings_add_error(record->findings, "crash", message,
                           "Check each pointer that host code follows.");
    }
    shorten_files(record->findings);
    shorten_files(record->advice);
    return json_pack("{si si sO sO so}", "schema", 1, "exit_code",
                     result->code + (signalled ? SIGNAL_STATUS : 0), "findings", record->findings,
                     "advice", record->advice, "launches", list_launches(record));
}

json_t *program_run(const Toolkit *toolkit, const char *const *argv, const SimSettings *simulated,
                    GError **error)
{
    int record_fd = record_create(error);
    if (record_fd < 0)
        return NULL;

    SimSettings settings = simulated ? *simulated : (SimSettings){0};
    settings.record_fd = RECORD_FD;
    g_auto(GStrv) env = simulated ? sim_environment(toolkit, &settings) : g_new0(char *, 1);
    g_autofree char *here = g_get_current_dir();
    g_auto(JobResult) result = {0};
    JobSpec spec = {.argv = argv,
                    .env = (const char *const *)env,
                    .folder = here,
                    .gpu = !simulated,
                    .attached = true,
                    .fds = &record_fd,
                    .fd_count = 1};

    bool ran = job_run(&spec, &result, error);
    g_autoptr(Record) record = record_take(record_fd);
    return ran ? report_run(record, &result) : NULL;
}
