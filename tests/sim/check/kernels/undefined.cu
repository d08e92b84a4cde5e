// Values that nothing has set.
#include "kernels.h"

TWINS(accumulator_is_never_zeroed, 1, 32) {
    float sum;
    if constexpr (FIXED) sum = 0;
    for (int k = 0; k < in[T]; k++)
        sum += in[k]; // FINDS uninitialized: never given a value ... does not start as zero
    out[T] = sum;
}
TWINS(accumulator_of_an_unrolled_loop_is_never_zeroed, 1, 32) {
    float sum;
    if constexpr (FIXED) sum = 0;
    for (int k = 0; k < 4; k++)
        sum += in[T + k] * 0.5f; // FINDS uninitialized: never given a value
    out[T] = sum;
}
TWINS(integer_accumulator_of_an_unrolled_loop_is_never_zeroed, 1, 32, debug) {
    int sum;
    if constexpr (FIXED) sum = 0;
    for (int k = 0; k < 4; k++)
        sum += in[T + k]; // FINDS uninitialized
    out[T] = sum;
}
TWINS(running_maximum_has_no_start, 1, 32) {
    int best;
    if constexpr (FIXED) best = 0;
    for (int k = 0; k < in[T]; k++)
        if (in[k] > best) best = in[k]; // FINDS uninitialized
    out[T] = best;
}
TWINS(variable_is_set_on_one_path, 1, 64) {
    int v;
    if constexpr (FIXED) v = 0;
    if (T < 50) v = in[T];
    atomicAdd(out, v); // FINDS uninitialized: atomic ... thread 50
}
TWINS(local_counts_are_never_zeroed, 1, 32) {
    int counts[4];
    for (int k = 0; FIXED && k < 4; k++) counts[k] = 0;
    for (int k = 0; k < in[T]; k++)
        counts[in[k] % 4]++; // FINDS uninitialized: local array ... = {0}
    out[T] = counts[0];
}
TWINS(shared_bins_are_never_zeroed, 2, 64) {
    __shared__ int bins[8];
    if (FIXED && T < 8) bins[T] = 0;
    __syncthreads();
    atomicAdd(&bins[in[I] % 8], 1); // FINDS uninitialized: shared array 'bins' ... atomic
    __syncthreads();
    if (T < 8) atomicAdd(&out[T], bins[T]);
}
TWINS(more_bins_than_threads_to_zero_them, 1, 64) {
    __shared__ int bins[100];
    for (int b = T; b < (FIXED ? 100 : 64); b += 64) bins[b] = 0;
    __syncthreads();
    atomicAdd(&bins[in[T] + 20], 1); // FINDS uninitialized: element 64 of shared array 'bins' (100 ints)
    __syncthreads();
    out[T] = bins[T];
}
TWINS(shared_slot_accumulates_from_nothing, 2, 64, 256) {
    extern __shared__ float slots[];
    if (FIXED) slots[T] = 0;
    for (int i = I; i < in[N - 1]; i += 128)
        slots[T] += in[i]; // FINDS uninitialized: 'slots'
    __syncthreads();
    out[I] = slots[63 - T];
}
TWINS(only_one_tile_is_padded_with_zeros, 1, 16) {
    __shared__ float a[16], b[16];
    a[T] = T < 10 ? in[T] : 0;
    if (T < 10) b[T] = in[T]; else if (FIXED) b[T] = 0;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 16; k++)
        sum += a[k] * b[k]; // FINDS uninitialized: shared array 'b'
    out[T] = sum;
}
TWINS(halo_is_never_loaded, 1, 64) {
    __shared__ int tile[66];
    tile[T + 1] = in[T];
    if (FIXED && T < 2) tile[T * 65] = 0;
    __syncthreads();
    out[T] = tile[T] + tile[T + 2]; // FINDS uninitialized: past the end of the data
}
TWINS(block_relies_on_an_earlier_blocks_shared_memory, 4, 32) {
    __shared__ int scale;
    if (FIXED ? T == 0 : I == 0) scale = in[2];
    __syncthreads();
    out[I] = in[I] * scale; // FINDS uninitialized: shared variable 'scale'
}
TWINS(second_stage_reads_slots_of_absent_warps, 1, 128) {
    __shared__ int partial[32];
    int v = __reduce_add_sync(FULL, in[T]);
    if (LANE == 0) partial[T / 32] = v;
    __syncthreads();
    if (T >= 32) return;
    v = !FIXED || T < 4 ? partial[T] : 0; // FINDS uninitialized: 'partial'
    for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(FULL, v, d);
    if (T == 0) out[0] = v;
}
TWINS(output_is_added_to_but_never_cleared, 2, 64) {
    (FIXED ? out : fresh)[I] += in[I]; // FINDS uninitialized: of 'fresh' ... cudaMemset
}
TWINS(total_is_never_cleared, 2, 64) {
    atomicAdd(FIXED ? out : fresh, in[I]); // FINDS uninitialized: element 0 of 'fresh'
}
TWINS(unset_index_is_followed, 1, 32) {
    int index = FIXED ? in[T] : fresh[T]; // FINDS uninitialized: decides an address
    out[T] = in[index];
}
TWINS(unset_flag_is_tested, 1, 32) {
    int flag = FIXED ? in[T] : fresh[T]; // FINDS uninitialized: decides a branch
    if (flag > 3) atomicAdd(out, 1);
}
TWINS(unset_value_is_printed, 1, 1) {
    int v = FIXED ? in[0] : fresh[0]; // FINDS uninitialized: is printed
    printf("%d\n", v);
}
TWINS(unset_value_travels_through_shared_memory_and_a_call, 1, 32) {
    struct Helper {
        static __device__ __noinline__ int twice(int v) { return v + v; }
    };
    __shared__ int tile[32];
    tile[T] = FIXED ? in[T] : fresh[T]; // FINDS uninitialized: 'fresh'
    __syncthreads();
    out[T] = Helper::twice(tile[31 - T]);
}
TWINS(one_byte_of_a_word_is_never_written, 1, 32) {
    if (T < (FIXED ? 4 : 3)) ((char *)fresh)[T] = 1;
    __syncthreads();
    out[T] = fresh[0] * in[T]; // FINDS uninitialized: 'fresh'
}
TWINS(unset_value_is_scaled_by_a_shift, 1, 32) {
    out[T] = (FIXED ? in[T] : fresh[T]) * 4; // FINDS uninitialized
}
TWINS(bits_are_set_in_a_word_that_was_never_cleared, 1, 32) {
    (FIXED ? out : fresh)[T] |= in[T]; // FINDS uninitialized
}

