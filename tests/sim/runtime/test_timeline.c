/* Booking a device's engines. */
#include "sim/runtime/timeline.h"
#include "support/suite.h"

static Timeline timeline;

static void tear_down(void)
{
    timeline_clear(&timeline);
}

static double book(Engine engine, double ms, double ready_ms)
{
    Cost cost = {.ms = ms};

    cost.busy_ms[engine] = ms;
    return timeline_book(&timeline, cost, ready_ms, 0);
}

START_TEST(test_one_engine_does_one_thing_at_a_time)
{
    ck_assert_double_eq(book(ENGINE_UPLOAD, 2, 0), 0);
    ck_assert_double_eq(book(ENGINE_UPLOAD, 2, 1), 2);
    ck_assert_double_eq(book(ENGINE_DOWNLOAD, 2, 1), 1);
}
END_TEST

START_TEST(test_work_takes_the_first_gap_that_fits)
{
    book(ENGINE_COMPUTE, 1, 2);
    ck_assert_double_eq(book(ENGINE_COMPUTE, 3, 0), 3);
    ck_assert_double_eq(book(ENGINE_COMPUTE, 2, 0), 0);
    ck_assert_double_eq(book(ENGINE_COMPUTE, 1, 0), 6);
}
END_TEST

START_TEST(test_work_waits_for_all_its_engines)
{
    book(ENGINE_UPLOAD, 2, 0);
    book(ENGINE_COMPUTE, 2, 2);
    ck_assert_double_eq(timeline_book(&timeline, (Cost){1, {1, 1, 0}}, 0, 0), 4);
}
END_TEST

void suite_add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_test(tests, test_one_engine_does_one_thing_at_a_time);
    tcase_add_test(tests, test_work_takes_the_first_gap_that_fits);
    tcase_add_test(tests, test_work_waits_for_all_its_engines);
}
