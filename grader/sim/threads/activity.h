/* What Linux says that another thread of this process is doing. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* In nanoseconds; -1 once the thread has ended. */
int64_t activity_cpu_time(clockid_t cpu_clock);

/* False when it sleeps or has ended, and when there is no /proc to ask. A thread that has been
 * woken counts as running from that moment, even while it waits for a core. */
bool activity_is_running(pid_t tid);
