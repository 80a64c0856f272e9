#ifndef RETICK_RUNNER_H
#define RETICK_RUNNER_H

/*
 * Runs a game whose systems are all C, in a native program. The program feeds the world its inputs
 * (`retick/inputs.h`), verifies and rolls back (`retick/timeline.h`), and takes its signals
 * (`retick/signals.h`).
 */

#include <retick/defaults.h>
#include <retick/game.h>
#include <retick/state.h>
#include <retick/timeline.h>

/* A zero gives the default of `retick/defaults.h`. For the same hashes as a TypeScript runner, copy its
 * `config`. */
typedef struct rt_runner_options {
    const rt_schema *schema;
    const rt_system *const *systems; /* In the order they run, with a NULL after the last. */
    const rt_system *setup;          /* Runs once, and builds tick 0. */
    const rt_data_array *data;       /* Ends with one that has no name. It is not copied. */
    uint8_t seed[16];
    double fps;
    uint32_t max_entities;
    const uint32_t *shard_rows; /* In place of `max_entities`. */
    uint32_t shard_count;
    uint32_t max_players;
    uint32_t window_ticks;
    uint32_t input_capacity;
    uint32_t signal_bytes_per_tick;
    uint32_t state_bytes;
    uint32_t scratch_bytes;
} rt_runner_options;

typedef struct rt_runner {
    rt_world *world;
    rt_game *game;
    /* After an error: the system that was running, and what it was attempting. */
    const char *failed_system, *failure;

    /* The rest is the runner's own. */
    rt_runner_options options;
    rt_world_desc desc;
    void **selves;
} rt_runner;

/* The memory that `rt_runner_start` needs, or 0 if the options are outside the limits. */
size_t rt_runner_bytes(const rt_runner_options *options);

/* Builds the world in zeroed memory, creates the systems and runs setup. The runner must not move afterwards.
 */
rt_error rt_runner_start(rt_runner *runner, const rt_runner_options *options, void *memory);

/* Simulates the next tick. If a system fails, the tick is undone. */
rt_error rt_runner_tick(rt_runner *runner);

#endif
