/* What the checkers keep in each launch, block and warp. Only they look inside. */
#pragma once

#include "sim/exec/events.h"

/* undefined.c */

typedef enum {
    ORIGIN_NONE, /* memory that was never written: the load that reads it is the origin */
    ORIGIN_REGISTER,
    ORIGIN_SHUFFLE,
    ORIGIN_GLOBAL,
    ORIGIN_SHARED,
    ORIGIN_LOCAL,
} OriginKind;

/* Where an undefined value came from. */
typedef struct {
    uint8_t kind;
    bool computed;        /* it is no longer a mere copy */
    uint32_t instruction; /* that read it */
    uint32_t region;      /* a Region's id */
    uint32_t offset;      /* in the region; of a shuffle, the lane that was read */
} Origin;

typedef struct {
    uint64_t bits; /* the undefined ones */
    Origin origin;
} Mark;

typedef struct {
    uint32_t *lanes; /* by slot: those that have a mark */
    Mark **marks;    /* by slot and lane; made when first needed */
} WarpTaint;

/* history.c and order.c */

typedef struct History History;

/* One warp's access, as a later one needs to know it. */
typedef struct {
    uint32_t block, time;
    uint32_t instruction;
    uint32_t blamed : 27; /* the instruction whose line is the user's */
    uint32_t warp : 5;
} Event;

/* Events have serial numbers, and all below `first` are forgotten. */
typedef struct {
    Event *events;
    uint32_t first, count, capacity;
    uint32_t era; /* how often the serial numbers have started again */
} Timeline;

/* What a thread has learnt through atomics and flags: the releases made up to `time` on the
 * locations whose hashes are in `channels`. */
typedef struct {
    uint32_t time;
    uint64_t channels;
} Knowledge;

typedef struct {
    uint32_t synced;            /* when all its lanes last met */
    uint32_t partly_synced;     /* when any did */
    uint32_t (*met)[WARP_SIZE]; /* by two lanes: how much the first knows of the second */
    uint32_t *met_warps;        /* the same for other warps, through numbered barriers */
    Knowledge knowledge;
    uint64_t echoes; /* hashes of places where it stored what another thread already had */
} WarpOrder;

typedef struct {
    Timeline timeline; /* of shared memory */
    uint32_t started;
    uint32_t barrier; /* when all its threads last met */
    uint32_t partial_barrier;
    uint32_t fence, device_fence; /* its latest, of any scope and of the device's */
    Knowledge knowledge;
    uint64_t echoes;
} BlockOrder;

typedef struct {
    bool watching;
    uint32_t clock; /* ticks at each synchronisation */
    Timeline timeline;
    GHashTable *releases;  /* an array of them for each block that made any */
    GHashTable *locations; /* the Knowledge that each has been given */
    size_t release_count;
} RunOrder;

/* guesses.c */

enum { MAX_GUESSES = 8 };

typedef struct {
    uint32_t instruction;
    uint32_t lanes; /* that have loaded the value and not used it */
    uint32_t epoch; /* tells whether they have synchronised since */
} Guess;

/* copies.c */

typedef struct {
    GArray *pending;               /* may be NULL */
    uint32_t committed[WARP_SIZE]; /* groups, by lane */
} WarpCopies;

/* timeout.c */

typedef struct {
    uint64_t due;      /* the block's work at which to look again */
    uint64_t changes;  /* to memory, when the look began */
    uint64_t state;    /* a hash of the block, or 0 */
    uint32_t rounds;   /* left in this look */
    uint64_t stuck_at; /* 1 + the launch's changes when it was found stuck, or 0 */
} Probe;

/* verdicts.c */

typedef struct {
    Findings *held;   /* those that another mistake may turn out to explain */
    uint32_t kinds;   /* a bit for each kind found */
    bool out_of_step; /* threads have met at different barriers */
} Verdicts;
