/* Lab 7: calls dot_multi_gpu on ordinary host memory, with the case's list of devices. */
#include "driver/driver.h"
#include "lab.h"

enum { MAX_DEVICES = 8 };

void lab_drive(Call *call)
{
    const float *a = (const float *)call_on_host(call, "a");
    const float *b = (const float *)call_on_host(call, "b");
    float *result = (float *)call_on_host(call, "result");
    size_t n = call_size(call, "n");
    int devices[MAX_DEVICES];
    int count = call_list(call, "devices", devices, MAX_DEVICES);

    call_begin(call);
    *result = dot_multi_gpu(a, b, n, devices, count);
    call_end(call);
}
