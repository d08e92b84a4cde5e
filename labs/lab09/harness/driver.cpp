/* Lab 9: calls the function that the case's `call` names, with its `grid` and `block`. */
#include "driver/driver.h"
#include "lab.h"

#include <string.h>

static dim3 shape(const Call *call, const char *key)
{
    int sizes[3] = {1, 1, 1};

    call_list(call, key, sizes, 3);
    return dim3(sizes[0], sizes[1], sizes[2]);
}

void lab_drive(Call *call)
{
    bool exact = strcmp(call_text(call, "call"), "dot_exact") == 0;
    const void *a = call_on_host(call, "a"), *b = call_on_host(call, "b");
    void *result = call_on_host(call, "result");
    size_t n = call_size(call, "n");
    dim3 grid = shape(call, "grid"), block = shape(call, "block");

    call_begin(call);
    if (exact)
        *(long long *)result = dot_exact((const int *)a, (const int *)b, n, grid, block);
    else
        *(float *)result = dot_reproducible((const float *)a, (const float *)b, n, grid, block);
    call_end(call);
}
