// Races between blocks, and the ways in which blocks may work together.
#include "kernels.h"

TWINS(blocks_add_plainly_to_one_total, 8, 32) {
    if (T != 0) return;
    if (FIXED) atomicAdd(out, in[I]); else *out += in[I]; // FINDS race: nothing to order the two blocks ... atomicAdd
}
TWINS(volatile_is_used_as_an_atomic, 8, 32) {
    if (T != 0) return;
    if (FIXED) atomicAdd(out, in[I]); else *(volatile int *)out += in[I]; // FINDS race
}
TWINS(volatile_maximum_is_tested_and_then_set, 8, 32) {
    volatile int *best = out;
    if (T != 0) return;
    if (FIXED) atomicMax(out, in[I]); else if (in[I] > *best) *best = in[I]; // FINDS race
}
TWINS(maximum_is_tested_and_then_set, 8, 32) {
    if (T == 0 && in[I] > *out) { // FINDS race
        if (FIXED) atomicMax(out, in[I]); else *out = in[I]; // FINDS race
    }
}
TWINS(index_leaves_out_the_block, 4, 64) {
    out[FIXED ? I : T] = in[I]; // FINDS race: wrote it ... element of its own
}
TWINS(total_is_zeroed_inside_the_kernel, 4, 64) {
    if (!FIXED && I == 0) *out = 0; // FINDS race: before the launch
    __syncthreads();
    atomicAdd(out, in[I]);
}
TWINS(syncthreads_is_used_across_blocks, 4, 64) {
    fresh[I] = in[I];
    __syncthreads();
    out[I] = fresh[FIXED ? I ^ 63 : 255 - I]; // FINDS race: second launch
}
TWINS(stencil_works_in_place, 16, 64) {
    int left = I > 0 ? out[FIXED ? I : I - 1] : 0; // FINDS race
    __syncthreads();
    out[I] = left + in[I];
}
TWINS(total_is_used_before_all_have_added, 4, 64) {
    atomicAdd(&out[N - 1], in[I]);
    __syncthreads();
    out[I] = in[I] * 1000 / (FIXED ? 5 : out[N - 1]); // FINDS race
}
TWINS(block_scoped_atomic_is_shared_by_blocks, 4, 32) {
    atomicAdd_block(&out[FIXED ? blockIdx.x : 0], 1); // FINDS race: scope of a block
}
TWINS(append_reads_the_counter_again, 4, 64) {
    int slot = atomicAdd(&out[N - 1], 1);
    out[FIXED ? slot : out[N - 1] - 1] = 1; // FINDS race
}
TWINS(ticket_is_taken_without_a_fence, 8, 32) {
    if (T != 0) return;
    fresh[blockIdx.x] = in[I];
    if (FIXED) __threadfence();
    if (atomicInc((unsigned *)&out[1], gridDim.x - 1) != gridDim.x - 1) return;
    for (int b = 0; b < gridDim.x; b++)
        out[0] += ((volatile int *)fresh)[b]; // FINDS race: __threadfence()
}
TWINS(fence_has_the_scope_of_a_block, 8, 32) {
    if (T != 0) return;
    fresh[blockIdx.x] = in[I];
    if (FIXED) __threadfence(); else __threadfence_block();
    if (atomicAdd(&out[1], 1) != gridDim.x - 1) return;
    for (int b = 0; b < gridDim.x; b++)
        out[0] += fresh[b]; // FINDS race: __threadfence()
}
TWINS(ticket_does_not_wait_for_the_other_warps, 4, 128) {
    __shared__ bool last;
    fresh[I] = in[I];
    __threadfence();
    if (FIXED) __syncthreads();
    if (T == 0) last = atomicAdd(&out[N - 1], 1) == gridDim.x - 1;
    __syncthreads();
    for (int b = 0; last && b < gridDim.x; b++)
        out[T] += fresh[b * 128 + T]; // FINDS race
}
TWINS(lock_is_released_without_a_fence, 8, 32) {
    if (T != 0) return;
    while (atomicCAS(&out[N - 1], 0, 1) != 0) {}
    out[0] += in[I]; // FINDS race: __threadfence()
    if (FIXED) __threadfence();
    atomicExch(&out[N - 1], 0);
}
TWINS(each_block_has_a_lock_of_its_own, 4, 32) {
    int *lock = &out[N - 1 - (FIXED ? 0 : 16 * blockIdx.x)];
    if (T != 0) return;
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    out[0] += in[I]; // FINDS race
    __threadfence();
    atomicExch(lock, 0);
}
TWINS(flag_is_raised_before_the_data, 2, 32) {
    volatile int *flag = &out[N - 1];
    if (T != 0) return;
    if (blockIdx.x == 0) {
        if (FIXED) fresh[0] = in[4];
        __threadfence();
        *flag = 1;
        if (!FIXED) fresh[0] = in[4];
    } else {
        while (*flag == 0) {}
        __threadfence();
        out[0] = fresh[0]; // FINDS race
    }
}
TWINS(input_is_overwritten_long_after_it_was_read, 2, 32) {
    int sum = 0;
    if (blockIdx.x == 0) sum = out[T]; // FINDS race
    for (int k = 0; k < in[999] * 3; k++) sum += out[512 + (k + T) % 512];
    if (blockIdx.x == 1) out[FIXED ? 32 + T : T] = sum + 1;
    fresh[I] = sum;
}

