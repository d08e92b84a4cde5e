/* What the microbenchmarks share. Each prints rows of: name, value, unit. */
#pragma once

#include "book.h"

#include <algorithm>
#include <chrono>
#include <cstdarg>
#include <cstdio>

struct Bench {
    int sms;
    double cycles_per_ms;
    float *data; /* DATA_FLOATS zeros on the device */
};

constexpr size_t DATA_FLOATS = size_t(1) << 28;

void measure_host(const Bench &bench);
void measure_blocks(const Bench &bench);
void measure_pipes(const Bench &bench);
void measure_banks(const Bench &bench);
void measure_memory(const Bench &bench);
void measure_atomics(const Bench &bench);

__attribute__((format(printf, 3, 4))) inline void row(double value, const char *unit,
                                                      const char *name, ...)
{
    va_list arguments;
    va_start(arguments, name);
    vprintf(name, arguments);
    va_end(arguments);
    printf("\t%.4g\t%s\n", value, unit);
}

template <class Sample> double median_of(Sample sample)
{
    double samples[5];
    sample(); /* warms up */
    for (double &value : samples)
        value = sample();
    std::sort(samples, samples + 5);
    return samples[2];
}

template <class Work> double once_ms(Work work)
{
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

/* By the host's clock, until the device is idle again. */
template <class Work> double host_ms(Work work)
{
    return median_of(
        [&] { return once_ms([&] { work(), HANDLE_ERROR(cudaDeviceSynchronize()); }); });
}

/* By events. */
template <class Work> double device_ms(Work work)
{
    return median_of([&] {
        BookTimer timer = book_timer_start();
        work();
        BOOK_CHECK_LAUNCH();
        return book_timer_stop(timer);
    });
}

/* Makes a value look needed, at no cost, so that the work behind it is not optimised away. */
__device__ inline void keep(float *sink, float value)
{
    if (value == 0.123f)
        *sink = value;
}
