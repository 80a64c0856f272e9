#ifndef RETICK_BENCH_TIMING_H
#define RETICK_BENCH_TIMING_H

/* The timing of bench/harness/timing.ts, for the programs in C and C++. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ENTITIES = 10000, KINDS = 26, KIND_SIZE = 20, WARM_UP_US = 50000, SAMPLE_US = 1000, SAMPLES = 101 };

static double now_us(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static double time_batch(void (*run)(void), long runs) {
    void (*volatile opaque)(void) = run;
    const double start = now_us();
    for (long i = 0; i < runs; i++) opaque();
    return now_us() - start;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Prints the median time of `run`, and what `check` makes of a run from a known state. */
static void measure(void (*run)(void), double (*check)(void)) {
    long runs = 1;
    for (const double start = now_us(); now_us() - start < WARM_UP_US;) {
        if (time_batch(run, runs) < SAMPLE_US) runs *= 2;
    }
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) samples[i] = time_batch(run, runs) / (double)runs;
    qsort(samples, SAMPLES, sizeof samples[0], ascending);
    printf("{\"value\": %.6g, \"result\": %.17g}\n", samples[SAMPLES / 2], check());
}

#endif
