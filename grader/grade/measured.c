/* Measured time: the answer and the reference take turns on the card, each in its own process. */
#include "grade/cases.h"
#include "grade/samples.h"
#include "grade/timing.h"
#include "judge/session.h"

enum { ROUNDS = 7, SLOW_ROUNDS = 3, SLOW_MS = 300, ATTEMPTS = 3 };

/* Some of a call's data may stay in the cache, so the floor is a little under the peak's time. */
static const double FLOOR_SHARE = 0.7;

typedef struct {
    Grading *grading;
    Trial *trial; /* the inputs, which both are given */
    Session *answer, *reference;
    GArray *times, *reference_times;
    unsigned round;
    bool reference_failed;
} Race;

/* One checked call of each, on fresh inputs. The answer goes first, so it has nothing to copy. */
static bool run_round(Race *race, bool timed)
{
    Trial *trial = race->trial;

    grading_progress(race->grading, "timing on the GPU, round %u", race->round + 1);
    trial_prepare(trial, race->round++);
    if (session_call(race->answer, trial) && !trial_failed(trial))
        trial->runner->judge->check(trial);
    if (!trial->returned || trial_failed(trial))
        return false;
    if (timed)
        g_array_append_val(race->times, trial->ms);

    race->reference_failed = !session_call(race->reference, trial);
    if (timed && !race->reference_failed)
        g_array_append_val(race->reference_times, trial->ms);
    return !race->reference_failed;
}

static bool run_attempt(Race *race)
{
    g_array_set_size(race->times, 0);
    g_array_set_size(race->reference_times, 0);
    while (race->times->len < ROUNDS) {
        if (!run_round(race, true))
            return false;
        if (race->times->len >= SLOW_ROUNDS && samples_quantile(race->times, 0) > SLOW_MS)
            break;
    }
    return true;
}

static bool is_steady(const Race *race)
{
    return samples_are_steady(race->times) && samples_are_steady(race->reference_times);
}

/* The warm-up is the one call on real numbers; the timed ones are checked exactly. */
static bool run_race(Race *race)
{
    trial_set(race->trial, "values", "reals");
    if (!run_round(race, false))
        return false;
    trial_set(race->trial, "values", "integers");
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (!run_attempt(race))
            return false;
        if (is_steady(race))
            break;
    }
    return true;
}

static Timing summarise(const Race *race)
{
    const Gpu *card = race->grading->card;
    Work work = race->trial->runner->judge->work(race->trial);
    double floor_ms =
        1e-6 * FLOOR_SHARE / card->count *
        MAX(MAX(work.bytes, work.link_bytes) / card->peak_gbs, work.flops / card->peak_gflops);
    Timing timing = {.known = true,
                     .ms = samples_quantile(race->times, 0.5),
                     .reference_ms = samples_quantile(race->reference_times, 0.5),
                     .device = g_strdup(card->name)};

    if (!is_steady(race)) {
        timing.ms = samples_quantile(race->times, 0);
        timing.note =
            g_strdup_printf("the timings stayed unsteady over %d attempts, as on a busy card, "
                            "so your best time is used",
                            ATTEMPTS);
    }
    if (!(timing.ms >= floor_ms)) {
        timing.refused = true;
        g_free(timing.note);
        timing.note = g_strdup_printf("the card cannot do this work in under %.3g ms", floor_ms);
    }
    return timing;
}

Timing timing_measure(Grading *grading, Runner *reference)
{
    g_autoptr(Trial) trial = trial_new(&grading->gpu, grading->setting.lab->speed, MODE_CARD);
    g_autoptr(Trial) ending = trial_new(reference, grading->setting.lab->speed, MODE_CARD);
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) reference_times = g_array_new(FALSE, FALSE, sizeof(double));
    Race race = {
        .grading = grading, .trial = trial, .times = times, .reference_times = reference_times};

    race.answer = session_start(&grading->gpu, trial);
    race.reference = session_start(reference, trial);
    bool finished = race.answer && race.reference && run_race(&race);
    if (race.reference)
        session_finish(race.reference, ending);
    if (race.answer)
        session_finish(race.answer, trial);
    if (grading->gpu.error || reference->error)
        return (Timing){0};

    if (race.reference_failed || trial->skipped)
        return (Timing){.note = g_strdup(race.reference_failed ? "the reference could not run on it"
                                                               : trial->message)};
    cases_add(grading, trial, "benchmark");
    return finished ? summarise(&race) : (Timing){0};
}
