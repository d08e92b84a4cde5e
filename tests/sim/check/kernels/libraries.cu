// Cooperative groups, asynchronous copies, half precision and the mathematical functions.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "kernels.h"

namespace cg = cooperative_groups;

TWINS(tile_is_synchronised_in_place_of_the_block, 1, 64) {
    __shared__ int tile[64];
    cg::thread_block block = cg::this_thread_block();
    tile[T] = in[T];
    if (FIXED) block.sync(); else cg::tiled_partition<32>(block).sync();
    out[T] = tile[63 - T]; // FINDS race: 'tile'
}
TWINS(block_is_synchronised_by_some, 1, 64) {
    if (FIXED || T < 32) cg::this_thread_block().sync(); // FINDS barrier
    out[T] = in[T];
}
TWINS(block_is_synchronised_in_place_of_the_grid, 4, 64, cooperative) {
    fresh[I] = in[I];
    if (FIXED) cg::this_grid().sync(); else cg::this_thread_block().sync();
    out[I] = fresh[255 - I]; // FINDS race
}
TWINS(grid_is_synchronised_in_a_plain_launch, 2, 32) {
    if (!FIXED) cg::this_grid().sync(); // FINDS bad-launch: cudaLaunchCooperativeKernel
}
TWINS(flag_is_relaxed_where_it_must_release, 2, 1) {
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(out[N - 1]);
    if (blockIdx.x == 0) {
        fresh[0] = in[4];
        flag.store(1, FIXED ? cuda::memory_order_release : cuda::memory_order_relaxed);
    } else {
        while (flag.load(cuda::memory_order_acquire) == 0) {}
        out[0] = fresh[0]; // FINDS race
    }
}
TWINS(copy_is_never_waited_for, 1, 64) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[T], &in[T], 4);
    __pipeline_commit();
    if (FIXED) __pipeline_wait_prior(0);
    __syncthreads();
    out[T] = tile[63 - T]; // FINDS race: had not been waited for
}
TWINS(wait_leaves_the_needed_copy_in_flight, 1, 32) {
    __shared__ int tiles[2][32];
    for (int k = 0; k < 2; k++) {
        __pipeline_memcpy_async(&tiles[k][T], &in[k * 32 + T], 4);
        __pipeline_commit();
    }
    __pipeline_wait_prior(1);
    out[T] = 2 * tiles[FIXED ? 0 : 1][T]; // FINDS race: asynchronous copy
    __pipeline_wait_prior(0);
}
TWINS(barrier_comes_before_the_wait_for_a_copy, 1, 64) {
    __shared__ int tile[64];
    __pipeline_memcpy_async(&tile[T], &in[T], 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    if (FIXED) __syncthreads();
    out[T] = tile[63 - T]; // FINDS race
}
TWINS(half_pair_starts_at_an_odd_element, 1, 32) {
    __half2 pair = *(const __half2 *)((const __half *)in + 2 * T + !FIXED); // FINDS misaligned
    *(__half2 *)&out[T] = __hadd2(pair, pair);
}

CORRECT(tiles_reduce_scan_and_shuffle, 1, 128) {
    cg::thread_block block = cg::this_thread_block();
    auto eight = cg::tiled_partition<8>(block);
    auto warp = cg::tiled_partition<32>(block);
    assert(cg::reduce(eight, 1.5f, cg::plus<float>()) == 12);
    assert(cg::reduce(warp, in[T], cg::greater<int>()) == T / 32 * 32 + 32);
    assert(cg::inclusive_scan(warp, in[LANE]) == SUM_OF(LANE + 1));
    assert(eight.shfl(T, 3) == T / 8 * 8 + 3 && eight.ballot(T % 2) == 0xaa);
    if (T % 3 == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        int count = cg::reduce(active, 1, cg::plus<int>());
        if (active.thread_rank() == 0) atomicAdd(out, count);
    }
}
CORRECT(tiles_span_several_warps, 1, 256) {
    __shared__ int tile[256];
    auto pair = cg::tiled_partition<64>(cg::this_thread_block());
    tile[T] = in[T];
    pair.sync();
    out[T] = tile[T ^ 32] + cg::reduce(pair, 1, cg::plus<int>());
    assert(out[T] == (T ^ 32) + 65);
}
CORRECT(grid_is_synchronised_in_a_loop, 6, 64, cooperative) {
    int v = in[I];
    for (int round = 0; round < 3; round++) {
        fresh[I] = v;
        cg::this_grid().sync();
        v = fresh[(I + 64) % 384];
        cg::this_grid().sync();
    }
    assert(v == (I + 192) % 384 + 1);
}
CORRECT(group_copies_asynchronously, 1, 64) {
    __shared__ __align__(16) int tile[200];
    cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, tile, in, sizeof tile);
    cg::wait(block);
    assert(tile[199 - T] == 200 - T);
}
CORRECT(barrier_object_waits_for_copies, 1, 64) {
    __shared__ __align__(16) int tile[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> ready;
    cg::thread_block block = cg::this_thread_block();
    if (T == 0) init(&ready, 64);
    block.sync();
    for (int round = 0; round < 3; round++) {
        cuda::memcpy_async(block, tile, in + round * 64, sizeof tile, ready);
        ready.arrive_and_wait();
        assert(tile[63 - T] == round * 64 + 64 - T);
        ready.arrive_and_wait();
    }
}
CORRECT(pipeline_of_two_stages, 1, 64) {
    __shared__ __align__(16) int tiles[2][64];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    cg::thread_block block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    for (int used = 0, fetched = 0; used < 5; used++) {
        for (; fetched < 5 && fetched < used + 2; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % 2], in + fetched * 64, sizeof tiles[0], pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        assert(tiles[used % 2][63 - T] == used * 64 + 64 - T);
        pipeline.consumer_release();
    }
}
CORRECT(half_precision, 2, 32) {
    __half h = __int2half_rn(in[T]);
    __half2 pair = __hfma2(__halves2half2(h, -h), __float2half2_rn(0.5f), __float2half2_rn(1));
    assert(__low2float(pair) == (T + 3) / 2.0f && __high2float(pair) == (1 - T) / 2.0f);
    assert(__half2int_rn(hsqrt(h * h)) == T + 1 && h / h == __half(1) && __hmax(h, -h) == h);
    assert(__half2int_rn(hexp(hlog(h))) == T + 1 && __hisinf(__float2half(70000)));
    assert(__bfloat162float(__float2bfloat16(in[T]) * __float2bfloat16(2)) == 2 * T + 2);
    atomicAdd((__half *)out + T % 2, __half(1));
    atomicAdd((__half2 *)out + 1, __float2half2_rn(1));
    atomicAdd((__nv_bfloat16 *)out + 5, __float2bfloat16(1));
}
CORRECT(one_half_of_a_pair_is_unset, 1, 32) {
    ((__half *)fresh)[2 * T] = in[T];
    __syncthreads();
    __half2 pair = ((__half2 *)fresh)[T];
    out[T] = __low2float(__hmul2(pair, pair));
}
CORRECT(mathematical_functions, 1, 32) {
    float x = in[T] * 0.37f;
    double y = in[T] * 1e7;
    auto near = [](double a, double b, double error) { return fabs(a - b) <= error * fabs(b); };
    assert(near(sinf(x * 1e6f) * sinf(x * 1e6f) + cosf(x * 1e6f) * cosf(x * 1e6f), 1, 1e-6));
    assert(near(sin(y * y) / cos(y * y), tan(y * y), 1e-14) && near(exp(log(y)), y, 1e-14));
    assert(near(powf(x, 3), x * x * x, 1e-6) && near(cbrt(y * y * y), y, 1e-15));
    assert(near(__expf(__logf(x)), x, 1e-5) && near(__fdividef(1, x), rsqrtf(x * x), 1e-6));
    assert(near(erff(x) + erfcf(x), 1, 1e-6) && near(tgammaf(x + 1), x * tgammaf(x), 1e-5));
    assert(near(atan2f(x, x), 0.78539816, 1e-6) && fmodf(in[T], 4) == in[T] % 4);
    assert(__vadd4(in[T], 0xff) == T && __vmaxs2(in[T], -1) == T + 1 && __vsadu4(in[T], 0) == T + 1);
    long long start = clock64();
    while (clock64() - start < 1000000) {}
}
