/* What the instructor gets. docs/instructors.md describes each file. */
#pragma once

#include "class/class.h"

/* sources/ and starter/ for similarity checkers; answers/ and answers.html for marking. */
bool gather_write(const Class *class, GBytes *starter, GError **error);

/* reports/ */
bool reports_write(const Class *class, GError **error);

/* grades.csv and review.csv */
bool sheets_write(const Class *class, GError **error);

/* summary.html */
bool summary_write(const Class *class, GError **error);

/* Prints the scores that differ from the last run's, adds them to changes.csv, and puts the new
 * ones in the record. */
bool changes_write(const Class *class, GError **error);
