// Races within a block, and the idioms that look like them.
#include "kernels.h"

TWINS(reversal_has_no_barrier, 2, 128) {
    __shared__ int tile[128];
    tile[T] = in[I];
    if (FIXED) __syncthreads();
    out[I] = tile[127 - T]; // FINDS race: of shared array 'tile' ... wrote it at line ... read it at line ... until the others have stored
}
TWINS(lanes_of_one_warp_exchange_without_syncwarp, 1, 32) {
    __shared__ int tile[32];
    tile[T] = in[T];
    if (FIXED) __syncwarp();
    out[T] = tile[T ^ 1]; // FINDS race: Even the lanes of a warp
}
TWINS(syncwarp_is_used_between_warps, 1, 64) {
    __shared__ int tile[64];
    tile[T] = in[T];
    if (FIXED) __syncthreads(); else __syncwarp();
    out[T] = tile[(T + 1) % 64]; // FINDS race: shared array 'tile'
}
TWINS(syncwarp_masks_leave_the_partners_apart, 1, 32) {
    __shared__ int tile[32];
    tile[T] = in[T];
    __syncwarp(T < 16 ? 0xffff : 0xffff0000);
    out[T] = tile[T ^ (FIXED ? 8 : 16)]; // FINDS race
}
TWINS(fence_is_used_as_a_barrier, 1, 64) {
    __shared__ int tile[64];
    tile[T] = in[T];
    if (FIXED) __syncthreads(); else __threadfence_block();
    out[T] = tile[63 - T]; // FINDS race
}
TWINS(tree_has_its_barrier_after_the_loop, 2, 256) {
    __shared__ int cache[256];
    cache[T] = in[I];
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s /= 2) {
        if (T < s) cache[T] += cache[T + s]; // FINDS race: __syncthreads()
        if (FIXED) __syncthreads();
    }
    __syncthreads();
    if (T == 0) out[blockIdx.x] = cache[0];
}
TWINS(scan_updates_in_place, 1, 64) {
    __shared__ int sums[64];
    sums[T] = in[T];
    for (int d = 1; d < 64; d *= 2) {
        __syncthreads();
        int left = T >= d ? sums[T - d] : 0; // FINDS race: 'sums'
        if (FIXED) __syncthreads();
        sums[T] += left;
    }
    out[T] = sums[T];
    assert(!FIXED || out[T] == SUM_OF(T + 1));
}
TWINS(warp_tail_reads_and_writes_between_syncwarps, 1, 32) {
    __shared__ int cache[64];
    int v = cache[T] = in[T];
    cache[T + 32] = 0;
    __syncwarp();
    for (int s = 16; s > 0; s /= 2) {
        v += cache[T + s]; // FINDS race
        if (FIXED) __syncwarp();
        cache[T] = v;
        __syncwarp();
    }
    if (T == 0) out[0] = v;
}
TWINS(volatile_maximum_relies_on_lockstep, 1, 32) {
    __shared__ volatile int best[32];
    best[T] = in[T];
    __syncwarp();
    for (int s = 16; s > 0; s /= 2) {
        if (T < s && best[T + s] > best[T]) best[T] = best[T + s]; // FINDS race
        if (FIXED) __syncwarp();
    }
    if (T == 0) out[0] = best[0];
}
TWINS(volatile_is_used_as_a_barrier_between_warps, 1, 128) {
    __shared__ volatile int best[128];
    best[T] = in[T];
    __syncthreads();
    for (int s = 64; s >= 32; s /= 2) {
        if (T < s && best[T + s] > best[T]) best[T] = best[T + s]; // FINDS race
        if (FIXED) __syncthreads();
    }
    if (T < 32) out[T] = best[T];
}
TWINS(broadcast_has_no_barrier, 1, 64) {
    __shared__ int scale;
    if (T == 0) scale = in[5];
    if (FIXED) __syncthreads();
    out[T] = in[T] * scale; // FINDS race: shared variable 'scale'
}
TWINS(broadcast_is_selected_by_another_thread, 1, 64) {
    __shared__ int carry;
    if (T == 0) carry = in[5];
    out[T] = in[T] + (T == (FIXED ? 0 : 40) ? 3 * carry : 0); // FINDS race: thread 40 of block 0 read
}
TWINS(counter_is_zeroed_with_no_barrier, 1, 128) {
    __shared__ int count;
    if (T == 0) count = 0; // FINDS race: atomically updated it
    if (FIXED) __syncthreads();
    atomicAdd(&count, in[T]);
    __syncthreads();
    if (T == 0) out[0] = count;
}
TWINS(every_thread_zeroes_the_counter_with_no_barrier, 1, 64) {
    __shared__ int count;
    count = 0; // FINDS race
    if (FIXED) __syncthreads(); else __syncwarp();
    atomicAdd(&count, in[T]);
    __syncthreads();
    out[T] = count;
}
TWINS(bins_are_merged_before_all_are_counted, 2, 128) {
    __shared__ int bins[8];
    if (T < 8) bins[T] = 0;
    __syncthreads();
    atomicAdd(&bins[in[I] % 8], 1);
    if (FIXED) __syncthreads();
    if (T < 8) atomicAdd(&out[T], bins[T]); // FINDS race: 'bins'
}
TWINS(maximum_is_read_before_all_have_offered, 1, 128, optimised) {
    __shared__ int best;
    if (T == 0) best = 0;
    __syncthreads();
    atomicMax(&best, in[T]);
    if (FIXED) __syncthreads();
    if (T == 0) atomicMax(out, best); // FINDS race: 'best'
}
TWINS(shared_counter_is_incremented_plainly, 1, 32) {
    __shared__ int count;
    if (T == 0) count = 0;
    __syncthreads();
    if (FIXED) atomicAdd(&count, 1); else count++; // FINDS race: atomicAdd
    __syncthreads();
    out[T] = count;
}
TWINS(temporary_is_shared_by_mistake, 1, 64) {
    __shared__ int temporary[64];
    temporary[FIXED ? T : 0] = in[T]; // FINDS race: element of its own
    __syncthreads();
    out[T] = temporary[FIXED ? T : 0];
}
TWINS(tile_is_indexed_by_x_alone, 1, 8x8) {
    __shared__ int tile[8][8];
    tile[FIXED ? threadIdx.y : 0][T] = in[threadIdx.y * 8 + T]; // FINDS race: thread (
    __syncthreads();
    out[threadIdx.y * 8 + T] = tile[0][7 - T];
}
TWINS(helper_is_called_twice_on_one_buffer, 1, 64) {
    struct Helper {
        static __device__ int block_sum(int v) {
            __shared__ int partial[2];
            v = __reduce_add_sync(FULL, v);
            if (FIXED) __syncthreads();
            if (LANE == 0) partial[T / 32] = v;
            __syncthreads();
            return partial[0] + partial[1]; // FINDS race: 'partial'
        }
    };
    int sum = Helper::block_sum(in[T]);
    out[T] = sum + Helper::block_sum(in[T] * in[T]);
}
TWINS(flag_is_reset_while_others_test_it, 1, 64) {
    __shared__ bool changed;
    int v = in[T];
    do {
        if (FIXED) __syncthreads();
        if (T == 0) changed = false;
        __syncthreads(); // FINDS? barrier
        if (v > 1) v /= 2, changed = true;
        __syncthreads();
    } while (changed); // FINDS race: 'changed' ... after the reads too
    out[T] = v;
}
TWINS(bit_flags_share_a_word, 1, 32) {
    if (FIXED) atomicOr(out, 1 << T); else out[0] |= 1 << T; // FINDS race: element 0 of 'out'
}
TWINS(byte_is_written_under_anothers_word, 1, 64) {
    __shared__ __align__(4) unsigned char bytes[64];
    bytes[T] = in[T];
    if (FIXED) __syncthreads();
    if (T % 4 == 0) out[T] = *(int *)&bytes[T]; // FINDS race: 'bytes'
}
TWINS(global_memory_is_shifted_in_place, 1, 64) {
    out[T] = in[T];
    __syncthreads();
    int right = out[T + 1]; // FINDS race: of 'out'
    if (FIXED) __syncthreads();
    out[T] = right;
}
TWINS(two_extern_arrays_are_one, 1, 64, 512) {
    extern __shared__ int first[];
    extern __shared__ int second[];
    first[T] = in[T]; // FINDS race
    second[FIXED ? 127 - T : 63 - T] = -in[T]; // FINDS race
    __syncthreads();
    out[T] = first[T];
}
TWINS(only_the_last_element_races, 1, 1024) {
    __shared__ int tile[1024];
    tile[T] = in[T];
    out[T] = tile[T == 1023 && !FIXED ? in[0] : T]; // FINDS race: element 1 of ... thread 1023 of block 0 read
}
TWINS(one_of_many_readers_is_not_waited_for, 1, 128) {
    __shared__ int value;
    if (T == 0) value = in[0];
    __syncthreads();
    out[T] = value; // FINDS race
    if (FIXED) __syncthreads(); else __syncwarp();
    if (T == 0) value = in[1];
    __syncthreads();
    out[T] += value;
}
TWINS(named_barrier_covers_the_wrong_warps, 1, 128) {
    __shared__ int tile[128];
    tile[T] = in[T];
    asm volatile("bar.sync %0, 64;" ::"r"(1 + T / 64) : "memory");
    out[T] = tile[T ^ (FIXED ? 32 : 64)]; // FINDS race
}

