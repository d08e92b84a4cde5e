/* Runs a launch with an observer that fills in a survey. */
#pragma once

#include "sim/model/survey.h"

/* Kept from launch to launch. */
typedef struct {
    Patterns *patterns;
    History *history;
} Instruments;

typedef struct {
    LaunchResult result;
    uint64_t effort; /* what it cost to run, in about the cost of a warp instruction */
    bool guessed;    /* see skipper_guessed */
} Watched;

/* `launch` is the subject's, or one block of it. When modelling, that block is followed closely;
 * otherwise two are. */
Watched watch_launch(const Instruments *instruments, const Launch *launch, bool skipping,
                     Survey *survey);
