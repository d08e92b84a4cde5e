// Barriers that only some threads reach, and warp masks.
#include "kernels.h"

TWINS(barrier_is_inside_the_trees_if, 2, 256) {
    __shared__ int cache[256];
    cache[T] = in[I];
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s /= 2) {
        if (T < s) {
            cache[T] += cache[T + s];
            if (!FIXED) __syncthreads(); // FINDS barrier: only some threads reach __syncthreads() ... move it out of the if
        }
        if (FIXED) __syncthreads();
    }
    if (T == 0) out[blockIdx.x] = cache[0];
}
TWINS(barrier_is_inside_an_unrolled_trees_if, 2, 64) {
    __shared__ int cache[64];
    cache[threadIdx.x] = in[I];
    __syncthreads();
    for (unsigned s = 32; s > 0; s /= 2) {
        if (threadIdx.x < s) {
            cache[threadIdx.x] += cache[threadIdx.x + s];
            if (!FIXED) __syncthreads(); // FINDS barrier
        }
        if (FIXED) __syncthreads();
    }
    if (threadIdx.x == 0) out[blockIdx.x] = cache[0];
}
TWINS(barrier_is_inside_the_loaders_if, 1, 128) {
    __shared__ int table[32];
    if (T < 32) {
        table[T] = in[T];
        if (!FIXED) __syncthreads(); // FINDS barrier: went around it
    }
    if (FIXED) __syncthreads();
    out[T] = table[T % 32]; // FINDS race
}
TWINS(barrier_is_skipped_before_a_loop, 1, 128) {
    __shared__ int table[32];
    if (T < 32) {
        table[T] = in[T];
        if (!FIXED) __syncthreads(); // FINDS barrier
    }
    if (FIXED) __syncthreads();
    for (int i = T; i < in[500]; i += 128) out[i] = table[i % 32]; // FINDS race
}
TWINS(barrier_is_skipped_before_a_guarded_store, 1, 128) {
    __shared__ int table[32];
    if (T < 32) {
        table[T] = in[T];
        if (!FIXED) __syncthreads(); // FINDS barrier
    }
    if (FIXED) __syncthreads();
    if (in[T] <= 128)
        out[T] = table[T % 32]; // FINDS race
}
TWINS(barrier_is_in_one_arm_only, 1, 128) {
    __shared__ int table[64];
    if (T < 64) table[T] = in[T];
    if (FIXED) __syncthreads();
    if (T < 64) {
        if (!FIXED) __syncthreads(); // FINDS barrier
        out[T] = table[63 - T];
    } else {
        atomicAdd(&out[T], table[T - 64]); // FINDS race
    }
}
TWINS(rounds_differ_between_threads, 1, 64) {
    __shared__ int tile[64];
    int sum = 0;
    for (int i = T; i < (FIXED ? 128 : in[99]); i += 64) {
        tile[T] = in[i];
        __syncthreads(); // FINDS barrier
        sum += tile[T ^ 1];
        __syncthreads(); // FINDS barrier
    }
    out[T] = sum;
}
TWINS(continue_skips_the_barrier, 1, 64) {
    int sum = 0;
    for (int round = 0; round < in[3]; round++) {
        if (!FIXED && in[T] % 4 == 0 && round == 1) continue;
        sum += in[round];
        __syncthreads(); // FINDS barrier
    }
    out[T] = sum;
}
TWINS(guard_holds_the_first_of_two_barriers, 1, 64) {
    __shared__ int tile[64];
    if (FIXED || T < 50) {
        tile[T] = in[T];
        __syncthreads(); // FINDS barrier: different barriers
    }
    int v = T < 50 ? tile[49 - T] : 0;
    __syncthreads();
    out[T] = v;
}
TWINS(helper_with_a_barrier_is_called_by_some, 1, 64) {
    struct Helper {
        static __device__ __noinline__ int mirror(int v) {
            __shared__ int tile[64];
            tile[T] = v;
            __syncthreads(); // FINDS barrier
            return tile[T ^ 31];
        }
    };
    int v = in[T];
    if (FIXED || T < 32) v = Helper::mirror(v);
    out[T] = v;
}
TWINS(counting_barrier_is_inside_an_if, 1, 64) {
    int count = 0;
    if (FIXED || in[T] > 10) count = __syncthreads_count(in[T] % 2); // FINDS barrier
    out[T] = count;
}
TWINS(full_mask_is_used_by_half_a_warp, 1, 32) {
    int v = in[T];
    if (T < 16) v += __shfl_xor_sync(FIXED ? 0xffff : FULL, v, 1); // FINDS barrier: a shuffle ... mask
    out[T] = v;
}
TWINS(full_mask_waits_while_others_are_at_a_barrier, 1, 32) {
    int v = in[T];
    if (T < 16) v = __ballot_sync(FIXED ? 0xffff : FULL, v % 2); // FINDS barrier: never join it ... lane 16 is in the mask
    __syncthreads();
    out[T] = v;
}
TWINS(shuffle_reads_lanes_that_returned, 1, 32) {
    if (!FIXED && T >= 20) return;
    int v = T < 20 ? in[T] : 0;
    for (int d = 16; d > 0; d /= 2)
        v += __shfl_down_sync(FULL, v, d); // FINDS barrier: not taking part
    if (T == 0) out[0] = v;
}
TWINS(shuffle_reads_past_a_short_block, 1, 24) {
    int v = in[T];
    for (int d = 16; d > 0; d /= 2) {
        int other = __shfl_down_sync(0xffffff, v, d); // FINDS barrier: not taking part
        if (!FIXED || T + d < 24) v += other;
    }
    if (T == 0) out[0] = v, assert(!FIXED || v == SUM_OF(24));
}
TWINS(shuffle_reads_outside_its_mask, 1, 32) {
    if (T < 16) out[T] = __shfl_sync(0xffff, in[T], FIXED ? 15 : 16); // FINDS barrier: lane 16
}
TWINS(mask_has_too_few_digits, 1, 32) {
    out[T] = __any_sync(FIXED ? FULL : 0xfffffff, in[T] > 5); // FINDS barrier: lane 28 ... 0x0fffffff
}
TWINS(syncwarp_is_inside_an_if, 1, 32) {
    __shared__ int tile[16];
    if (T < 16) {
        tile[T] = in[T];
        if (!FIXED) __syncwarp(); // FINDS barrier: __syncwarp()
    }
    if (FIXED) __syncwarp();
    out[T] = tile[T / 2]; // FINDS race
}

