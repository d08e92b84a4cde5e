/* What every Check suite includes. Each is a program of its own, with main.c as its main. */
#pragma once

#include <check.h>
#include <string.h>

/* Defined by the suite: adds its tests to the case. Each test runs in its own process. */
void suite_add_tests(TCase *tests);

#define ck_assert_contains(text, part) \
    ck_assert_msg(strstr((text), (part)) != NULL, "'%s' is not in '%s'", (part), (text))
