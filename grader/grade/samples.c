#include "grade/samples.h"

static int compare_doubles(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;

    return (x > y) - (x < y);
}

double samples_quantile(GArray *times, double share)
{
    g_array_sort(times, compare_doubles);
    return g_array_index(times, double, (guint)(share * (times->len - 1) + 0.5));
}

bool samples_are_steady(GArray *times)
{
    return samples_quantile(times, 0.75) - samples_quantile(times, 0.25) <=
           0.1 * samples_quantile(times, 0.5);
}
