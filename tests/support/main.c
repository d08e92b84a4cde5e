/* Runs one Check suite and prints its results as TAP lines, which run.sh counts. */
#include "support/suite.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    Suite *suite = suite_create(argc > 0 ? argv[0] : "suite");
    TCase *tests = tcase_create("tests");

    tcase_set_timeout(tests, 300); /* A backstop only: no test depends on the machine's speed. */
    suite_add_tests(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
