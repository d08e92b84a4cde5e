/* Stands in front of the calls that order threads, and passes vector clocks along them. */
#pragma once

#include "sim/threads/threads.h"

/* From inside: starts a detached thread of the simulator's own. Returns 0 or an errno. */
int ordering_spawn(HostThread *thread, void *(*routine)(void *), void *argument);
