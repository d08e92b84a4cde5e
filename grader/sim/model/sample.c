#include "sim/model/sample.h"

#include <math.h>

enum {
    FEWEST_BLOCKS = 3,
    SPREAD_BLOCKS = 12,
    SPREAD_EFFORT = 400000,
    MOST_BLOCKS = 48,
    MOST_EFFORT = 1200000,
};
static const double TOLERANCE = 0.01; /* of the launch's work, left in doubt by any one gap */

typedef struct {
    uint64_t block;
    double work; /* instructions, by weight */
    Survey survey;
} Pick;

typedef struct {
    const Instruments *instruments;
    const Subject *subject;
    uint64_t budget;
    Pick picks[MOST_BLOCKS]; /* in the order of their blocks */
    size_t count;
    Watched total;
} Sample;

static Watched run_block(Sample *sample, Pick *pick, Findings *findings, bool skipping)
{
    Launch launch = *sample->subject->launch;
    Watched *total = &sample->total;

    launch.sample = &pick->block;
    launch.sample_count = 1;
    launch.seed = 1;
    launch.findings = findings;
    launch.budget = sample->budget - MIN(sample->budget - 1, total->result.instructions);
    pick->survey = survey_new(sample->subject);

    Watched watched = watch_launch(sample->instruments, &launch, skipping, &pick->survey);
    total->effort += watched.effort;
    total->result.instructions += watched.result.instructions;
    total->result.status = watched.result.status;
    if (watched.result.library)
        total->result.library = watched.result.library;
    return watched;
}

/* A fault is only reported from a run whose addresses are beyond doubt. */
static void survey_block(Sample *sample, Pick *pick)
{
    Findings *trial = findings_new(NULL, NULL);
    Watched watched = run_block(sample, pick, trial, true);

    if (findings_count(trial) > 0) {
        survey_clear(&pick->survey);
        run_block(sample, pick, sample->subject->launch->findings, !watched.guessed);
    }
    findings_free(trial);
    pick->work = survey_sum(&pick->survey, SUM_EXECUTIONS);
}

static void pick_block(Sample *sample, uint64_t block)
{
    size_t at = 0;

    while (at < sample->count && sample->picks[at].block < block)
        at++;
    if (sample->total.result.status != LAUNCH_DONE ||
        (at < sample->count && sample->picks[at].block == block))
        return;
    memmove(&sample->picks[at + 1], &sample->picks[at], (sample->count++ - at) * sizeof(Pick));
    sample->picks[at] = (Pick){.block = block};
    survey_block(sample, &sample->picks[at]);
}

/* The blocks between this pick and the next. */
static uint64_t gap_after(const Sample *sample, size_t at)
{
    uint64_t next = at + 1 < sample->count ? sample->picks[at + 1].block : sample->subject->blocks;
    return next - sample->picks[at].block - 1;
}

/* A pick stands for the blocks that are nearest to it. */
static double weight_of(const Sample *sample, size_t at)
{
    double before = at > 0 ? (double)gap_after(sample, at - 1) / 2 : 0;
    return 1 + before + (double)gap_after(sample, at) / (at + 1 < sample->count ? 2 : 1);
}

/* Picks the middle of the gap that leaves the most work in doubt. False when none is worth it. */
static bool refine(Sample *sample)
{
    double work = 0, most = 0;
    size_t worst = 0;

    for (size_t i = 0; i < sample->count; i++)
        work += weight_of(sample, i) * sample->picks[i].work;
    for (size_t i = 0; i + 1 < sample->count; i++) {
        double doubt = fabs(sample->picks[i + 1].work - sample->picks[i].work) *
                       (double)gap_after(sample, i) / 2;
        if (doubt > most) {
            most = doubt;
            worst = i;
        }
    }
    if (most <= TOLERANCE * work)
        return false;
    pick_block(sample, sample->picks[worst].block + 1 + gap_after(sample, worst) / 2);
    return sample->total.result.status == LAUNCH_DONE;
}

Watched sample_launch(const Instruments *instruments, uint64_t budget, Survey *survey)
{
    /* Its multiples spread evenly, and fall in step with no grid's rows. */
    const double GOLDEN_RATIO = 0.6180339887498949;
    Sample sample = {
        .instruments = instruments, .subject = survey->subject, .budget = MAX(budget, 1)};
    uint64_t blocks = survey->subject->blocks;

    pick_block(&sample, 0);
    pick_block(&sample, blocks - 1);
    for (int i = 1; i <= SPREAD_BLOCKS - 2; i++)
        if (sample.count < FEWEST_BLOCKS || sample.total.effort < SPREAD_EFFORT)
            pick_block(&sample, (uint64_t)(fmod(i * GOLDEN_RATIO, 1) * (double)blocks));
    while (sample.count < MOST_BLOCKS && sample.total.effort < MOST_EFFORT && refine(&sample))
        continue;
    for (size_t i = 0; i < sample.count; i++) {
        survey_absorb(survey, &sample.picks[i].survey, weight_of(&sample, i));
        survey_clear(&sample.picks[i].survey);
    }
    return sample.total;
}
