/* A folder's fuzz.c defines libFuzzer's entry point. Its corpus folder has the fuzzer's seeds and
 * every input that once broke it, and one of the folder's suites replays them. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Aborts when the input shows a fault. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Returns how many inputs there were. */
static inline unsigned fuzz_replay(const char *corpus)
{
    g_autoptr(GDir) folder = g_dir_open(corpus, 0, NULL);
    unsigned count = 0;

    for (const char *name; folder && (name = g_dir_read_name(folder)); count++) {
        g_autofree char *path = g_build_filename(corpus, name, NULL), *input = NULL;
        gsize size = 0;

        g_assert(g_file_get_contents(path, &input, &size, NULL));
        LLVMFuzzerTestOneInput((const uint8_t *)input, size);
    }
    return count;
}
