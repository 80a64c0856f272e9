// A small world with a field of every encoding and two tables, for the tests of deltas and snapshots.
#ifndef RETICK_TESTS_REPLICATED_WORLD_H
#define RETICK_TESTS_REPLICATED_WORLD_H

#include <retick/replication.h>
#include <stddef.h>

enum { REPLICATED_MAX_PLANES = 64, REPLICATED_MAX_BYTES = 32768 };

typedef struct replicated_world {
    void *memory;
    rt_world *world;
    rt_replicator *replicator;
    rt_replication_desc desc;
    rt_plane_rule rules[REPLICATED_MAX_PLANES];
    char names[REPLICATED_MAX_PLANES][4];
} replicated_world;

// At tick 0, and empty. The struct must stay where it is.
void replicated_world_create(replicated_world *sample);
void replicated_world_destroy(replicated_world *sample);

// Simulates and verifies a tick of random spawns, despawns, writes and events.
void replicated_world_step(replicated_world *sample);

// The delta of the tick just simulated, into `REPLICATED_MAX_BYTES` of room.
uint32_t replicated_world_delta(rt_baseline *baseline, uint8_t *out);

// Checks, applies and verifies a delta.
rt_error replicated_world_apply(replicated_world *sample, const uint8_t *bytes, uint32_t count);

// Makes the edits in a fuzzer's input, which are two bytes of place and one of value each, or with an odd
// first byte takes all after the envelope from it. Then mends the checksum. Returns the new size.
uint32_t replicated_edit(uint8_t *bytes, uint32_t count, const uint8_t *edits, size_t edit_bytes);

// Ends the program unless the state keeps the invariants that loading one demands.
void replicated_world_require_valid(replicated_world *sample);

#endif
