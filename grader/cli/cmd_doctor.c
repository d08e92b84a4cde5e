/* cudalab doctor: what this machine has, and what to do about anything that is amiss. */
#include "cli/command.h"
#include "course/course.h"
#include "process/job.h"
#include "toolkit/places.h"
#include "toolkit/toolkit.h"

#include <stdio.h>

extern const Command cmd_doctor;

static void G_GNUC_PRINTF(2, 3) show(const char *what, const char *format, ...)
{
    va_list arguments;

    printf("%-11s", what);
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
}

static void show_course(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Course) course = course_open(NULL, &error);

    if (course)
        show("Course", "%s, %u labs, in %s", course->title, course->lab_ids->len, course->root);
    else
        show("Course", "%s", error->message);
}

static void show_toolkit(const Toolkit *toolkit)
{
    g_autofree char *cublas = g_build_filename(toolkit->include_dir, "cublas_v2.h", NULL);

    show("Toolkit", "CUDA %s, %s%s", toolkit->version, toolkit->nvcc,
         g_file_test(cublas, G_FILE_TEST_EXISTS) ? "" : " (without cuBLAS)");
    show("Compilers", "%s, %s", toolkit->cc, toolkit->cxx);
    show("Simulator", "%s/libcudart.so.%d", toolkit->sim_dir, toolkit->major);
}

static void show_gpu(const Gpu *gpu)
{
    if (gpu->driver_version)
        show("Driver", "runs CUDA %d.%d and older", gpu->driver_version / 1000,
             gpu->driver_version % 1000 / 10);
    else
        show("Driver", "none");
    if (gpu->name)
        show("Card", "%s, compute capability %d.%d, %.0f GB/s, %.1f TFLOP/s", gpu->name, gpu->major,
             gpu->minor, gpu->peak_gbs, gpu->peak_gflops / 1000);
    else
        show("Card", "none");
    if (gpu->count > 1)
        show("", "and %d more", gpu->count - 1);
    if (gpu->problem)
        show("Problem", "%s", gpu->problem);
}

static void show_isolation(void)
{
    Isolation isolation = isolation_best();
    g_autofree char *bwrap = g_find_program_in_path("bwrap");

    show("Isolation", "%s%s", isolation_name(isolation),
         isolation == ISOLATION_BUBBLEWRAP ? ""
         : bwrap ? " (bubblewrap is not allowed here; that only matters for others' code)"
                 : " (`make setup` installs bubblewrap; that only matters for others' code)");
}

static int run(int argc, char **argv, GError **error)
{
    if (!command_parse(&cmd_doctor, NULL, &argc, &argv, error))
        return STATUS_CANNOT;

    g_autoptr(GError) lack = NULL;
    const Toolkit *toolkit = toolkit_find(&lack);
    const Gpu *gpu = gpu_find(toolkit);

    show("Program", "%s", place_of_program());
    show_course();
    if (toolkit)
        show_toolkit(toolkit);
    else
        show("Problem", "%s", lack->message);
    show_gpu(gpu);
    show_isolation();
    puts(!toolkit ? "\nNothing can be graded until the toolkit's problem is mended."
         : gpu->count
             ? "\nReady. Labs are checked on the simulated GPU, then run and timed on the card."
             : "\nReady. Labs run on the simulated GPU, and their speed is modelled.");
    return toolkit ? STATUS_OK : STATUS_CANNOT;
}

const Command cmd_doctor = {"doctor", "", "Say what toolkit, driver and card were found", run};
