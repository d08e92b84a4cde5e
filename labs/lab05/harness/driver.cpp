/* Lab 5: calls dot_device on buffers in device memory. */
#include "driver/driver.h"
#include "lab.h"

void lab_drive(Call *call)
{
    const float *a = (const float *)call_on_device(call, "a");
    const float *b = (const float *)call_on_device(call, "b");
    float *partial = (float *)call_on_device(call, "partial");
    float *result = (float *)call_on_device(call, "result");
    size_t n = call_size(call, "n");

    call_begin(call);
    dot_device(a, b, n, partial, result);
    call_end(call);
}
