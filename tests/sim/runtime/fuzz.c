/* The reader of fat binaries and of the machine code in them, for libFuzzer. */
#include "support/fuzz.h"
#include "sim/runtime/fatbin.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) ptx = fatbin_image(data, size, FATBIN_PTX, 80);
    g_autoptr(GBytes) cubin = fatbin_image(data, size, FATBIN_CUBIN, 90);
    int registers = cubin ? cubin_thread_needs(cubin, "k").registers : 0;

    g_assert(!(ptx || cubin) || fatbin_size(data) <= size);
    g_assert(registers >= 0 && registers <= 255);
    return 0;
}
