/* Runs the differential test's cases on a real GPU and prints the recording.
 *
 *   record --ptx   writes the modules here instead, as 0.ptx, 1.ptx, ...
 *   record [DUMP]  runs 0.ptx.cubin, 1.ptx.cubin, ...; DUMP gets every result, raw
 */
#include "../cases.h"

#include <cuda.h>
#include <stdlib.h>
#include <string.h>

static void must(CUresult result, const char *doing)
{
    if (result != CUDA_SUCCESS) {
        fprintf(stderr, "record: error %d in %s\n", result, doing);
        exit(EXIT_FAILURE);
    }
}

static void record(const Cases *cases, const CUmodule *modules, FILE *dump)
{
    static uint64_t inputs[INPUTS * MAX_THREADS], results[RESULTS * MAX_THREADS];
    CUdeviceptr in, out;
    void *parameters[] = {&in, &out};

    must(cuMemAlloc(&in, sizeof inputs), "cuMemAlloc");
    must(cuMemAlloc(&out, sizeof results), "cuMemAlloc");
    for (unsigned i = 0; i < cases->count; i++) {
        char name[32];
        CUfunction kernel;

        sprintf(name, "case_%u", i);
        case_inputs(cases, i, inputs);
        must(cuModuleGetFunction(&kernel, modules[i % MODULES], name), name);
        must(cuMemcpyHtoD(in, inputs, sizeof inputs), name);
        must(cuMemsetD8(out, 0, sizeof results), name);
        must(cuLaunchKernel(kernel, case_threads(cases, i) / BLOCK_THREADS, 1, 1, BLOCK_THREADS, 1,
                            1, 0, NULL, parameters, NULL),
             name);
        must(cuMemcpyDtoH(results, out, sizeof results), name);

        char *line = case_line(cases, i, results);
        puts(line);
        free(line);
        if (dump)
            fwrite(results, sizeof results, 1, dump);
    }
}

static void write_modules(const Cases *cases)
{
    for (unsigned m = 0; m < MODULES; m++) {
        char path[32];

        sprintf(path, "%u.ptx", m);
        FILE *out = fopen(path, "w");
        must(out ? CUDA_SUCCESS : CUDA_ERROR_OPERATING_SYSTEM, path);
        cases_write_ptx(cases, m, out);
        fclose(out);
    }
}

static void load_modules(CUmodule *modules)
{
    CUcontext context;

    must(cuInit(0), "cuInit");
    must(cuDevicePrimaryCtxRetain(&context, 0), "cuDevicePrimaryCtxRetain");
    must(cuCtxSetCurrent(context), "cuCtxSetCurrent");
    for (unsigned m = 0; m < MODULES; m++) {
        char path[32];

        sprintf(path, "%u.ptx.cubin", m);
        must(cuModuleLoad(&modules[m], path), path);
    }
}

int main(int argc, char **argv)
{
    Cases cases = cases_make();

    if (argc > 1 && strcmp(argv[1], "--ptx") == 0) {
        write_modules(&cases);
    } else {
        FILE *dump = argc > 1 ? fopen(argv[1], "wb") : NULL;
        CUmodule modules[MODULES];

        load_modules(modules);
        record(&cases, modules, dump);
        if (dump)
            fclose(dump);
    }
    free(cases.forms);
    return EXIT_SUCCESS;
}
