#include "sim/model/occupancy.h"
#include "support/suite.h"

#include <cuda_occupancy.h>

static const char *const CARDS[] = {"h100", "a100", "rtx4090", "t4", "v100", "jetson"};

/* By the calculator that comes with NVIDIA's toolkit. */
static int toolkit_blocks(const DeviceProfile *profile, int threads, int registers, size_t shared)
{
    cudaOccDeviceProp card = {
        .computeMajor = profile->major,
        .computeMinor = profile->minor,
        .maxThreadsPerBlock = profile->max_threads_per_block,
        .maxThreadsPerMultiprocessor = profile->max_threads_per_sm,
        .regsPerBlock = profile->registers_per_sm,
        .regsPerMultiprocessor = profile->registers_per_sm,
        .warpSize = 32,
        .sharedMemPerBlock = profile->shared_per_block,
        .sharedMemPerMultiprocessor = profile->shared_per_sm,
        .numSms = profile->sm_count,
        .sharedMemPerBlockOptin = profile->shared_per_block_optin,
        .reservedSharedMemPerBlock = profile->major >= 8 ? 1024 : 0,
    };
    cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024, .numRegs = registers};
    cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult result = {0};

    ck_assert_int_eq(
        cudaOccMaxActiveBlocksPerMultiprocessor(&result, &card, &kernel, &state, threads, shared),
        CUDA_OCC_SUCCESS);
    return result.activeBlocksPerMultiprocessor;
}

START_TEST(test_blocks_agree_with_the_toolkit)
{
    const DeviceProfile *profile = device_profile_find(CARDS[_i]);

    for (int threads = 1; threads <= 1024; threads += 93)
        for (int registers = 16; registers < 256; registers += 17)
            for (size_t shared = 0; shared <= 48 << 10; shared += 7001)
                ck_assert_int_eq(occupancy_of(profile, threads, registers, shared).blocks,
                                 toolkit_blocks(profile, threads, registers, shared));
}
END_TEST

START_TEST(test_it_names_what_runs_out)
{
    const DeviceProfile *h100 = device_profile_find("h100");

    ck_assert_int_eq(occupancy_of(h100, 256, 32, 0).limit, LIMIT_THREADS);
    ck_assert_int_eq(occupancy_of(h100, 32, 32, 0).limit, LIMIT_BLOCKS);
    ck_assert_int_eq(occupancy_of(h100, 256, 128, 0).limit, LIMIT_REGISTERS);
    ck_assert_int_eq(occupancy_of(h100, 256, 32, 48 << 10).limit, LIMIT_SHARED);
    ck_assert_double_eq(occupancy_of(h100, 256, 128, 0).fraction, 0.25);
}
END_TEST

START_TEST(test_an_impossible_block_never_fits)
{
    ck_assert_int_eq(occupancy_of(device_profile_find("h100"), 0, 32, 0).blocks, 0);
    ck_assert_int_eq(occupancy_of(device_profile_find("h100"), 1025, 32, 0).blocks, 0);
}
END_TEST

void suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_blocks_agree_with_the_toolkit, 0, sizeof CARDS / sizeof *CARDS);
    tcase_add_test(tests, test_it_names_what_runs_out);
    tcase_add_test(tests, test_an_impossible_block_never_fits);
}
