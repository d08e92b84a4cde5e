/* lab.ini as people save and mistype it. */
#include "course/course.h"
#include "support/suite.h"
#include "util/files.h"

#define HEAD "[lab]\ntitle = Sum\nsource = sum.cu\n[points]\noutput = 60\n[case one]\nn = 1\n"

static Lab *load(const char *text, gssize length, GError **error)
{
    g_autoptr(Scratch) folder = scratch_new(NULL);
    g_autofree char *course_path = g_build_filename(folder, "course.ini", NULL);
    g_autofree char *lab_path = g_build_filename(folder, "labs", "lab01", "lab.ini", NULL);

    ck_assert(file_write(course_path, "", 0, NULL) && file_write(lab_path, text, length, NULL));
    g_autoptr(Course) course = course_open(folder, NULL);
    return lab_load(course, "lab01", error);
}

static const char *const SAME[] = {
    HEAD,
    "\xEF\xBB\xBF[lab]\r\ntitle = Sum\r\nsource = sum.cu\r\n[points]\r\noutput = 60\r\n"
    "[case one]\r\nn = 1",
    "; caf\xE9\n [lab] \n\ttitle=Sum  \n source=sum.cu\n\n[points]\noutput=60\n[case  one]\nn=1\n",
};

START_TEST(test_a_file_reads_the_same_however_it_was_saved)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Lab) lab = load(SAME[_i], -1, &error);

    ck_assert_msg(lab, "%s", error->message);
    ck_assert_str_eq(lab->title, "Sum");
    ck_assert_int_eq(lab->points[PART_OUTPUT], 60);
    ck_assert_str_eq(section_text(lab_case(lab, "one"), "n", ""), "1");
}
END_TEST

static const struct {
    const char *text, *says;
} WRONG[] = {
    {HEAD "n = 2\n", "lab.ini:8: 'n' is already set"},
    {HEAD "[case one]\n", "lab.ini:8: [case one] is already at line 6"},
    {HEAD "weight = 1,5\n", "lab.ini:8: weight must be a plain number"},
    {HEAD "values = real\n", "lab.ini:8: values must be one of integers, reals"},
    {HEAD "after = two\n", "lab.ini:8: there is no [case two]"},
    {HEAD "hint = caf\xE9\n", "lab.ini:8: this line is not UTF-8"},
    {HEAD "just words\n", "lab.ini:8: expected [section]"},
    {HEAD "[sped]\n", "lab.ini:8: there is no section [sped]"},
    {HEAD "[limits]\nseconds = 3\n", "lab.ini:9: a key in [limits] must be one of"},
    {HEAD "[speed]\nladder = 0.5:1, 0.2:1\n", "lab.ini:9: '0.2:1' is not a rising"},
    {"title = Sum\n", "lab.ini:1: 'title' comes before the first [section]"},
    {"", "needs a title"},
};

START_TEST(test_a_mistake_is_named_with_its_line)
{
    g_autoptr(GError) error = NULL;

    ck_assert_ptr_null(load(WRONG[_i].text, -1, &error));
    ck_assert_contains(error->message, WRONG[_i].says);
}
END_TEST

START_TEST(test_utf16_is_named)
{
    g_autoptr(GError) error = NULL;

    ck_assert_ptr_null(load("\xFF\xFE[\0l\0a\0b\0]\0", 12, &error));
    ck_assert_contains(error->message, "UTF-16");
}
END_TEST

void suite_add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_a_file_reads_the_same_however_it_was_saved, 0,
                        G_N_ELEMENTS(SAME));
    tcase_add_loop_test(tests, test_a_mistake_is_named_with_its_line, 0, G_N_ELEMENTS(WRONG));
    tcase_add_test(tests, test_utf16_is_named);
}
