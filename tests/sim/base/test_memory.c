/* Allocations, and finding them by address. */
#include "sim/base/memory.h"
#include "support/suite.h"

#include <glib.h>

static Memory *memory;

static void set_up(void)
{
    memory = memory_new(true);
}

static void tear_down(void)
{
    memory_free(memory);
}

static Allocation *allocate(MemoryKind kind, size_t size)
{
    return memory_allocate(memory, kind, 1, size, (Site){"a.cu", 31});
}

/* One size for each way of getting the bytes. */
static const size_t SIZES[] = {1, 1001, (1 << 20) + 1, (1UL << 30) + 1};

START_TEST(test_fresh_memory_is_undefined_and_not_zero)
{
    Allocation *allocation = allocate(MEMORY_DEVICE, SIZES[_i]);
    size_t last = allocation->size - 1;

    ck_assert(allocation->bytes[0] && allocation->bytes[last]);
    ck_assert(allocation->undefined[0] == 0xff && allocation->undefined[last] == 0xff);
    allocation->bytes[last] = 0;
    ck_assert(last == 0 || allocation->bytes[0]);
    ck_assert_uint_eq(allocation->address % 512, 0);
    ck_assert_uint_eq(allocation->visible, 1 << 1);
}
END_TEST

START_TEST(test_the_seed_chooses_fresh_contents)
{
    uint64_t first = memory_fresh_word(memory);

    memory_set_seed(memory, 2);
    ck_assert_uint_ne(memory_fresh_word(memory), first);
    ck_assert_mem_eq(allocate(MEMORY_DEVICE, 8)->bytes, &(uint64_t){memory_fresh_word(memory)}, 8);
}
END_TEST

START_TEST(test_variables_start_as_zeros)
{
    const Allocation *variable = allocate(MEMORY_CONSTANT, 4);

    ck_assert_mem_eq(variable->bytes, "\0\0\0", 4);
    ck_assert_ptr_null(variable->undefined);
}
END_TEST

START_TEST(test_finding_is_exact_and_nearest_is_generous)
{
    Allocation *first = allocate(MEMORY_DEVICE, 100), *second = allocate(MEMORY_DEVICE, 100);

    ck_assert_ptr_eq(memory_find(memory, first->address + 99), first);
    ck_assert_ptr_null(memory_find(memory, first->address + 100));
    ck_assert_ptr_null(memory_find(memory, second->address - 1));
    ck_assert_ptr_eq(memory_nearest(memory, first->address + 4UL * INT32_MAX), first);
    ck_assert_ptr_eq(memory_nearest(memory, second->address - 1), second);
    ck_assert_ptr_null(memory_nearest(memory, 0));
    ck_assert_ptr_null(memory_nearest(memory, (uintptr_t)&first));
}
END_TEST

START_TEST(test_released_addresses_are_known_and_never_reused)
{
    Allocation *old = allocate(_i ? MEMORY_PINNED : MEMORY_DEVICE, 100);

    memory_release(memory, old, (Site){"a.cu", 40});
    ck_assert_uint_ne(allocate(old->kind, 100)->address, old->address);
    ck_assert_ptr_eq(memory_find(memory, old->address), old);
    ck_assert(old->released && !old->bytes && old->released_at.line == 40);
    ck_assert(!memory_is_host_address(old->address));
}
END_TEST

START_TEST(test_pinned_memory_has_two_views)
{
    Allocation *pinned = allocate(MEMORY_PINNED, 5000);

    ((uint8_t *)(uintptr_t)pinned->address)[4999] = 7;
    ck_assert_uint_ne((uintptr_t)pinned->bytes, pinned->address);
    ck_assert_uint_eq(pinned->bytes[4999], 7);
}
END_TEST

START_TEST(test_registered_memory_becomes_ordinary_again)
{
    char own[16];
    Allocation *registered = memory_register(memory, 0, own, sizeof own, (Site){0});

    ck_assert_ptr_eq(memory_overlapping(memory, (uintptr_t)own - 1, 2), registered);
    memory_release(memory, registered, (Site){0});
    ck_assert_ptr_null(memory_find(memory, (uintptr_t)own));
    ck_assert(memory_is_host_address((uintptr_t)own));
}
END_TEST

START_TEST(test_unbacked_memory_has_only_addresses)
{
    Memory *unbacked = memory_new(false);

    ck_assert_ptr_null(memory_allocate(unbacked, MEMORY_DEVICE, 0, 1UL << 36, (Site){0})->bytes);
    ck_assert_ptr_null(memory_allocate(unbacked, MEMORY_PINNED, 0, 1UL << 30, (Site){0})->bytes);
    ck_assert_ptr_null(memory_allocate(unbacked, MEMORY_DEVICE, 0, SIZE_MAX, (Site){0}));
    memory_free(unbacked);
}
END_TEST

static void expect_description(const Allocation *allocation, const char *element, size_t size,
                               const char *expected)
{
    g_autofree char *text = allocation_describe(allocation, element, size);

    ck_assert_str_eq(text, expected);
}

START_TEST(test_descriptions)
{
    Allocation *allocation = allocate(MEMORY_DEVICE, 4004);

    expect_description(allocation, "float", 4, "the 1001 floats allocated at line 31");
    expect_description(allocation, "double", 8, "the 4004 bytes allocated at line 31");
    allocation->name = "a";
    expect_description(allocation, "float", 4, "'a' (1001 floats)");
}
END_TEST

START_TEST(test_only_the_users_files_are_blamed)
{
    ck_assert(site_is_users("/home/ada/my course/labs/lab05/dot.cu"));
    ck_assert(site_is_users("/usr/src/app/main.cu"));
    ck_assert(site_is_users("/home/ada/project/include/kernels.cuh"));
    ck_assert(!site_is_users("/usr/local/cuda/include/cuda_runtime.h"));
    ck_assert(!site_is_users("/opt/env/targets/x86_64-linux/include/cccl/thrust/copy.h"));
    ck_assert(!site_is_users("/home/ada/course/common/book.h"));
}
END_TEST

void suite_add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, test_fresh_memory_is_undefined_and_not_zero, 0, G_N_ELEMENTS(SIZES));
    tcase_add_test(tests, test_the_seed_chooses_fresh_contents);
    tcase_add_test(tests, test_variables_start_as_zeros);
    tcase_add_test(tests, test_finding_is_exact_and_nearest_is_generous);
    tcase_add_loop_test(tests, test_released_addresses_are_known_and_never_reused, 0, 2);
    tcase_add_test(tests, test_pinned_memory_has_two_views);
    tcase_add_test(tests, test_registered_memory_becomes_ordinary_again);
    tcase_add_test(tests, test_unbacked_memory_has_only_addresses);
    tcase_add_test(tests, test_descriptions);
    tcase_add_test(tests, test_only_the_users_files_are_blamed);
}
