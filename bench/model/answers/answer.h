/* Right answers to the labs, good and bad, whose measured and modelled times are compared. */
#pragma once

#include <cstddef>

/* Each is a lab's timed function, at its benchmark size. */
enum Task {
    VECTOR_ADD, /* lab02: c = a + b, on the device */
    MATMUL,     /* lab03 and lab04: square matrices of side n, on the device */
    DOT,        /* lab05: *c = a . b, on the device */
    DOT_COPY,   /* lab06 and lab07: the same, in ordinary host memory */
    DOT_MAPPED, /* lab06 and lab08: the same, in mapped host memory */
    STREAMED,   /* lab10: c = a + b, in pinned host memory */
    SGEMM,      /* lab11: MATMUL, larger */
};

/* `partial` is 4096 floats of scratch space on the device. */
using Solver = void (*)(const float *a, const float *b, float *c, size_t n, float *partial);

int answer_add(const char *file, Task task, const char *name, Solver solver);

/* Starts the body of an answer. The folder that its file is in names its set. */
#define ANSWER(task, name)                                                                     \
    static void task##_##name(const float *, const float *, float *, size_t, float *);         \
    static const int task##_##name##_added = answer_add(__FILE__, task, #name, task##_##name); \
    static void task##_##name(const float *a, const float *b, float *c, size_t n, float *partial)

inline unsigned blocks_for(size_t count, size_t each)
{
    return (count + each - 1) / each;
}
