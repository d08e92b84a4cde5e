/* Self-contained HTML pages in the report's look. html.css lists the classes. */
#pragma once

#include <glib.h>

/* Everything up to and including <main>. The page may run no script and load nothing. */
void html_begin_page(GString *out, const char *title);
void html_end_page(GString *out);

/* The format is markup; every argument is escaped, so that a student's text stays text. */
void html_add(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A bar, filled to a share from 0 to 1. The tone is "good", "warn", "bad" or "plain". */
void html_bar(GString *out, double share, const char *tone);

/* The tone for a score: good when full, bad when none. */
const char *html_tone(double score, double max_score);
