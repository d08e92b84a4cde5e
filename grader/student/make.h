/* Builds a lab for the student to run or to check: what make labNN and make run do. */
#pragma once

#include "build/build.h"

typedef struct {
    Build *build;  /* of a graded lab */
    char *program; /* NULL when the source was rejected, which has then been explained */
} Made;

/* A graded lab is linked with its driver or its experiment. Any other is a whole program, left in
 * build/labNN. `card` is NULL for the simulated GPU. */
bool make_lab(const Setting *setting, const char *source, const Gpu *card, bool experiment,
              Made *made, GError **error);

void made_clear(Made *made);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Made, made_clear)
