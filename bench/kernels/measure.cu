/* How things are timed and checked, and the card's two ceilings. */
#include "bench.h"

#include <algorithm>

enum { ROUNDS = 15, THREADS = 256 };

__global__ static void fill(float *values, size_t count, unsigned long long seed)
{
    size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    unsigned long long bits = (seed + i) * 0x9e3779b97f4a7c15ULL;

    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9ULL;
    if (i < count)
        values[i] = (float)(bits >> 40) / (1 << 23) - 1;
}

float *random_floats(size_t count)
{
    static unsigned long long seed;
    float *values;

    HANDLE_ERROR(cudaMalloc(&values, count * sizeof(float)));
    fill<<<book_ceil_div(count, THREADS), THREADS>>>(values, count, seed += 1ULL << 40);
    BOOK_CHECK_LAUNCH();
    return values;
}

/* ---- Time ---- */

/* The store never happens, but the compiler cannot know that, and so keeps the load. */
__global__ static void read_all(float4 *values)
{
    float4 four = values[(size_t)blockIdx.x * THREADS + threadIdx.x];

    if (four.x + four.y + four.z + four.w > 4)
        values->x = 0;
}

constexpr size_t SWEPT_FLOATS = 1 << 28;

/* Reads 1 GiB, which also leaves nothing of anyone's data in L2. */
static void sweep_memory(void)
{
    static float *values = random_floats(SWEPT_FLOATS);

    read_all<<<SWEPT_FLOATS / 4 / THREADS, THREADS>>>((float4 *)values);
}

static double time_once(const std::function<void()> &run)
{
    sweep_memory();
    BookTimer timer = book_timer_start();
    run();
    BOOK_CHECK_LAUNCH();
    return book_timer_stop(timer);
}

/* Contenders take turns, so that a drift in the card's clock touches all alike. */
static void time_in_turns(std::vector<Contender> &contenders)
{
    std::vector<std::vector<double>> times(contenders.size());

    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < contenders.size(); i++)
            times[i].push_back(time_once(contenders[i].run));
    for (size_t i = 0; i < contenders.size(); i++) {
        std::sort(times[i].begin(), times[i].end());
        contenders[i].ms = times[i][ROUNDS / 2];
    }
}

static double measured_rate(double work, const std::function<void()> &run)
{
    std::vector<Contender> alone = {{"", run}};

    time_in_turns(alone);
    return rate_of(work, alone[0].ms);
}

/* ---- Ceilings ---- */

Ceiling memory_ceiling(void)
{
    return {"GB/s", measured_rate(SWEPT_FLOATS * sizeof(float), sweep_memory)};
}

enum { CHAINS = 8, LINKS = 1 << 14 };

/* Independent chains of multiply-adds, and nothing else. */
__global__ static void multiply_add(float *sink, float factor)
{
    float chains[CHAINS], total = 0;

    for (int i = 0; i < CHAINS; i++)
        chains[i] = threadIdx.x + i;
#pragma unroll 128
    for (int link = 0; link < LINKS; link++)
        for (float &chain : chains)
            chain = chain * factor + 1;
    for (float chain : chains)
        total += chain;
    if (total < 0)
        *sink = total;
}

Ceiling arithmetic_ceiling(void)
{
    float *sink = random_floats(1);
    int sms;

    HANDLE_ERROR(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0));
    int blocks = 24 * sms; /* Whole waves, whether an SM holds 4, 6 or 8 of them. */
    return {"GFLOP/s", measured_rate(2.0 * CHAINS * LINKS * THREADS * blocks,
                                     [=] { multiply_add<<<blocks, THREADS>>>(sink, 0.5f); })};
}

/* ---- Races ---- */

static std::vector<float> result_of(const Race &race, const Contender &contender)
{
    std::vector<float> result(race.output_count);
    size_t bytes = result.size() * sizeof(float);

    HANDLE_ERROR(cudaMemset(race.output, 0xff, bytes)); /* NaNs */
    contender.run();
    HANDLE_ERROR(cudaMemcpy(result.data(), race.output, bytes, cudaMemcpyDeviceToHost));
    return result;
}

static void check(const Race &race, const Contender &contender, const std::vector<float> &expected)
{
    std::vector<float> got = result_of(race, contender);

    for (size_t i = 0; i < got.size(); i++) {
        if (fabsf(got[i] - expected[i]) <= race.tolerance)
            continue;
        fprintf(stderr, "%s: element %zu is %.9g from '%s', but %.9g from %s\n", race.title, i,
                got[i], contender.name, expected[i], race.contenders[0].name);
        exit(EXIT_FAILURE);
    }
}

void race_run(Race &race)
{
    std::vector<float> expected = result_of(race, race.contenders[0]);

    for (size_t i = 1; i < race.contenders.size(); i++)
        check(race, race.contenders[i], expected);
    time_in_turns(race.contenders);
}
