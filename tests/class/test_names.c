/* Reading students' names from a download, and making them safe. */
#include "support/fuzz.h"
#include "support/suite.h"

#include "class/names.h"
#include "class/table.h"

static const struct {
    const char *entry, *student, *id, *file;
    System system;
    bool late, is_folder;
} entries[] = {
    {"doejane_123_4567_dot.cu", "doejane", "123", "dot.cu", SYSTEM_CANVAS, false, false},
    {"doejane_LATE_123_4567_dot-2.cu", "doejane", "123", "dot-2.cu", SYSTEM_CANVAS, true, false},
    {"doejane_late_123_4567_DOT.CU", "doejane", "123", "DOT.CU", SYSTEM_CANVAS, true, false},
    {"núñezjosé_9_88_lab_5_2_dot.cu", "núñezjosé", "9", "lab_5_2_dot.cu", SYSTEM_CANVAS, false,
     false},
    {"team_3_1234_56789_dot.cu", "team_3", "1234", "dot.cu", SYSTEM_CANVAS, false, false},
    {"plate_12_345_dot.cu", "plate", "12", "dot.cu", SYSTEM_CANVAS, false, false},
    {"_77_345_dot.cu", "", "77", "dot.cu", SYSTEM_CANVAS, false, false},
    {"LATE_anon_x9Qa2_345_dot.cu", "anon_x9Qa2", "", "dot.cu", SYSTEM_CANVAS, true, false},
    {"doejane_123_text.html", "doejane", "123", "text.html", SYSTEM_CANVAS, false, false},
    {"Jane Doe_55_assignsubmission_file", "Jane Doe", "55", "", SYSTEM_MOODLE, false, true},
    {"Jane Doe_55_assignsubmission_file_", "Jane Doe", "55", "", SYSTEM_MOODLE, false, true},
    {"Jo_5_assignsubmission_file_a_1_2_b.cu", "Jo", "5", "a_1_2_b.cu", SYSTEM_MOODLE, false, false},
    {"Default group_assignsubmission_file", "Default group", "", "", SYSTEM_MOODLE, false, true},
    {"Jo_Li_5_assignsubmission_file", "Jo_Li", "5", "", SYSTEM_MOODLE, false, true},
    {"ann_LATE_123_45_7_assignsubmission_file_.cu", "ann", "123", "7_assignsubmission_file_.cu",
     SYSTEM_CANVAS, true, false},
    {"ann_123_4567_2027_dot.cu", "ann", "123", "2027_dot.cu", SYSTEM_CANVAS, false, false},
    {"a_٣_٣_b.cu", "a_٣_٣_b", "", "a_٣_٣_b.cu", SYSTEM_NONE, false, false},
    {"j.doe", "j.doe", "", "", SYSTEM_NONE, false, true},
    {"j.doe.cu", "j.doe", "", "j.doe.cu", SYSTEM_NONE, false, false},
    {"alice.tar.gz", "alice", "", "alice.tar.gz", SYSTEM_NONE, false, false},
    {"alice_answers.md", "alice", "", "alice_answers.md", SYSTEM_NONE, false, false},
    {"Jos\xE9.cu", "Jos%E9", "", "Jos%E9.cu", SYSTEM_NONE, false, false},
};

START_TEST(test_entry_names)
{
    g_auto(EntryName) name = entry_name_parse(entries[_i].entry, entries[_i].is_folder);

    ck_assert_int_eq(name.system, entries[_i].system);
    ck_assert_str_eq(name.student, entries[_i].student);
    ck_assert_str_eq(name.id, entries[_i].id);
    ck_assert_str_eq(name.file, entries[_i].file);
    ck_assert_int_eq(name.late, entries[_i].late);
}
END_TEST

static void assert_makes(char *(*make)(const char *), const char *from, const char *expected)
{
    g_autofree char *made = make(from);

    ck_assert_str_eq(made, expected);
}

START_TEST(test_names_compare_without_case_or_accents)
{
    assert_makes(name_fold, "Núñez, José", "nunezjose");
    assert_makes(name_fold, "JOSE\xCC\x81 O'Neil", "joseoneil");
    assert_makes(name_fold, "王 小明", "王小明");
}
END_TEST

START_TEST(test_file_names_are_tame)
{
    assert_makes(name_for_file, "../../x", "_._.._x");
    assert_makes(name_for_file, "-rf $(x)", "_rf___x_");
    assert_makes(name_for_file, "", "_");
    assert_makes(name_for_file, "Jose\xCC\x81 Li", "José_Li");
}
END_TEST

START_TEST(test_formulas_stay_text)
{
    assert_makes(cell_inert, "=1+1", "'=1+1");
    assert_makes(cell_inert, " @SUM(A1)", "' @SUM(A1)");
    assert_makes(cell_inert, "+1", "'+1");
    assert_makes(cell_inert, "-1+2", "'-1+2");
    assert_makes(cell_inert, "-2.5", "-2.5");
    assert_makes(cell_inert, "a=b", "a=b");
}
END_TEST

static char *random_name(GRand *random)
{
    static const char *const pieces[] = {
        "_",   "12",   "3456",    "_LATE",       "anon_", "_assignsubmission_file",
        ".cu", ".zip", "\033[2J", "\n::error::", "##[",   "../"};
    GString *name = g_string_new(NULL);

    for (int i = g_rand_int_range(random, 0, 14); i > 0; i--)
        if (g_rand_boolean(random))
            g_string_append(name, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        else
            g_string_append_c(name, (char)g_rand_int_range(random, 1, 256));
    return g_string_free(name, FALSE);
}

START_TEST(test_any_bytes_give_a_safe_name)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < 3000; i++) {
        g_autofree char *text = random_name(random);
        g_auto(EntryName) name = entry_name_parse(text, i % 2);
        g_autofree char *shown = name_printable(name.student), *file = name_for_file(text);
        g_autofree char *folded = name_fold(text);

        ck_assert(g_utf8_validate(shown, -1, NULL) && g_utf8_validate(folded, -1, NULL));
        ck_assert(!strpbrk(shown, "\033\n\r\a") && !strstr(shown, "##["));
        ck_assert(*file && *file != '.' && *file != '-' && !strchr(file, '/'));
        ck_assert(name_is_archive(text) == g_str_has_suffix(text, ".zip"));
    }
}
END_TEST

START_TEST(test_the_fuzzer_s_corpus_does_no_harm)
{
    ck_assert_uint_gt(fuzz_replay("tests/class/corpus"), 0);
}
END_TEST

void suite_add_tests(TCase *tests)
{
    tcase_add_test(tests, test_the_fuzzer_s_corpus_does_no_harm);
    tcase_add_loop_test(tests, test_entry_names, 0, G_N_ELEMENTS(entries));
    tcase_add_test(tests, test_names_compare_without_case_or_accents);
    tcase_add_test(tests, test_file_names_are_tame);
    tcase_add_test(tests, test_formulas_stay_text);
    tcase_add_test(tests, test_any_bytes_give_a_safe_name);
}
