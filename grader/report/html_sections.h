/* The sections of a lab's page, one file each. A section with nothing to show adds nothing. */
#pragma once

#include "report/html.h"
#include "util/json.h"

/* Build errors, cases, findings, method rules, advice and hints. */
void html_results(GString *out, const json_t *lab);

/* A failed case's `map`: which cells of the result were wrong. */
void html_map(GString *out, const json_t *rows);

/* Time against the reference's, and both on the card's roofline. */
void html_speed(GString *out, const json_t *lab);

/* The memory that one warp touched in the worst global access. */
void html_warp(GString *out, const json_t *lab);

/* Copies and kernels over time, a row for each device and stream. */
void html_timeline(GString *out, const json_t *lab);

/* The graded file, with what was said of each line and its counters. */
void html_source(GString *out, const json_t *lab);

/* Whether a finding, error, piece of advice or row of counters is about the graded file. */
bool html_is_in_source(const json_t *lab, const json_t *remark);

/* A finding, build error or piece of advice, as a box. With a lab, it links to its line. */
void html_remark(GString *out, const json_t *lab, const json_t *remark);

/* The tone of that box. */
const char *html_remark_tone(const json_t *remark);

/* One of the lab's `details`, or NULL. */
static inline json_t *html_detail(const json_t *lab, const char *key)
{
    return json_object_get(json_object_get(lab, "details"), key);
}
