// Loads altered states of a physics world, with a good checksum. A step may refuse one, but must end, and
// stay within its memory.
#include "check.h"
#include "rollback/hash.h"
#include "support/physics_world.h"

#include <stdlib.h>
#include <string.h>

enum { WARM_UP_TICKS = 200, BUSY_TICKS = 100, TICKS = 3 };

static physics_world played;
static uint8_t *real;
static uint32_t real_bytes;

static void record_real_state(void) {
    physics_world_create(&played, false);
    rt_world *world = played.runner.world;
    for (uint32_t tick = 1; tick <= WARM_UP_TICKS; tick++) {
        REQUIRE(physics_world_tick(&played, tick < BUSY_TICKS ? tick : 0) == RT_OK &&
                rt_verify(world, tick) == RT_OK);
    }
    real_bytes = (uint32_t)rt_state_export(world, RT_LIVE);
    real = memcpy(malloc(real_bytes), rt_state_buffer(world), real_bytes);
}

// Each edit is two bytes of place and one of value.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (real_bytes == 0) record_real_state();
    uint8_t *edited = memcpy(malloc(real_bytes), real, real_bytes);
    const size_t body_bytes = real_bytes - sizeof(uint64_t);
    for (size_t at = 0; at + 3 <= size; at += 3)
        edited[(data[at] | (size_t)data[at + 1] << 8) % body_bytes] = data[at + 2];
    memcpy(edited + body_bytes, &(uint64_t){rt_hash_bytes(edited, body_bytes)}, sizeof(uint64_t));
    if (rt_state_load(played.runner.world, edited, real_bytes, false) == RT_OK) {
        for (uint32_t tick = 0; tick < TICKS && physics_world_tick(&played, 0) == RT_OK; tick++)
            physics_world_look(&played, tick);
    }
    free(edited);
    return 0;
}
