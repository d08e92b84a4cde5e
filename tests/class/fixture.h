/* A class of lab05 with nobody in it yet, and a scratch folder. */
#pragma once

#include "class/class.h"

extern Class fixture;

void fixture_set_up(void);
void fixture_tear_down(void);

/* Writes a file in the scratch folder, and returns its path. */
const char *fixture_file(const char *name, const char *text);
const char *fixture_path(const char *name);

/* The student of that name, who must be there. */
Student *fixture_student(const char *name);

/* Their review's sentences, together. */
const char *fixture_review(const char *name);