CORRECT(neighbouring_bytes_and_shorts_are_apart, 1, 64) {
    __shared__ char bytes[64];
    bytes[T] = in[T];
    ((short *)out)[T] = bytes[T];
}
CORRECT(many_threads_raise_one_flag, 4, 64) {
    __shared__ int found;
    found = 0;
    __syncthreads();
    if (in[I] % 3 == 0) found = 1;
    __syncthreads();
    if (found) out[0] = 1;
}
CORRECT(every_thread_stores_and_reads_the_same_value, 2, 64) {
    __shared__ int base;
    base = in[blockIdx.x];
    out[I] = in[T] + ((volatile int *)&base)[0];
}
CORRECT(halo_is_loaded_twice_with_the_same_values, 2, 64) {
    __shared__ int tile[66];
    for (int k = 0; k < 3; k++) tile[T + k] = in[I + k];
    __syncthreads();
    out[I] = tile[T] + tile[T + 1] + tile[T + 2];
}
CORRECT(only_the_writer_selects_the_shared_value, 1, 64) {
    __shared__ int carry;
    if (T == 0) carry = 0;
    for (int round = 0; round < in[3]; round++) {
        int v = in[round * 64 + T];
        v += T == 0 ? carry : 0;
        out[round * 64 + T] = v;
        if (T == 0) carry = v;
    }
}
CORRECT(a_vector_load_may_span_a_member_that_another_writes, 1, 64) {
    __shared__ int4 box;
    if (T == 0) box = make_int4(in[0], in[1], in[2], in[3]);
    __syncthreads();
    if (T == 40) box.z = in[9];
    out[T] = box.x + box.y + box.w;
    __syncthreads();
    out[T] += box.z;
}
struct __align__(4) Flags {
    char mine, theirs, ours, spare;
};
CORRECT(a_byte_may_be_loaded_as_its_word, 1, 64) {
    __shared__ Flags flags[32];
    if (T < 32) flags[T] = {1, 2, 3, 4};
    __syncthreads();
    if (T >= 32) {
        flags[T - 32].theirs = in[T];
    } else {
        const Flags &own = flags[T];
        out[T] = own.mine + own.ours + own.spare;
    }
}
CORRECT(double_buffering_needs_one_barrier, 1, 64) {
    __shared__ int buffers[2][64];
    int v = in[T];
    for (int step = 0; step < in[6]; step++) {
        buffers[step % 2][T] = v;
        __syncthreads();
        v = buffers[step % 2][(T + 1) % 64];
    }
    out[T] = v;
    assert(v == (T + 7) % 64 + 1);
}
CORRECT(bitonic_sort, 1, 128) {
    __shared__ int keys[128];
    keys[T] = in[T] * 37 % 128;
    __syncthreads();
    for (int k = 2; k <= 128; k *= 2)
        for (int j = k / 2; j > 0; j /= 2) {
            int other = T ^ j;
            if (other > T && (keys[T] > keys[other]) == !(T & k)) {
                int kept = keys[T];
                keys[T] = keys[other];
                keys[other] = kept;
            }
            if (j > 16 || j == 1) __syncthreads(); else __syncwarp();
        }
    out[T] = keys[T];
    assert(keys[T] == T);
}
CORRECT(shrinking_masks_in_a_warp_tail, 1, 32) {
    __shared__ int cache[32];
    cache[T] = in[T];
    __syncwarp();
    for (int s = 16; T < s; s /= 2) {
        cache[T] += cache[T + s];
        __syncwarp((1u << s) - 1);
    }
    if (T == 0) out[0] = cache[0], assert(cache[0] == SUM_OF(32));
}
CORRECT(syncwarp_in_both_arms, 1, 32) {
    __shared__ int tile[32];
    if (T % 2) {
        tile[T] = in[T];
        __syncwarp();
        out[T] = tile[T - 1];
    } else {
        tile[T] = -in[T];
        __syncwarp();
        out[T] = 2 * tile[T + 1];
    }
}
CORRECT(slots_are_handed_out_by_an_atomic, 2, 128) {
    __shared__ int queue[128], length, base;
    if (T == 0) length = 0;
    __syncthreads();
    if (in[I] % 2) queue[atomicAdd(&length, 1)] = 7;
    __syncthreads();
    if (T == 0) base = atomicAdd(&out[N - 1], length);
    __syncthreads();
    if (T < length) out[base + T] = queue[T];
}
CORRECT(producer_and_consumer_warps, 1, 64) {
    __shared__ int slot[32];
    for (int round = 0; round < 3; round++) {
        if (T < 32) {
            slot[T] = in[round * 32 + T];
            asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            out[T] += slot[63 - T];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
}
CORRECT(lock_in_shared_memory, 1, 64) {
    __shared__ int lock, total;
    if (T == 0) lock = total = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1) != 0) {}
    __threadfence_block();
    total += in[T];
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    assert(total == SUM_OF(64));
}
CORRECT(warps_take_turns_by_a_volatile_flag, 1, 128) {
    __shared__ volatile int turn, total;
    if (T == 0) turn = total = 0;
    __syncthreads();
    if (LANE == 0) {
        while (turn != T / 32) {}
        total = total * 10 + T / 32;
        __threadfence_block();
        turn = T / 32 + 1;
    }
    __syncthreads();
    assert(total == 123);
}
CORRECT(volatile_flag_stops_a_search_early, 1, 128) {
    __shared__ volatile int found;
    if (T == 0) found = 0;
    __syncthreads();
    for (int i = T; i < N && !found; i += 128)
        if (in[i] == 300) found = 1, out[0] = i;
}
TWINS(only_the_last_unrolled_load_meets_a_store, 1, 64) {
    __shared__ int tile[36];
    if (T < 36) tile[T] = in[T];
    __syncthreads();
    if (T == 40) tile[34] = 0; // FINDS? race
    if (FIXED) __syncthreads();
    if (T < 32) out[T] = tile[T] + tile[T + 1] + tile[T + 2] + tile[T + 3]; // FINDS race: element 34
}
TWINS(maximum_is_kept_by_an_exchange, 2, 64, optimised) {
    if (in[I] > out[0]) { // FINDS race: decide by what the atomic returns
        if (FIXED) atomicMax(out, in[I]); else atomicExch(out, in[I]);
    }
}
CORRECT(flag_is_looked_at_before_it_is_raised, 2, 64) {
    if (!out[0]) atomicExch(out, 1);
}
TWINS(broadcast_is_read_in_the_other_arm, 1, 64) {
    __shared__ int base;
    if (T == 0) base = in[64];
    if (FIXED) __syncthreads();
    out[T] = base; // FINDS race: until the others have stored
}
