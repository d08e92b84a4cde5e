/* The list of findings. */
#include "sim/base/findings.h"
#include "support/suite.h"

static void count_news(const Finding *finding G_GNUC_UNUSED, void *context)
{
    ++*(int *)context;
}

START_TEST(test_the_first_is_kept_and_repeats_are_counted)
{
    int news = 0;
    Findings *findings = findings_new(count_news, &news);
    Site here = {g_intern_string("a.cu"), 3}, there = {here.file, 4};

    ck_assert(!findings_repeat(findings, FINDING_RACE, here, 1));
    findings_add(findings, FINDING_RACE, here, "a hint", "number %d", 1);
    findings_add(findings, FINDING_RACE, here, "a hint", "number %d", 2);
    ck_assert(findings_repeat(findings, FINDING_RACE, here, 10));
    findings_add(findings, FINDING_RACE, there, "a hint", "elsewhere");
    findings_add(findings, FINDING_BAD_FREE, here, "a hint", "another kind");

    ck_assert_int_eq(news, 3);
    ck_assert_uint_eq(findings_count(findings), 3);
    ck_assert_str_eq(findings_at(findings, 0)->message, "number 1");
    ck_assert_uint_eq(findings_at(findings, 0)->count, 12);
    ck_assert_str_eq(finding_kind_name(findings_at(findings, 2)->kind), "bad-free");
    findings_free(findings);
}
END_TEST

void suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, test_the_first_is_kept_and_repeats_are_counted);
}
