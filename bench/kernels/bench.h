/* Times the tuned kernels beside NVIDIA's libraries, in one process on one card. */
#pragma once

#include "book.h"

#include <functional>
#include <vector>

/* One way to do a job, which leaves its result in the race's output. */
struct Contender {
    const char *name;
    std::function<void()> run;
    double target = 0; /* the least share of the library's speed that it must reach */
    double ms = 0;
};

/* Contenders at one job. The first is the library, which the others are checked against. */
struct Race {
    const char *title;
    float *output;
    size_t output_count;
    float tolerance;
    double work; /* bytes or floating-point operations */
    std::vector<Contender> contenders;
};

/* A rate that nothing should beat, in 10^9 of the race's work a second. */
struct Ceiling {
    const char *unit;
    double rate;
};

inline double rate_of(double work, double ms)
{
    return work / ms * 1e-6;
}

/* ---- measure.cu ---- */

/* `count` floats on the device, uniform in (-1, 1). */
float *random_floats(size_t count);

Ceiling memory_ceiling(void);
Ceiling arithmetic_ceiling(void);

/* Sets each contender's time. A wrong result ends the program. */
void race_run(Race &race);

/* ---- races.cu ---- */

Race add_race(void);
Race dot_race(void);
Race sgemm_race(const char *title, int m, int k, int n, double target);

/* ---- plot.cu ---- */

/* Writes a bar for each of the SGEMM steps as SVG, with cuBLAS and the ceiling as lines. */
void plot_ladder(FILE *svg, const Race &race, Ceiling ceiling, const char *card);
