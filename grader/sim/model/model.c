#include "sim/model/model.h"

struct Model {
    uint64_t launches;
};

Model *model_new(void)
{
    return g_new0(Model, 1);
}

void model_free(Model *model)
{
    g_free(model);
}

Estimate model_launch(Model *model, const Launch *launch)
{
    LaunchResult result = launch_run(launch);
    double ms =
        (double)result.instructions / launch->profile->sm_count / launch->profile->clock_khz;

    model->launches++;
    return (Estimate){.result = result,
                      .complete = result.status != LAUNCH_OVER_BUDGET,
                      .ms = ms,
                      .busy_ms = ms,
                      .counters =
                          json_pack("{sI}", "instructions", (json_int_t)result.instructions),
                      .lines = json_array(),
                      .advice = json_array()};
}

void estimate_clear(Estimate *estimate)
{
    json_decref(estimate->counters);
    json_decref(estimate->lines);
    json_decref(estimate->warp);
    json_decref(estimate->advice);
    *estimate = (Estimate){0};
}
