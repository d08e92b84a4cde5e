/* Checks that everything was freed. */
#pragma once

#include "sim/host/host.h"

/* For an allocation that the program made, as the program ends. */
void check_leak(const Host *host, const Allocation *allocation);
