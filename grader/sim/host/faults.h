/* Says what it means when the host's own code takes a fatal signal. */
#pragma once

#include "sim/host/host.h"

typedef struct {
    int signal;
    uint64_t address; /* for SIGSEGV and SIGBUS */
    bool address_known, write;
    uint64_t stack_pointer;
} Fault;

/* Adds the finding: a device pointer on the host, a use after free, a timeout or a crash. */
void report_fault(const Host *host, Fault fault);
