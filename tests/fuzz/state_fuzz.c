// Loads altered states. One that is refused must change nothing; one that is taken must be safe to play on.
#include "check.h"
#include "rollback/hash.h"
#include "support/sample_world.h"

#include <retick/references.h>
#include <retick/state.h>
#include <retick/timeline.h>
#include <string.h>

enum { WARM_UP_TICKS = 60, MAX_STATE_BYTES = 16384, ROWS = 115 };

static uint8_t real_state[MAX_STATE_BYTES];
static uint32_t real_bytes;

static void record_real_state(void) {
    sample_world sample = sample_world_create();
    for (uint32_t tick = 1; tick <= WARM_UP_TICKS; tick++) {
        sample_world_add_inputs(&sample, tick);
        sample_world_step(&sample);
        rt_verify(sample.world, tick);
    }
    real_bytes = (uint32_t)rt_state_export(sample.world, WARM_UP_TICKS);
    memcpy(real_state, rt_state_buffer(sample.world), real_bytes);
    sample_world_destroy(&sample);
}

static void play_on(sample_world *sample) {
    rt_world *world = sample->world;
    const uint32_t start = rt_world_tick(world);
    const uint64_t hash = rt_state_hash(world, start);
    int32_t cycle[ROWS];
    rt_ownership_cycles(world, cycle);
    for (uint32_t tick = start + 1; tick <= start + 3; tick++) {
        sample_world_add_inputs(sample, tick);
        sample_world_step(sample);
    }
    REQUIRE(rt_roll_back(world, start) == RT_OK);
    REQUIRE(rt_state_hash(world, RT_LIVE) == hash);
}

static bool try_state(const uint8_t *bytes, uint32_t count) {
    sample_world sample = sample_world_create();
    REQUIRE(rt_state_load(sample.world, real_state, real_bytes, false) == RT_OK);
    const uint64_t hash = rt_state_hash(sample.world, RT_LIVE);
    const bool taken = rt_state_load(sample.world, bytes, count, true) == RT_OK;
    if (!taken) REQUIRE(rt_state_hash(sample.world, RT_LIVE) == hash);
    play_on(&sample);
    sample_world_destroy(&sample);
    return taken;
}

// Anyone can compute a checksum, so the checks behind it have to hold by themselves.
static void mend_checksum(uint8_t *state) {
    const uint64_t checksum = rt_hash_bytes(state, real_bytes - sizeof checksum);
    memcpy(state + real_bytes - sizeof checksum, &checksum, sizeof checksum);
}

// The input is tried as a state, and as edits to a real one: two bytes of place and one of value each.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (real_bytes == 0) record_real_state();
    try_state(data, (uint32_t)size);
    uint8_t edited[MAX_STATE_BYTES];
    memcpy(edited, real_state, real_bytes);
    for (size_t at = 0; at + 3 <= size; at += 3)
        edited[(data[at] | (uint32_t)data[at + 1] << 8) % real_bytes] = data[at + 2];
    if (memcmp(edited, real_state, real_bytes) != 0) REQUIRE(!try_state(edited, real_bytes));
    mend_checksum(edited);
    const bool taken = try_state(edited, real_bytes);
    if (memcmp(edited, real_state, real_bytes) == 0) REQUIRE(taken);
    return 0;
}
