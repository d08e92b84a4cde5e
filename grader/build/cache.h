/* Results kept under build/cache. A slot holds one entry, so the cache does not grow with edits.
 * It only saves time: a cache that cannot be written is no error. */
#pragma once

#include "course/course.h"
#include "toolkit/toolkit.h"

/* NULL unless the slot holds that key's entry. */
GBytes *cache_get(const Course *course, const char *slot, const char *key);
void cache_put(const Course *course, const char *slot, const char *key, const char *data,
               size_t length);

void checksum_add_text(GChecksum *checksum, const char *text);
void checksum_add_file(GChecksum *checksum, const char *path);

/* Every file in common/ and in the lab's folder that an answer is built or judged with. */
GPtrArray *lab_support_files(const Course *course, const Lab *lab);

/* Changes whenever anything but the answer could change a grade: the lab, its reference, the
 * toolkit, the simulator or this program. */
char *lab_fingerprint(const Course *course, const Lab *lab, const Toolkit *toolkit);
