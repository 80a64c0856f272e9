// Random worlds and edits. One that is rolled back, looked at or loaded must go on as the one that ran
// straight.
#include "check.h"
#include "physics2d/world/physics.h"
#include "support/physics_world.h"

#include <stdio.h>
#include <stdlib.h>

enum { TICKS = 420, TICKS_BETWEEN_JOINS = 90 };

// Busy spells, and between them the time to fall asleep, with a rare nudge.
static uint32_t input_at(uint32_t seed, uint32_t tick) {
    return tick < 70 || tick % 150 < 10 || tick % 47 == 0 ? seed * 1000 + tick : 0;
}

static void step(physics_world *played, uint32_t input) {
    const rt_error error = physics_world_tick(played, input);
    if (error != RT_OK) printf("%s: %s\n", rt_error_name(error), played->runner.failure);
    REQUIRE(error == RT_OK);
}

static uint64_t verified_hash(physics_world *played) {
    rt_world *world = played->runner.world;
    REQUIRE(rt_verify(world, rt_world_tick(world)) == RT_OK);
    return rt_state_hash(world, rt_world_tick(world));
}

// Runs ahead on other inputs, and comes back.
static void mispredict(physics_world *played, rt_prng *dice) {
    rt_world *world = played->runner.world;
    const uint32_t tick = rt_world_tick(world);
    for (uint32_t left = rt_prng_up_to(dice, PHYSICS_WINDOW - 1); left > 0; left--) {
        step(played, rt_prng_up_to(dice, 2) == 0 ? rt_prng_up_to(dice, 1000000) : 0);
        physics_world_look(played, left);
    }
    REQUIRE(rt_roll_back(world, tick) == RT_OK);
}

static void load(physics_world *to, physics_world *from) {
    const int32_t bytes = rt_state_export(from->runner.world, RT_LIVE);
    REQUIRE(rt_state_load(to->runner.world, rt_state_buffer(from->runner.world), (uint32_t)bytes, false) ==
            RT_OK);
}

typedef struct coverage {
    uint32_t resting_contacts, settled, joints, events;
} coverage;

static uint64_t play_seed(uint32_t seed, bool wild, coverage *seen) {
    physics_world straight;
    physics_world rolled;
    physics_world joiner;
    physics_world_create(&straight, wild);
    physics_world_create(&rolled, wild);
    physics_world_create(&joiner, wild);
    rt_prng dice;
    rt_prng_seed(&dice, (const uint8_t *)(const uint32_t[4]){seed});
    uint64_t hash = 0;
    for (uint32_t tick = 1; tick <= TICKS; tick++) {
        if (rt_prng_up_to(&dice, 5) == 0) mispredict(&rolled, &dice);
        if (tick % TICKS_BETWEEN_JOINS == 0) {
            physics_world_destroy(&joiner);
            physics_world_create(&joiner, wild);
            load(&joiner, &rolled);
        }
        step(&straight, input_at(seed, tick));
        step(&rolled, input_at(seed, tick));
        step(&joiner, input_at(seed, tick));
        physics_world_require_valid(&rolled);
        hash = verified_hash(&straight);
        if (verified_hash(&rolled) != hash || verified_hash(&joiner) != hash) {
            printf("Seed %u parts ways on tick %u\n", seed, tick);
            REQUIRE(false);
        }
        const rt_physics *physics = rt_physics_of(rolled.runner.world);
        seen->resting_contacts += *physics->resting_contacts.record.length;
        seen->settled += physics->placement.settled_count;
        seen->joints += *physics->joints.record.length;
        seen->events += *physics->events.record.length;
    }
    physics_world_destroy(&straight);
    physics_world_destroy(&rolled);
    physics_world_destroy(&joiner);
    return hash;
}

// RETICK_SEEDS=1000 looks harder.
static void play_seeds(bool wild) {
    const char *wanted = getenv("RETICK_SEEDS");
    const uint32_t seeds = wanted != NULL ? (uint32_t)strtoul(wanted, NULL, 10) : 3;
    coverage seen = {0};
    for (uint32_t seed = 1; seed <= seeds; seed++) play_seed(seed, wild, &seen);
    CHECK(seen.resting_contacts > 0 && seen.settled > 0 && seen.joints > 0 && seen.events > 0);
}

static void rollbacks_and_loads_change_nothing(void) {
    play_seeds(false);
}

static void absurd_numbers_poison_nothing(void) {
    play_seeds(true);
}

// Replays depend on every bit of these.
static void results_are_as_released(void) {
    coverage seen = {0};
    CHECK_EQ(play_seed(1001, false, &seen), UINT64_C(0x74c4847cea00c006));
}

int main(void) {
    RUN(rollbacks_and_loads_change_nothing);
    RUN(absurd_numbers_poison_nothing);
    RUN(results_are_as_released);
    return check_report();
}
