/* Plays the match of script.ts with no JavaScript, late inputs included, and prints each tick's hash. */

#include "core.h"

#include <inttypes.h>
#include <retick/runner.h>
#include <stdio.h>
#include <stdlib.h>

extern const rt_system Populate, Control, Move, Strike, Saboteur, Surveyor;

enum { TICKS = 120, PLAYERS = 2, DELAY_TICKS = 5 };

static void require(rt_error error) {
    if (error == RT_OK) return;
    fprintf(stderr, "%s\n", rt_error_message(error));
    exit(1);
}

static void add_inputs(rt_world *world, uint32_t tick, uint32_t slot) {
    if (tick == 1) require(rt_input_add(world, tick, slot, RT_INPUT_JOIN, 0, NULL, 0));
    const RT_PAYLOAD(Steer) steer = {.x = (float)(tick % 7) * 0.5F - 1.5F, .y = slot == 0 ? 0.25F : -0.25F};
    const RT_PAYLOAD(Fire) fire = {.wide = tick % 4 == 0, .angle = tick * 0.37 + slot, .spread = {0, -2}};
    if (tick % 10 == 1)
        require(
            rt_input_add(world, tick, slot, RT_INPUT(Steer), 2 * tick, (const void *)&steer, sizeof steer));
    if (tick % 2 == 0)
        require(rt_input_add(world, tick, slot, RT_INPUT(Fire), 2 * tick, (const void *)&fire, sizeof fire));
}

static void simulate_to(rt_runner *runner, uint32_t tick) {
    require(rt_roll_back(runner->world, rt_rollback_target(runner->world)));
    while (rt_world_tick(runner->world) < tick) require(rt_runner_tick(runner));
}

static void require_a_late_phase_refused(rt_runner_options options) {
    rt_system late = Move;
    late.phase = RT_HARVEST;
    options.systems = (const rt_system *const[]){&late, NULL};
    void *memory = calloc(1, rt_runner_bytes(&options));
    rt_runner runner;
    if (rt_runner_start(&runner, &options, memory) != RT_ERROR_SYSTEM_FAILED) abort();
    free(memory);
}

static void require_data_read(rt_runner_options options) {
    const uint8_t tiles[] = {1, 2, 3};
    options.data = (const rt_data_array[]){{"level.layers[0].tiles", RT_UINT8, 3, tiles}, {0}};
    options.setup = &Surveyor;
    void *memory = calloc(1, rt_runner_bytes(&options));
    rt_runner runner;
    require(rt_runner_start(&runner, &options, memory));
    if (*runner.game->Score.hits != 6) abort();
    free(memory);
}

int main(void) {
    const rt_runner_options options = {
        .schema = rt_game_schema(),
        .systems = (const rt_system *const[]){&Strike, &Control, &Move, &Saboteur, NULL},
        .setup = &Populate,
        .seed = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
        .max_entities = 300,
        .max_players = PLAYERS,
        .fps = 30,
    };
    require_a_late_phase_refused(options);
    require_data_read(options);
    void *memory = calloc(1, rt_runner_bytes(&options));
    rt_runner runner;
    require(rt_runner_start(&runner, &options, memory));
    rt_world *world = runner.world;

    for (uint32_t tick = 1; tick <= TICKS + DELAY_TICKS; tick++) {
        if (tick <= TICKS) add_inputs(world, tick, 0);
        if (tick > DELAY_TICKS) add_inputs(world, tick - DELAY_TICKS, 1);
        simulate_to(&runner, tick < TICKS ? tick : TICKS);
        if (tick <= DELAY_TICKS) continue;
        require(rt_verify(world, tick - DELAY_TICKS));
        printf("%016" PRIx64 "\n", rt_state_hash(world, tick - DELAY_TICKS));
        while (rt_signal_next(world) != NULL) continue;
    }

    const RT_PAYLOAD(Sabotage) order = {.kind = 0};
    require(rt_input_add(world, TICKS + 1, RT_SERVER_SLOT, RT_INPUT(Sabotage), 1, (const void *)&order, 1));
    const rt_error error = rt_runner_tick(&runner);
    printf("%s in %s: %s\n", rt_error_name(error), runner.failed_system, runner.failure);
    printf("%016" PRIx64 "\n", rt_state_hash(world, RT_LIVE));
    free(memory);
    return 0;
}
