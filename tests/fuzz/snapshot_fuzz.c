// Restores altered snapshots with a good checksum. One that is refused must change nothing; one that is taken
// must leave a valid world that can be played on.
#include "check.h"
#include "support/replicated_world.h"

#include <retick/snapshot.h>
#include <retick/state.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UP_TICKS = 20 };

static uint8_t real[REPLICATED_MAX_BYTES];
static uint32_t real_bytes;

static void record_real_snapshot(void) {
    replicated_world sample;
    replicated_world_create(&sample);
    for (uint32_t tick = 0; tick < WARM_UP_TICKS; tick++) replicated_world_step(&sample);
    real_bytes = rt_snapshot_capture(sample.replicator, RT_LIVE, NULL, RT_NO_VIEWER, real, sizeof real);
    replicated_world_destroy(&sample);
}

static void try_restore(const uint8_t *bytes, uint32_t count, rt_restore_mode mode) {
    replicated_world sample;
    replicated_world_create(&sample);
    rt_snapshot_entry entries[8] = {0};
    rt_restore_plan plan = {RT_REPLACE, sizeof entries / sizeof *entries, 0, entries};
    REQUIRE(rt_snapshot_restore(sample.replicator, real, real_bytes, &plan) == RT_OK);
    replicated_world_step(&sample);
    const uint64_t hash = rt_state_hash(sample.world, RT_LIVE);
    plan.mode = mode;
    if (rt_snapshot_restore(sample.replicator, bytes, count, &plan) != RT_OK) {
        REQUIRE(rt_state_hash(sample.world, RT_LIVE) == hash);
    } else {
        replicated_world_require_valid(&sample);
        replicated_world_step(&sample);
    }
    replicated_world_destroy(&sample);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (real_bytes == 0) record_real_snapshot();
    static uint8_t edited[REPLICATED_MAX_BYTES];
    memcpy(edited, real, real_bytes);
    const uint32_t count = replicated_edit(edited, real_bytes, data, size);
    // An exact allocation lets the sanitizer see a read past the end.
    uint8_t *exact = memcpy(malloc(count), edited, count);
    try_restore(exact, count, size > 0 ? (rt_restore_mode)(data[0] / 2 % 3) : RT_REPLACE);
    free(exact);
    return 0;
}
