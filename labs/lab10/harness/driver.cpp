/* Lab 10: calls vector_add_streamed on pinned host memory. */
#include "driver/driver.h"
#include "lab.h"

void lab_drive(Call *call)
{
    const float *a = (const float *)call_pinned(call, "a");
    const float *b = (const float *)call_pinned(call, "b");
    float *c = (float *)call_pinned(call, "c");
    size_t n = call_size(call, "n"), device_bytes = call_size(call, "device_bytes");

    call_begin(call);
    vector_add_streamed(a, b, c, n, device_bytes);
    call_end(call);
}
