// Loads altered states of a world with tables, lists and grids, with a good checksum. One that is refused
// must change nothing; one that is taken must be safe to play on.
#include "check.h"
#include "rollback/hash.h"
#include "support/replicated_world.h"

#include <retick/state.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UP_TICKS = 20 };

static uint8_t real[REPLICATED_MAX_BYTES];
static uint32_t real_bytes;

static void record_real_state(void) {
    replicated_world sample;
    replicated_world_create(&sample);
    for (uint32_t tick = 0; tick < WARM_UP_TICKS; tick++) replicated_world_step(&sample);
    real_bytes = (uint32_t)rt_state_export(sample.world, RT_LIVE);
    memcpy(real, rt_state_buffer(sample.world), real_bytes);
    replicated_world_destroy(&sample);
}

// Each edit is two bytes of place and one of value. Places count from the end, where those are.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (real_bytes == 0) record_real_state();
    // An exact allocation lets the sanitizer see a read past the end.
    uint8_t *edited = memcpy(malloc(real_bytes), real, real_bytes);
    const size_t body_bytes = real_bytes - sizeof(uint64_t);
    for (size_t at = 0; at + 3 <= size; at += 3)
        edited[body_bytes - 1 - (data[at] | (size_t)data[at + 1] << 8) % body_bytes] = data[at + 2];
    memcpy(edited + body_bytes, &(uint64_t){rt_hash_bytes(edited, body_bytes)}, sizeof(uint64_t));

    replicated_world sample;
    replicated_world_create(&sample);
    REQUIRE(rt_state_load(sample.world, real, real_bytes, false) == RT_OK);
    const uint64_t hash = rt_state_hash(sample.world, RT_LIVE);
    if (rt_state_load(sample.world, edited, real_bytes, false) != RT_OK)
        REQUIRE(rt_state_hash(sample.world, RT_LIVE) == hash && rt_find_stray_write(sample.world) == NULL);
    replicated_world_step(&sample);
    replicated_world_require_valid(&sample);
    replicated_world_destroy(&sample);
    free(edited);
    return 0;
}
