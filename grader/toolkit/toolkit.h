/* What this machine has: the CUDA toolkit, host compilers, our simulator, and perhaps a card. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *nvcc, *cc, *cxx, *nm, *objcopy; /* absolute paths; nvcc is given -ccbin cxx */
    char *version;                        /* "13.0" */
    int major, minor;
    bool has_gold;                   /* cxx can use that linker, which takes a third of the time */
    char *include_dir, *library_dir; /* those of cuda_runtime.h and NVIDIA's libcudart.so */
    char *sim_dir;                   /* holds our libcudart.so.NN, built for this toolkit */
    char **sim_env;                  /* NAME=value settings that make a program load it */
    char **readable;                 /* what a confined job must see to use all these */
} Toolkit;

/* Found once, in a few milliseconds, and never freed. The error says how to get what is missing. */
const Toolkit *toolkit_find(GError **error);

/* Another toolkit, to compile with: it has no simulator. Never freed, so keep it in a static. */
bool toolkit_at(Toolkit *toolkit, const char *nvcc, GError **error);

typedef struct {
    int count;     /* usable cards */
    char *problem; /* one line, when there is a card or a driver that cannot be used; else NULL */
    char *name;    /* the rest describe the first card */
    int major, minor;
    int driver_version; /* the newest CUDA that the driver runs, such as 13000; 0 for no driver */
    double peak_gbs, peak_gflops; /* memory bandwidth; fp32 rate */
} Gpu;

/* Found once, and never freed. Creates no context, and leaves this process safe to fork.
 * With no toolkit (NULL), the card is not checked against one. */
const Gpu *gpu_find(const Toolkit *toolkit);