__device__ unsigned tickets;
CORRECT(last_block_adds_up_and_resets_the_ticket, 8, 64) {
    __shared__ int total;
    __shared__ bool last;
    if (T == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, in[I]);
    __syncthreads();
    if (T == 0) {
        fresh[blockIdx.x] = total;
        __threadfence();
        last = atomicAdd(&tickets, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (!last || T >= 32) return;
    int sum = __reduce_add_sync(FULL, T < gridDim.x ? __ldcg(&fresh[T]) : 0);
    if (T == 0) out[0] = sum, tickets = 0, assert(sum == SUM_OF(512));
}
CORRECT(last_block_reads_a_total_of_atomics, 8, 64) {
    atomicAdd(&out[0], in[I]);
    __threadfence();
    __syncthreads();
    bool last = __syncthreads_or(T == 0 && atomicAdd(&out[1], 1) == gridDim.x - 1);
    if (last && T == 5) out[2] = out[0], out[0] = out[1] = 0, assert(out[2] == SUM_OF(512));
}
CORRECT(partial_sums_are_published_by_atomics, 8, 32) {
    if (T != 0) return;
    atomicExch(&fresh[blockIdx.x], in[I]);
    __threadfence();
    if (atomicAdd(&out[1], 1) != gridDim.x - 1) return;
    for (int b = 0; b < gridDim.x; b++) out[0] += atomicAdd(&fresh[b], 0);
}
CORRECT(every_thread_takes_a_global_lock, 3, 64) {
    while (atomicCAS(&out[N - 1], 0, 1) != 0) {}
    __threadfence();
    out[0] += in[I];
    __threadfence();
    atomicExch(&out[N - 1], 0);
}
CORRECT(lock_is_tried_inside_a_loop, 3, 64) {
    int bucket = I % 5;
    for (bool done = false; !done;) {
        if (atomicExch(&out[512 + bucket], 1) != 0) continue;
        out[bucket] += in[I];
        __threadfence();
        *(volatile int *)&out[512 + bucket] = 0;
        done = true;
    }
}
CORRECT(lock_is_released_by_a_plain_store, 6, 32, optimised) {
    if (T != 0) return;
    while (atomicCAS(&out[N - 1], 0, 1) != 0) {}
    __threadfence();
    out[0] += in[I];
    __threadfence();
    out[N - 1] = 0;
}
CORRECT(one_thread_locks_for_its_block, 6, 64) {
    if (T == 0) while (atomicCAS(&out[N - 1], 0, 1) != 0) __nanosleep(50);
    __syncthreads();
    out[T] += in[I];
    __threadfence();
    __syncthreads();
    if (T == 0) atomicExch(&out[N - 1], 0);
}
CORRECT(ticket_lock, 4, 32) {
    if (T % 8) return;
    int mine = atomicAdd(&out[100], 1);
    while (*(volatile int *)&out[200] != mine) {}
    __threadfence();
    out[0] += in[I];
    __threadfence();
    atomicAdd(&out[200], 1);
}
__device__ double add_by_swapping(double *address, double value) {
    unsigned long long *bits = (unsigned long long *)address, old = *bits, assumed;
    do {
        assumed = old;
        old = atomicCAS(bits, assumed, __double_as_longlong(value + __longlong_as_double(assumed)));
    } while (assumed != old);
    return __longlong_as_double(old);
}
CORRECT(compare_and_swap_loop_starts_from_a_plain_read, 4, 64) {
    add_by_swapping((double *)out, in[I]);
    add_by_swapping((double *)out + 1, -in[I]);
}
CORRECT(float_maximum_rereads_in_its_loop, 4, 64) {
    float mine = in[I] * 37 % 256, *best = (float *)out;
    for (float seen; (seen = *(volatile float *)best) < mine;)
        atomicCAS(out, __float_as_int(seen), __float_as_int(mine));
}
CORRECT(atomic_is_skipped_when_it_cannot_win, 4, 64) {
    struct Helper {
        static __device__ __noinline__ void offer(int *best, int v) { atomicMax(best, v); }
    };
    if (in[I] > out[0]) atomicMax(&out[0], in[I]);
    if (in[I] > out[1]) Helper::offer(&out[1], in[I]);
}
CORRECT(hash_table_claims_slots_by_swapping, 4, 64) {
    int key = in[I] % 50 + 1, slot = key;
    while (out[slot] != key && atomicCAS(&out[slot], 0, key) != 0 && out[slot] != key) slot++;
    atomicAdd(&out[512 + slot], 1);
}
CORRECT(hand_made_grid_barrier, 6, 64) {
    int v = in[I];
    for (int round = 1; round <= 3; round++) {
        fresh[round % 2 * 512 + I] = v;
        __syncthreads();
        if (T == 0) {
            __threadfence();
            atomicAdd(&out[N - 1], 1);
            while (atomicAdd(&out[N - 1], 0) < round * gridDim.x) {}
            __threadfence();
        }
        __syncthreads();
        v = fresh[round % 2 * 512 + (I + 64) % 384];
    }
    out[I] = v;
    assert(v == (I + 192) % 384 + 1);
}
CORRECT(chained_scan_waits_for_the_block_before, 100, 32) {
    __shared__ int place;
    volatile int *ready = out, *sums = fresh;
    if (T != 0) return;
    place = blockIdx.x;
    while (place > 0 && !ready[place - 1]) {}
    sums[place] = in[place] + (place > 0 ? sums[place - 1] : 0);
    __threadfence();
    ready[place] = 1;
    assert(sums[place] == SUM_OF(place + 1));
}
CORRECT(persistent_blocks_take_work_from_a_counter, 4, 32) {
    __shared__ int next;
    for (;;) {
        if (T == 0) next = atomicAdd(&out[N - 1], 32);
        __syncthreads();
        int first = next;
        __syncthreads();
        if (first >= 512) return;
        out[first + T] = in[first + T];
    }
}
CORRECT(tree_is_climbed_by_the_second_child_to_arrive, 4, 32) {
    int node = 128 + I;
    fresh[node] = in[I];
    for (; node > 1; node /= 2) {
        __threadfence();
        if (atomicAdd(&out[node / 2], 1) == 0) return;
        fresh[node / 2] = fresh[node] + fresh[node ^ 1];
    }
    assert(fresh[1] == SUM_OF(128));
}
