// Reads a number of ticks and the state of game.ts on tick 1 from standard input, and prints the state hash
// of every tick.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../physics2d/gen/core.h"
#include "check.h"
#include "retick/runner.h"

int main(void) {
    static const rt_system *const systems[] = {NULL};
    const rt_runner_options options = {.schema = rt_game_schema(),
                                       .systems = systems,
                                       .max_entities = 128,
                                       .max_players = 1,
                                       .state_bytes = 64};
    rt_runner runner;
    void *memory = calloc(rt_runner_bytes(&options), 1);
    REQUIRE(rt_runner_start(&runner, &options, memory) == RT_OK);
    rt_world *world = runner.world;

    uint32_t last_tick;
    REQUIRE(fread(&last_tick, sizeof last_tick, 1, stdin) == 1);
    const size_t bytes = fread(rt_state_buffer(world), 1, rt_state_buffer_bytes(world), stdin);
    REQUIRE(rt_state_load(world, rt_state_buffer(world), (uint32_t)bytes, false) == RT_OK);
    for (uint32_t tick = 1; tick <= last_tick; tick++) {
        REQUIRE(tick == 1 || (rt_runner_tick(&runner) == RT_OK && rt_verify(world, tick) == RT_OK));
        printf("%016" PRIx64 "\n", rt_state_hash(world, tick));
    }
    free(memory);
    return EXIT_SUCCESS;
}
