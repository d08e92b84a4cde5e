/* What follows the simulated cases: modelled time, the card's cases, and measured time. */
#pragma once

#include "grade/grading.h"

/* Only an answer that the simulator has seen to be right, safe and finite goes to the card. */
void speed_and_card(Grading *grading);
