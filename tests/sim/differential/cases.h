/* The differential test's kernels and inputs, made from a fixed seed. The same code makes them for
 * the simulator and for a real GPU, so it needs nothing but libc. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    BLOCK_THREADS = 128,
    MAX_THREADS = 1024,
    INPUTS = 32, /* input k of thread t is word k * MAX_THREADS + t, and likewise for results */
    RESULTS = 2,
    MAX_OPERANDS = 5,
    PROGRAM_COUNT = 300,
    MODULES = 16, /* so that ptxas can use many cores; case k is in module k % MODULES */
};

// clang-format off
typedef enum {
    CLASS_PRED, CLASS_16, CLASS_32, CLASS_64, CLASS_F16, CLASS_F32, CLASS_F64,
    CLASS_POOLS, /* Those above have registers in a random program. */
    CLASS_F16X2, CLASS_BF16, CLASS_BF16X2, CLASS_COUNT, CLASS_SELECTOR, CLASS_ANGLE,
} Class;
// clang-format on

typedef struct {
    char text[160]; /* with $0, $1, ... for its operands */
    Class classes[MAX_OPERANDS];
    unsigned operand_count;
    int never_zero; /* an operand, or 0 */
    bool anywhere;
    int near_bits; /* 0 for an exact one */
} Form;

/* Case k is the kernel "case_k", which takes the addresses of its inputs and its zeroed results.
 * Each form alone comes first, and then the random programs. */
typedef struct {
    Form *forms;
    unsigned form_count, count;
} Cases;

Cases cases_make(void);
void cases_write_ptx(const Cases *cases, unsigned module, FILE *out);
unsigned case_threads(const Cases *cases, unsigned index);
void case_inputs(const Cases *cases, unsigned index, uint64_t *inputs);

/* Its line of the recording, without the newline: a name, a tab, and a digest of the results, or
 * each of them when they need only be near. Free it. */
char *case_line(const Cases *cases, unsigned index, const uint64_t *results);

/* Shared by the files that make cases. */
uint64_t random_next(uint64_t *state);
uint64_t random_value(uint64_t *state, Class class, unsigned special);
unsigned class_bits(Class class);
void form_write(FILE *out, const Form *form, char names[MAX_OPERANDS][16]);
void program_write_helpers(FILE *out);
void program_write_body(FILE *out, const Cases *cases, uint64_t seed);
Class program_input_class(unsigned input);
