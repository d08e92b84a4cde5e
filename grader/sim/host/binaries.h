/* The files that the running program was loaded from, opened when first asked about. */
#pragma once

#include <elfutils/libdw.h>
#include <stdint.h>

typedef struct {
    uintptr_t bias; /* a running address, less this, is an address in the file */
    Elf *elf;
    Dwarf *dwarf; /* NULL without debug information */
} Binary;

/* NULL when the address is in no file, or in the simulator's own. One thread at a time. */
const Binary *binary_at(uintptr_t address);
