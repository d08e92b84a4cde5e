/* Judging a dot product that is shared among the case's `devices`, a list such as "2, 0, 3". */
#pragma once

#include "judge/judge.h"

/* As dot_prepare. A case without a list gets every device, or {0, 0} where there is only one. */
void devices_prepare(Trial *trial);
Work devices_work(const Trial *trial);

/* No kernel and no upload goes to a device that is not listed. */
void rule_listed_devices(Trial *trial);

/* Each entry multiplies about n / count elements, to within the rule's `tolerance`, a share. */
void rule_fair_share(Trial *trial);

/* Nothing makes one listed device's kernels wait for another's. */
void rule_same_time(Trial *trial);
