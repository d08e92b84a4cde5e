/* What one warp's load costs the L1 and shared-memory pipe, by the pattern of its addresses. */
#include "micro.h"

constexpr int TURNS = 256, UNROLL = 8;

/* Lane l reads element l % columns * across + l / columns * down. */
struct Pattern {
    int columns, across, down;
};

template <int FLOATS, bool SHARED>
static __device__ float load(const float *global, unsigned shared)
{
    float x, y = 0, z = 0, w = 0;
    if (SHARED && FLOATS == 1)
        asm volatile("ld.volatile.shared.f32 %0, [%1];" : "=f"(x) : "r"(shared));
    else if (SHARED && FLOATS == 2)
        asm volatile("ld.volatile.shared.v2.f32 {%0,%1}, [%2];" : "=f"(x), "=f"(y) : "r"(shared));
    else if (SHARED)
        asm volatile("ld.volatile.shared.v4.f32 {%0,%1,%2,%3}, [%4];"
                     : "=f"(x), "=f"(y), "=f"(z), "=f"(w)
                     : "r"(shared));
    else if (FLOATS == 1)
        asm volatile("ld.global.f32 %0, [%1];" : "=f"(x) : "l"(global));
    else if (FLOATS == 2)
        asm volatile("ld.global.v2.f32 {%0,%1}, [%2];" : "=f"(x), "=f"(y) : "l"(global));
    else
        asm volatile("ld.global.v4.f32 {%0,%1,%2,%3}, [%4];"
                     : "=f"(x), "=f"(y), "=f"(z), "=f"(w)
                     : "l"(global));
    return FLOATS == 1 ? x : FLOATS == 2 ? x * y : x * y + z * w;
}

/* `zero` is 0, but the compiler cannot know that the turns read the same addresses. */
template <int FLOATS, bool SHARED>
static __global__ void reread(float *data, Pattern pattern, int zero)
{
    __shared__ float4 cells[SHARED ? 2048 : 1];
    int lane = threadIdx.x % 32;
    int at =
        (lane % pattern.columns * pattern.across + lane / pattern.columns * pattern.down) * FLOATS;
    const float *global = data + at;
    unsigned shared = __cvta_generic_to_shared(cells) + at * 4;
    float sum = 0;

#pragma unroll 1
    for (int turn = 0; turn < TURNS; turn++, global += zero, shared += zero)
#pragma unroll
        for (int i = 0; i < UNROLL; i++)
            sum += load<FLOATS, SHARED>(global + i * 32, shared + i * 128);
    keep(data, sum);
}

template <int FLOATS, bool SHARED> static void measure(const Bench &bench, Pattern pattern)
{
    double ms =
        device_ms([&] { reread<FLOATS, SHARED><<<2 * bench.sms, 1024>>>(bench.data, pattern, 0); });
    row(ms * bench.cycles_per_ms / (64 * TURNS * UNROLL), "cycles a warp an SM",
        "%s load of %d bytes, %d columns %d apart, rows %d apart", SHARED ? "shared" : "L1",
        FLOATS * 4, pattern.columns, pattern.across, pattern.down);
}

void measure_banks(const Bench &bench)
{
    const Pattern both[] = {{32, 0, 0}, {32, 1, 0}, {32, 2, 0},  {16, 1, 0}, {16, 0, 1},
                            {16, 0, 4}, {16, 0, 8}, {16, 0, 32}, {8, 1, 0},  {8, 0, 1},
                            {4, 1, 0},  {4, 0, 1},  {2, 1, 0},   {2, 0, 1},  {16, 2, 0},
                            {8, 2, 0},  {32, 8, 0}, {32, 32, 0}, {32, 33, 0}};
    const Pattern far[] = {{16, 0, 2048}, {16, 1, 2048}, {8, 0, 2048},  {8, 1, 2048}, {16, 2048, 0},
                           {16, 2048, 1}, {32, 2048, 0}, {32, 2049, 0}, {32, 2056, 0}};

    for (Pattern pattern : both) {
        measure<1, true>(bench, pattern), measure<2, true>(bench, pattern),
            measure<4, true>(bench, pattern);
        measure<1, false>(bench, pattern), measure<4, false>(bench, pattern);
    }
    for (Pattern pattern : far)
        measure<1, false>(bench, pattern);
}
