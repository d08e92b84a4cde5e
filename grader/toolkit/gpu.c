/* Asks NVIDIA's driver about the cards. A process that has started the driver cannot safely fork,
 * and a broken driver may crash or hang, so a child does the asking. */
#include "toolkit/toolkit.h"

#include "util/files.h"

#include <cuda.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* Without its persistence daemon, a driver takes some seconds to wake each card. */
enum { PATIENCE_MS = 30000 };

typedef struct {
    bool loaded;
    CUresult status;
    int driver_version, count;
    char name[128];
    int major, minor, sms, clock_khz, memory_khz, bus_bits;
} Answer;

#define DRIVER_CALL(driver, name) ((__typeof__(&(name)))dlsym(driver, #name))

static void describe_first_card(void *driver, Answer *answer)
{
    const struct {
        CUdevice_attribute attribute;
        int *value;
    } wanted[] = {
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &answer->major},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &answer->minor},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &answer->sms},
        {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, &answer->clock_khz},
        {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, &answer->memory_khz},
        {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, &answer->bus_bits},
    };
    CUdevice card = 0;

    answer->status = DRIVER_CALL(driver, cuDeviceGet)(&card, 0);
    if (answer->status != CUDA_SUCCESS)
        return;
    DRIVER_CALL(driver, cuDeviceGetName)(answer->name, sizeof answer->name - 1, card);
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        DRIVER_CALL(driver, cuDeviceGetAttribute)(wanted[i].value, wanted[i].attribute, card);
}

static void ask_driver(Answer *answer)
{
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);

    if (!driver)
        return;
    answer->status = DRIVER_CALL(driver, cuInit)(0);
    answer->loaded = answer->status != CUDA_ERROR_STUB_LIBRARY;
    DRIVER_CALL(driver, cuDriverGetVersion)(&answer->driver_version);
    if (answer->status == CUDA_SUCCESS)
        answer->status = DRIVER_CALL(driver, cuDeviceGetCount)(&answer->count);
    if (answer->status == CUDA_SUCCESS && answer->count > 0)
        describe_first_card(driver, answer);
}

/* False when the child crashed or hung. */
static bool ask_in_child(Answer *answer)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    pid_t child = fork();
    if (child == 0) {
        ask_driver(answer);
        _exit(write(ends[1], answer, sizeof *answer) != sizeof *answer);
    }
    close(ends[1]);

    struct pollfd reply = {.fd = ends[0], .events = POLLIN};
    int ready = child > 0 ? (int)TEMP_FAILURE_RETRY(poll(&reply, 1, PATIENCE_MS)) : 0;
    bool answered = ready > 0 && read(ends[0], answer, sizeof *answer) == sizeof *answer;
    close(ends[0]);
    if (child > 0) {
        kill(child, SIGKILL);
        waitpid(child, NULL, ready > 0 ? 0 : WNOHANG); /* One stuck in the kernel cannot die. */
    }
    return answered;
}

static bool file_starts_with(const char *folder, const char *name, const char *prefix)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;

    return g_file_get_contents(path, &text, NULL, NULL) && g_str_has_prefix(text, prefix);
}

/* Whether the PCI bus has a display or 3D controller made by NVIDIA. */
static bool card_is_plugged_in(void)
{
    g_autoptr(GPtrArray) devices = folder_list("/sys/bus/pci/devices", "*");

    for (guint i = 0; i < devices->len; i++)
        if (file_starts_with(devices->pdata[i], "vendor", "0x10de") &&
            file_starts_with(devices->pdata[i], "class", "0x03"))
            return true;
    return false;
}

static char *driver_problem(const Answer *answer)
{
    if (!answer->loaded)
        return card_is_plugged_in()
                   ? g_strdup("there is an NVIDIA card but no driver (libcuda.so.1): install "
                              "NVIDIA's driver, or start the container with --gpus all")
                   : NULL;
    switch (answer->status) {
    case CUDA_SUCCESS:
    case CUDA_ERROR_NO_DEVICE: /* as on a cluster's login node */
        return NULL;
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
        return g_strdup("NVIDIA's driver library and kernel module are of different versions: "
                        "restart the machine, as is needed after a driver update");
    default:
        return g_strdup_printf("NVIDIA's driver could not start (error %d): see what nvidia-smi "
                               "says",
                               (int)answer->status);
    }
}

/* Why this toolkit's programs cannot run on the card; NULL when they can. */
static char *toolkit_problem(const Answer *answer, const Toolkit *toolkit)
{
    int capability = answer->major * 10 + answer->minor, driver = answer->driver_version / 1000;
    const char *get_12 = "run `make setup CUDA=12`";

    if (capability < (toolkit->major >= 13 ? 75 : 50))
        return g_strdup_printf("the %s (compute capability %d.%d) is too old for CUDA %s: %s",
                               answer->name, answer->major, answer->minor, toolkit->version,
                               capability >= 50 ? get_12 : "no toolkit that cudalab uses has it");
    if (driver < toolkit->major)
        return g_strdup_printf(
            "NVIDIA's driver runs CUDA %d.%d at most, and the toolkit is %s: update the driver%s%s",
            driver, answer->driver_version % 1000 / 10, toolkit->version,
            driver >= 12 ? ", or " : "", driver >= 12 ? get_12 : "");
    if (answer->major >= 10 && toolkit->major == 12 && toolkit->minor < 8)
        return g_strdup_printf("the %s (compute capability %d.%d) is too new for CUDA %s: run "
                               "`make setup CUDA=%d`",
                               answer->name, answer->major, answer->minor, toolkit->version,
                               MIN(driver, 13));
    return NULL;
}

/* From the Programming Guide's table of arithmetic throughput. */
static int fp32_lanes_per_sm(int major, int minor)
{
    return major == 7 || ((major == 6 || major == 8) && minor == 0) ? 64 : 128;
}

static void look_for_cards(Gpu *gpu, const Toolkit *toolkit)
{
    Answer answer = {0};

    if (!ask_in_child(&answer)) {
        gpu->problem = g_strdup("NVIDIA's driver crashed or did not answer: see what nvidia-smi "
                                "says");
        return;
    }
    gpu->driver_version = answer.loaded ? answer.driver_version : 0;
    gpu->problem = driver_problem(&answer);
    if (answer.status != CUDA_SUCCESS || answer.count == 0)
        return;

    gpu->name = g_utf8_make_valid(answer.name, -1);
    gpu->major = answer.major;
    gpu->minor = answer.minor;
    /* Memory moves data on both edges of its clock, and a fused multiply-add counts as two. */
    gpu->peak_gbs = 2e-6 * answer.memory_khz * answer.bus_bits / 8;
    gpu->peak_gflops =
        2e-6 * answer.clock_khz * answer.sms * fp32_lanes_per_sm(answer.major, answer.minor);
    gpu->problem = toolkit ? toolkit_problem(&answer, toolkit) : NULL;
    gpu->count = gpu->problem ? 0 : answer.count;
}

const Gpu *gpu_find(const Toolkit *toolkit)
{
    static Gpu gpu;
    static gsize found;

    if (g_once_init_enter(&found)) {
        look_for_cards(&gpu, toolkit);
        g_once_init_leave(&found, 1);
    }
    return &gpu;
}
