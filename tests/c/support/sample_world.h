// A small game on the C core alone. tests/core/pinned-scene.test.ts is the same game in TypeScript.
#ifndef RETICK_TESTS_SAMPLE_WORLD_H
#define RETICK_TESTS_SAMPLE_WORLD_H

#include <retick/world.h>

enum { BODY, LIFE, TETHER, SAMPLE_COMPONENTS, SCORE = SAMPLE_COMPONENTS };
enum { BODY_X, BODY_Y, BODY_HEADING };
enum { TETHER_ANCHOR, TETHER_CARGO };
enum { STEER_INPUT, SPAWN_INPUT };
enum { EXPIRED_SIGNAL };

typedef struct sample_world {
    void *memory;
    rt_world *world;
    struct rt_filter *bodies;
} sample_world;

// At tick 0.
sample_world sample_world_create(void);
void sample_world_destroy(sample_world *sample);

// Logs the scene's inputs for one tick.
void sample_world_add_inputs(sample_world *sample, uint32_t tick);

// Simulates the next tick, if the window allows.
void sample_world_step(sample_world *sample);

#endif
