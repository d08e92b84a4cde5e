/* Runs each race, prints its table, and plots the SGEMM ladder in the file named by the argument.
 * The targets were set for an H100, so a miss is printed and is not an error. */
#include "bench.h"

static Race report(Race race, Ceiling ceiling)
{
    race_run(race);
    printf("\n%-28s %9s %9s %11s %11s\n", race.title, "ms", ceiling.unit, "of ceiling",
           "of library");
    for (const Contender &contender : race.contenders) {
        double rate = rate_of(race.work, contender.ms);
        double share = race.contenders[0].ms / contender.ms;

        printf("  %-26s %9.4f %9.0f %10.1f%% %11.3f", contender.name, contender.ms, rate,
               100 * rate / ceiling.rate, share);
        if (contender.target > 0)
            printf("  target %.2f: %s", contender.target,
                   share >= contender.target ? "met" : "MISSED");
        printf("\n");
    }
    return race;
}

int main(int argc, char **argv)
{
    cudaDeviceProp card;

    if (argc != 2) {
        fprintf(stderr, "usage: %s PLOT.svg\n", argv[0]);
        return 2;
    }
    HANDLE_ERROR(cudaGetDeviceProperties(&card, 0));
    Ceiling memory = memory_ceiling(), arithmetic = arithmetic_ceiling();
    printf("Measured on %s. Ceilings: %.0f %s reading memory, %.0f %s in fp32.\n", card.name,
           memory.rate, memory.unit, arithmetic.rate, arithmetic.unit);

    report(add_race(), memory);
    report(dot_race(), memory);
    Race ladder = report(sgemm_race("SGEMM, 4096^3", 4096, 4096, 4096, 0.95), arithmetic);
    report(sgemm_race("SGEMM, 2048^3", 2048, 2048, 2048, 0), arithmetic);
    report(sgemm_race("SGEMM, 4004^3", 4004, 4004, 4004, 0), arithmetic);
    report(sgemm_race("SGEMM, 4093^3", 4093, 4093, 4093, 0), arithmetic);

    FILE *svg = fopen(argv[1], "w");
    if (svg)
        plot_ladder(svg, ladder, arithmetic, card.name);
    if (!svg || fclose(svg) != 0) {
        perror(argv[1]);
        return 1;
    }
    printf("\nThe ladder is plotted in %s.\n", argv[1]);
    return 0;
}
