/* Scanning has a budget, past which all host memory counts as written. */
#include "sim/host/fresh.h"

#include "sim/base/pages.h"

#include <string.h>

enum { LARGEST_FILLED = 64 << 20, LARGEST_FOLLOWED = 8 << 20, SCAN_BUDGET = 128 << 20 };

void fresh_add(Fresh *fresh, const Memory *memory, Allocation *allocation)
{
    if (!allocation->bytes || allocation->size > LARGEST_FILLED)
        return;
    pages_fill(allocation->bytes, allocation->size, memory_fresh_word(memory));
    if (allocation->size > LARGEST_FOLLOWED || fresh->scanned > SCAN_BUDGET)
        return;
    allocation->undefined = pages_filled(allocation->size, ~UINT64_C(0));
    fresh->followed = g_list_prepend(fresh->followed, allocation);
}

/* Returns whether any word is still unwritten. A shorter tail could match by chance. */
static bool scan(Allocation *allocation, uint64_t pattern)
{
    uint32_t halves[2], word, undefined, any = 0;
    size_t at = 0;

    memcpy(halves, &pattern, sizeof halves);
    for (; at + sizeof word <= allocation->size; at += sizeof word) {
        memcpy(&word, allocation->bytes + at, sizeof word);
        memcpy(&undefined, allocation->undefined + at, sizeof word);
        undefined = word == halves[at / sizeof word % 2] ? undefined : 0;
        memcpy(allocation->undefined + at, &undefined, sizeof word);
        any |= undefined;
    }
    memset(allocation->undefined + at, 0, allocation->size - at);
    return any != 0;
}

void fresh_update(Fresh *fresh, const Memory *memory)
{
    for (GList *link = fresh->followed, *next; link; link = next) {
        Allocation *allocation = link->data;

        next = link->next;
        if (allocation->undefined && fresh->scanned <= SCAN_BUDGET) {
            fresh->scanned += allocation->size;
            if (scan(allocation, memory_fresh_word(memory)))
                continue;
        }
        pages_free(g_steal_pointer(&allocation->undefined), allocation->size);
        fresh->followed = g_list_delete_link(fresh->followed, link);
    }
}
