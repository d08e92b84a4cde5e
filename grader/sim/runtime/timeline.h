/* When a device's engines are busy, in modelled milliseconds. */
#pragma once

#include <glib.h>

typedef enum { ENGINE_COMPUTE, ENGINE_UPLOAD, ENGINE_DOWNLOAD, ENGINES } Engine;

typedef struct {
    double ms;               /* from the start until its stream can go on */
    double busy_ms[ENGINES]; /* from the start, how long it has each engine to itself */
} Cost;

/* Starts zeroed. */
typedef struct {
    GArray *busy[ENGINES];
} Timeline;

/* Books the earliest time, from `ready_ms` on, at which every engine needed is free for long
 * enough, and returns it. No later booking may be ready before `now_ms`. */
double timeline_book(Timeline *timeline, Cost cost, double ready_ms, double now_ms);

void timeline_clear(Timeline *timeline);
