/* Reads the "fat binary" in which nvcc embeds a file's device code. */
#pragma once

#include <glib.h>
#include <stddef.h>
#include <stdint.h>

enum { FATBIN_HEADER_BYTES = 16 };

typedef enum { FATBIN_PTX = 1, FATBIN_CUBIN = 2 } FatbinKind;

/* The whole size, from the header alone; 0 when it is not a fat binary. */
size_t fatbin_size(const uint8_t header[FATBIN_HEADER_BYTES]);

/* The image of that kind for the architecture nearest `arch` (80 for compute_80), decompressed.
 * NULL when there is none, or it is damaged. Any bytes may be given. */
GBytes *fatbin_image(const uint8_t *fatbin, size_t size, FatbinKind kind, unsigned arch);

typedef struct {
    int registers;
    size_t frame_bytes; /* of local memory: its arrays, and values that no register was left for */
} ThreadNeeds;

/* Of each thread of the kernel. What the cubin does not say is 0. */
ThreadNeeds cubin_thread_needs(GBytes *cubin, const char *kernel);
