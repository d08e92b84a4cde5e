/* Modelled time: the benchmark run on the simulator, over a sample of its blocks. */
#include "build/cache.h"
#include "grade/timing.h"
#include "judge/session.h"

/* Sampled counters are estimates, so only a clear shortfall in the work is refused. */
static const double LEAST_WORK = 0.7;

/* `sizes` is "" for the benchmark's own, or an item of `smaller` such as "m=256 k=256 n=256". */
static Trial *prepare_at(Runner *runner, const char *sizes)
{
    Trial *trial = trial_new(runner, runner->lab->speed, MODE_MODEL);
    g_autoptr(GRegex) regex = g_regex_new("(\\w+)\\s*=\\s*([^\\s,]+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(regex, sizes, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) groups = g_match_info_fetch_all(match);
        trial_set(trial, groups[1], groups[2]);
    }
    trial_prepare(trial, 0);
    return trial;
}

static bool run_to_end(Trial *trial)
{
    return trial_run(trial) && get_flag(trial->record->end, "complete");
}

/* Running out of time or memory says nothing here: the model is to blame as much as the answer. */
static bool shows_mistake(const Trial *trial)
{
    return trial->record && !trial->stopped &&
           get_count(findings_first_error(trial->record->findings), "line") > 0;
}

static double model_reference(Grading *grading)
{
    const Setting *setting = &grading->setting;
    g_autofree char *slot = g_build_filename(setting->lab->id, "reference-ms", NULL);
    g_autofree char *key = lab_fingerprint(setting->course, setting->lab, setting->toolkit);
    g_autoptr(GBytes) kept = cache_get(setting->course, slot, key);
    double ms = 0;

    if (kept && g_bytes_get_size(kept) == sizeof ms) {
        memcpy(&ms, g_bytes_get_data(kept, NULL), sizeof ms);
        return ms;
    }

    grading_progress(grading, "modelling the reference");
    Runner runner = grading->sim;
    g_autoptr(Build) build = build_reference(setting, NULL, &grading->sim.error);
    if (!build)
        return 0;
    runner.build = build;

    g_autoptr(Trial) trial = prepare_at(&runner, "");
    if (run_to_end(trial)) {
        ms = get_number(trial->record->end, "ms");
        cache_put(setting->course, slot, key, (const char *)&ms, sizeof ms);
    } else {
        trial_broken(trial, "the reference cannot be modelled: %s",
                     trial->message ? trial->message : "it is too slow");
    }
    grading->sim.error = runner.error;
    return ms;
}

static double arithmetic_done(const Trial *trial)
{
    const Trace *trace = trial_trace(trial);

    return trace_counter(trace, "flops") + trace_counter(trace, "global_atomics") +
           trace_counter(trace, "shared_atomics");
}

static Timing time_of(Grading *grading, const Trial *trial, Work full)
{
    const json_t *end = trial->record->end;
    Work work = grading->sim.judge->work(trial);
    double scale =
        (full.flops + full.bytes + full.link_bytes) / (work.flops + work.bytes + work.link_bytes);
    Timing timing = {.known = true,
                     .extrapolated = scale != 1,
                     .ms = get_number(end, "ms") * scale,
                     .device = build_shown_text(grading->sim.build, get_text(end, "device"), -1)};

    if (!trial->record->truncated &&
        !(arithmetic_done(trial) >= LEAST_WORK * work.flops && timing.ms > 0)) {
        timing.refused = true;
        timing.note =
            g_strdup_printf("at this size the kernels do %.0f%% of the arithmetic that the "
                            "result needs",
                            100 * arithmetic_done(trial) / work.flops);
    } else if (timing.extrapolated) {
        timing.note = g_strdup("too slow to model at full size, so scaled up from a smaller one");
    }
    grading_add_advice(grading, trial, true);
    grading_show_operations(grading, trial);
    json_object_set_new(grading->details, "work",
                        json_pack("{sf sf sf sf}", "bytes", full.bytes, "flops", full.flops,
                                  "peak_gbs", get_number(end, "peak_gbs"), "peak_gflops",
                                  get_number(end, "peak_gflops")));
    return timing;
}

Timing timing_model(Grading *grading)
{
    g_auto(GStrv) smaller = section_list(grading->setting.lab->speed, "smaller", ";");
    double reference_ms = model_reference(grading);
    Work full = {0};

    grading_progress(grading, "modelling the time");
    for (int i = -1; (i < 0 || smaller[i]) && !grading->sim.error; i++) {
        g_autoptr(Trial) trial = prepare_at(&grading->sim, i < 0 ? "" : smaller[i]);
        bool ended = run_to_end(trial);

        if (i < 0)
            full = grading->sim.judge->work(trial);
        if (shows_mistake(trial)) {
            grading_add_findings(grading, trial, "benchmark");
            return (Timing){0};
        }
        if (ended) {
            Timing timing = time_of(grading, trial, full);
            timing.reference_ms = reference_ms;
            return timing;
        }
    }
    grading_incomplete(grading, "the answer's time could not be modelled at any size");
    return (Timing){0};
}
