#include "build/nvcc.h"

#include "build/workshop.h"

const char *nvcc_target(const Gpu *card)
{
    if (!card)
        return "--generate-code=arch=compute_80,code=[compute_80,sm_90]";

    g_autofree char *flag = g_strdup_printf("--gpu-architecture=sm_%d%d", card->major, card->minor);
    return g_intern_string(flag);
}

GPtrArray *nvcc_command(const Toolkit *toolkit, const char *target)
{
    GPtrArray *argv = g_ptr_array_new();

    /* The last three let a finding name its line, on the device and on the host. */
    command_add(argv, toolkit->nvcc, "-ccbin", toolkit->cxx, target, "-Wno-deprecated-gpu-targets",
                "-O2", "-lineinfo", "-g", "-Xcompiler=-fno-optimize-sibling-calls", NULL);
    return argv;
}
