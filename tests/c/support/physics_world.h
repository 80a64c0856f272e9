// A physics game that does everything at random, for the property test and the fuzzer.
#ifndef RETICK_TESTS_PHYSICS_WORLD_H
#define RETICK_TESTS_PHYSICS_WORLD_H

#include <retick/runner.h>

enum { PHYSICS_ROWS = 100, PHYSICS_WINDOW = 12 };

typedef struct physics_world {
    rt_runner runner;
    void *memory;
} physics_world;

// With `wild`, its numbers go to the ends of their ranges.
void physics_world_create(physics_world *made, bool wild);
void physics_world_destroy(physics_world *made);

// What the tick does depends on the state and on `input`. With 0 it only looks.
rt_error physics_world_tick(physics_world *played, uint32_t input);

// Asks what a view might, which must change no later result.
void physics_world_look(physics_world *played, uint32_t input);

// Ends the program unless the tables and the caches are as a step must leave them.
void physics_world_require_valid(const physics_world *played);

#endif
