// Applies altered deltas with a good checksum. One that is refused must change nothing; one that is taken
// must leave a valid world.
#include "check.h"
#include "support/replicated_world.h"

#include <retick/state.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UP_TICKS = 30, DELTAS = 3 };

static uint8_t deltas[DELTAS][REPLICATED_MAX_BYTES];
static uint32_t sizes[DELTAS];

static void record_real_deltas(void) {
    replicated_world server;
    replicated_world_create(&server);
    for (uint32_t tick = 0; tick < WARM_UP_TICKS; tick++) replicated_world_step(&server);
    rt_baseline *baseline = rt_baseline_create(server.replicator);
    for (uint32_t i = 0; i < DELTAS; i++) {
        replicated_world_step(&server);
        sizes[i] = replicated_world_delta(baseline, deltas[i]);
    }
    replicated_world_destroy(&server);
}

static void try_edited(replicated_world *client, uint32_t index, const uint8_t *edits, size_t edit_bytes) {
    static uint8_t edited[REPLICATED_MAX_BYTES];
    memcpy(edited, deltas[index], sizes[index]);
    const uint32_t count = replicated_edit(edited, sizes[index], edits, edit_bytes);
    // An exact allocation lets the sanitizer see a read past the end.
    uint8_t *exact = memcpy(malloc(count), edited, count);
    const uint64_t hash = rt_state_hash(client->world, RT_LIVE);
    if (replicated_world_apply(client, exact, count) != RT_OK)
        REQUIRE(rt_state_hash(client->world, RT_LIVE) == hash);
    free(exact);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (sizes[0] == 0) record_real_deltas();
    replicated_world client;
    replicated_world_create(&client);
    REQUIRE(replicated_world_apply(&client, deltas[0], sizes[0]) == RT_OK);
    try_edited(&client, 1, data, size);
    replicated_world_apply(&client, deltas[2], sizes[2]);
    replicated_world_require_valid(&client);
    try_edited(&client, 0, data, size);
    replicated_world_require_valid(&client);
    replicated_world_destroy(&client);
    return 0;
}
