#include "build/harness.h"

#include "build/nvcc.h"

static char *harness_file(const Workshop *workshop, const char *name)
{
    return g_build_filename("labs", workshop->setting.lab->id, "harness", name, NULL);
}

/* Finishes a compiler's command with the include path and the output, and runs it. */
static bool compile(Workshop *workshop, GPtrArray *argv, const char *output, const char *slot,
                    GError **error)
{
    g_autofree char *include = g_strconcat("-Ilabs/", workshop->setting.lab->id, NULL);

    command_add(argv, "-Icommon", include, "-o", output, NULL);
    g_ptr_array_add(argv, NULL);
    return workshop_must(workshop, &(Step){(const char *const *)argv->pdata, NULL, output, slot},
                         error);
}

/* Without -g, so that no finding is ever placed in the driver. */
static bool compile_host(Workshop *workshop, const char *compiler, const char *source,
                         const char *object, GError **error)
{
    g_autoptr(GPtrArray) argv = g_ptr_array_new();

    command_add(argv, compiler, "-O2", "-I", workshop->setting.toolkit->include_dir, "-c", source,
                NULL);
    return compile(workshop, argv, object, object, error);
}

static bool compile_cuda(Workshop *workshop, const Gpu *card, const char *source,
                         const char *object, const char *slot, GError **error)
{
    g_auto(GStrv) flags = nvcc_flags(workshop->setting.toolkit, card);
    g_autoptr(GPtrArray) argv = nvcc_command(workshop->setting.toolkit, (const char *const *)flags);

    command_add(argv, "-c", source, NULL);
    return compile(workshop, argv, object, slot, error);
}

GPtrArray *harness_driver(Workshop *workshop, const Gpu *card, GError **error)
{
    const Toolkit *toolkit = workshop->setting.toolkit;
    g_autofree char *driver = harness_file(workshop, "driver.cpp");
    g_autoptr(GPtrArray) objects = g_ptr_array_new();

    if (!compile_host(workshop, toolkit->cxx, driver, "front.o", error) ||
        !compile_host(workshop, toolkit->cc, "common/driver/serve.c", "serve.o", error) ||
        !compile_host(workshop, toolkit->cc, "common/driver/call.c", "call.o", error) ||
        (card &&
         !compile_cuda(workshop, card, "common/driver/evict.cu", "evict.o", "evict.o", error)))
        return NULL;
    command_add(objects, "front.o", "serve.o", "call.o", card ? "evict.o" : NULL, NULL);
    return g_steal_pointer(&objects);
}

GPtrArray *harness_experiment(Workshop *workshop, const Gpu *card, GError **error)
{
    g_autofree char *source = harness_file(workshop, "experiment.cu");
    const char *slot = card ? "experiment-gpu.o" : "experiment-sim.o";

    if (!compile_cuda(workshop, card, source, "front.o", slot, error))
        return NULL;

    GPtrArray *objects = g_ptr_array_new();
    command_add(objects, "front.o", NULL);
    return objects;
}

/* Adds common/judge/X.c for each "judge/X.h" that the file includes, if there is one. */
static void add_shared_sources(const Workshop *workshop, const char *name, GPtrArray *sources)
{
    g_autoptr(GRegex) regex =
        g_regex_new("#\\s*include\\s*\"(judge/\\w+)\\.h\"", G_REGEX_RAW, 0, NULL);
    g_autofree char *path = workshop_path(workshop, name);
    g_autofree char *text = NULL;
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *module = g_match_info_fetch(match, 1);
        g_autofree char *source = g_strconcat("common/", module, ".c", NULL);
        g_autofree char *source_path = workshop_path(workshop, source);

        if (g_file_test(source_path, G_FILE_TEST_EXISTS) &&
            !g_ptr_array_find_with_equal_func(sources, source, g_str_equal, NULL))
            g_ptr_array_add(sources, g_steal_pointer(&source));
    }
}

bool harness_judge(Workshop *workshop, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) argv = g_ptr_array_new();

    g_ptr_array_add(sources, harness_file(workshop, "judge.c"));
    for (guint i = 0; i < sources->len; i++)
        add_shared_sources(workshop, sources->pdata[i], sources);
    command_add(argv, workshop->setting.toolkit->cc, "-std=gnu11", "-O2", "-shared", "-fPIC", NULL);
    g_ptr_array_extend(argv, sources, NULL, NULL);
    command_add(argv, "-lm", NULL);
    return compile(workshop, argv, "judge.so", "judge.so", error);
}
