/* How nvcc is called, for the simulated GPU and for a card. */
#pragma once

#include "toolkit/toolkit.h"

/* The flag that picks the code to generate. With no card it is the simulator's: compute_80, so that
 * verdicts do not depend on anyone's card, and machine code for the register counts. */
const char *nvcc_target(const Gpu *card);

/* The start of a command. Its words are not owned. */
GPtrArray *nvcc_command(const Toolkit *toolkit, const char *target);
