/* Lab 2: calls the function that the case's `call` names, on memory of the kind that it takes. */
#include "driver/driver.h"
#include "lab.h"

#include <string.h>

void lab_drive(Call *call)
{
    bool on_host = strcmp(call_text(call, "call"), "vector_add") == 0;
    auto place = on_host ? call_on_host : call_on_device;
    const float *a = (const float *)place(call, "a");
    const float *b = (const float *)place(call, "b");
    float *c = (float *)place(call, "c");
    size_t n = call_size(call, "n");

    call_begin(call);
    if (on_host)
        vector_add(a, b, c, n);
    else
        vector_add_device(a, b, c, n);
    call_end(call);
}