CORRECT(spare_threads_return_before_a_loop_of_barriers, 2, 64) {
    __shared__ int tile[64];
    if (I >= 100) return;
    for (int round = 0; round < in[2]; round++) {
        tile[T] = in[I] + round;
        __syncthreads();
        out[I] += tile[T ^ 1];
        __syncthreads();
    }
}
CORRECT(spare_threads_write_and_then_return, 1, 64) {
    __shared__ int tile[64];
    if (T >= 40) {
        out[T] = -1;
        return;
    }
    tile[T] = in[T];
    __syncthreads();
    out[T] = tile[39 - T];
}
CORRECT(spare_threads_share_the_last_store_with_the_others, 1, 64) {
    __shared__ int tile[64];
    int *mine = &out[in[T]];
    if (in[T] > 40) {
        *mine = -in[T + 1];
        return;
    }
    tile[T] = in[T];
    __syncthreads();
    *mine = -tile[39 - T];
}
CORRECT(spare_threads_load_and_then_return, 1, 64) {
    __shared__ int tile[64];
    tile[T] = in[T];
    __syncthreads();
    if (T >= 40) return;
    int v = tile[T + 24];
    __syncthreads();
    tile[T] = v;
    __syncthreads();
    out[T] = tile[39 - T];
}
CORRECT(threads_return_as_the_tree_narrows, 1, 128) {
    __shared__ int cache[128];
    cache[T] = in[T];
    for (int s = blockDim.x / 2; s > 0; s /= 2) {
        __syncthreads();
        if (T >= s) return;
        cache[T] += cache[T + s];
    }
    out[0] = cache[0];
    assert(out[0] == SUM_OF(128));
}
CORRECT(threads_return_from_a_helper_that_ends_the_kernel, 1, 64) {
    struct Helper {
        static __device__ void body(const int *in, int *out) {
            __shared__ int tile[64];
            if (T >= 40) return;
            tile[T] = in[T];
            __syncthreads();
            out[T] = tile[39 - T];
        }
    };
    Helper::body(in, out);
}
CORRECT(whole_blocks_take_different_barriers, 4, 64) {
    __shared__ int tile[64];
    tile[T] = in[I];
    if (blockIdx.x % 2) {
        __syncthreads();
        out[I] = tile[63 - T];
    } else if (in[blockIdx.x] > 1) {
        __syncthreads();
        out[I] = -tile[T ^ 32];
    }
    out[I] += 1;
}
CORRECT(compiler_may_copy_a_loop_of_barriers, 1, 64) {
    __shared__ int tile[64];
    bool is_edge = in[T] > 50;
    int sum = 0;
    for (int round = 0; round < in[4]; round++) {
        tile[T] = is_edge ? 0 : in[round * 64 + T];
        __syncthreads();
        if (!is_edge) sum += tile[63 - T];
        __syncthreads();
    }
    if (!is_edge) out[T] = sum;
}
CORRECT(inner_loops_differ_between_barriers, 1, 64) {
    for (int round = 0; round < in[3]; round++) {
        for (int k = 0; k < in[T] % 5; k++) out[T] += k;
        if (round % 2) continue;
        for (int k = 0; k < in[round]; k++) __syncthreads();
    }
}
CORRECT(loop_ends_when_no_thread_has_work, 1, 96) {
    int v = in[T], rounds = 0;
    while (__syncthreads_or(v > 1)) v /= 2, rounds++;
    out[T] = rounds + __syncthreads_count(T < 10) + __syncthreads_and(v <= 1);
    assert(out[T] == 17);
}
CORRECT(mask_comes_from_a_ballot, 1, 64) {
    unsigned mask = __ballot_sync(FULL, T < 45);
    int v = in[T];
    if (T < 45)
        for (int d = 16; d > 0; d /= 2) {
            int other = __shfl_down_sync(mask, v, d);
            if (LANE + d < 32 && mask >> (LANE + d) & 1) v += other;
        }
    if (LANE == 0) atomicAdd(out, v);
    __syncthreads();
    assert(out[0] == SUM_OF(45));
}
CORRECT(first_warp_finishes_a_block_sum, 2, 256) {
    __shared__ int partial[32];
    int v = in[I];
    for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(FULL, v, d);
    if (LANE == 0) partial[T / 32] = v;
    __syncthreads();
    if (T < 8) {
        v = partial[T];
        for (int d = 4; d > 0; d /= 2) v += __shfl_down_sync(0xff, v, d);
        if (T == 0) out[blockIdx.x] = v;
    }
}
CORRECT(full_mask_in_a_block_smaller_than_a_warp, 1, 16) {
    int v = in[T];
    for (int d = 8; d > 0; d /= 2) v += __shfl_down_sync(FULL, v, d);
    __syncwarp();
    if (T == 0) out[0] = v, assert(v == SUM_OF(16));
}
CORRECT(groups_of_eight_loop_apart, 1, 32) {
    unsigned mask = 0xffu << T / 8 * 8;
    long long v = in[T];
    for (int round = 0; round <= T / 8; round++) v += __shfl_xor_sync(mask, v, 1, 8);
    out[T] = v;
}
CORRECT(atomics_are_aggregated_over_the_active_lanes, 2, 64) {
    if (in[I] % 3) {
        unsigned mask = __match_any_sync(__activemask(), I % 2);
        int leader = __ffs(mask) - 1, base;
        if (LANE == leader) base = atomicAdd(&out[N - 1], __popc(mask));
        out[__shfl_sync(mask, base, leader) + __popc(mask & ((1u << LANE) - 1))] = 1;
    }
}
CORRECT(exited_lanes_do_not_vote, 1, 32) {
    if (T >= 20) return;
    out[T] = __ballot_sync(FULL, in[T] % 2);
    __syncwarp();
    assert(out[T ^ 1] == 0x55555);
}