CORRECT(unset_values_are_copied_and_discarded, 1, 64) {
    __shared__ int tile[64];
    if (T < 40) tile[T] = in[T];
    __syncthreads();
    int v = tile[T], squared = v * v + fresh[T + 64];
    fresh[T] = v;
    tile[T] = squared;
    out[T] = T < 40 ? v : 0;
}
CORRECT(spare_threads_compute_on_nothing_and_store_nothing, 1, 64) {
    __shared__ float tile[64];
    if (T < 40) tile[T] = in[T];
    __syncthreads();
    float v = tile[T];
    for (int k = 0; k < in[5]; k++) v = fmaxf(v * 0.5f, 1) + sqrtf(v);
    if (T < 40) out[T] = v;
}
CORRECT(condition_tests_validity_first, 1, 64) {
    __shared__ int tile[64];
    if (T < 40) tile[T] = in[T];
    __syncthreads();
    int v = tile[T];
    if (T < 40 && v > 5) out[T] = 1;
    if (T >= 40 || v < 3) out[T] += 2;
    out[T] += (T < 40) * v;
}
CORRECT(variable_is_set_and_used_under_one_condition, 1, 64) {
    float v;
    int where;
    if (T < 40) v = in[T], where = 39 - T;
    __syncthreads();
    if (T < 40) out[where] = 2 * v;
}
CORRECT(first_round_sets_the_running_best, 1, 32) {
    int best, previous;
    for (int k = 0; k < in[T]; k++) {
        int v = in[k] * 7 % 11;
        if (k == 0 || v > best) best = v;
        if (k > 0) out[T] += v - previous;
        previous = v;
    }
    out[T] += best;
}
struct Padded {
    char tag;
    int value;
    short small;
    unsigned low : 3, high : 9;
};
CORRECT(padding_and_bit_fields_travel_with_a_struct, 1, 32) {
    __shared__ Padded staged[32];
    Padded mine;
    mine.tag = T, mine.value = in[T], mine.small = 2, mine.low = T % 8, mine.high = in[T];
    staged[T] = mine;
    __syncthreads();
    Padded *stored = (Padded *)fresh;
    stored[T] = staged[31 - T];
    __syncthreads();
    Padded back = stored[31 - T];
    if (back.low == T % 8) out[T] = back.tag + back.value + back.high;
    assert(out[T] == 3 * T + 2);
}
CORRECT(bit_fields_are_set_one_by_one_in_fresh_memory, 1, 32) {
    Padded *stored = (Padded *)fresh;
    stored[T].low = in[T] % 8;
    __syncthreads();
    stored[31 - T].high = in[T];
    __syncthreads();
    out[T] = stored[T].low + stored[T].high;
}
CORRECT(vector_has_an_unset_fourth_member, 1, 32) {
    float4 *points = (float4 *)fresh, p;
    p.x = p.y = p.z = in[T];
    points[T] = p;
    __syncthreads();
    p = points[31 - T];
    out[T] = p.x + p.y * p.z;
}
CORRECT(exchange_sets_fresh_memory, 1, 32) {
    atomicExch(&fresh[T], in[T]);
    out[T] = atomicAdd(&fresh[T], 1);
}
CORRECT(scan_discards_what_lies_past_the_data, 1, 64) {
    __shared__ int sums[64];
    if (T < 40) sums[T] = in[T];
    for (int d = 1; d < 64; d *= 2) {
        __syncthreads();
        int left = T >= d ? sums[T - d] : 0;
        __syncthreads();
        sums[T] += left;
    }
    if (T < 40) out[T] = sums[T];
}
TWINS(unset_value_is_copied_into_memory_that_was_all_set, 1, 32) {
    for (int k = 0; k < 8; k++) out[T] += out[32 * in[k] + T];
    out[512 + T] = FIXED ? in[T] : fresh[T];
    __syncthreads();
    if (out[543 - T] > 5) out[T] = 1; // FINDS uninitialized: element 543
}
