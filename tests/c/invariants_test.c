// Damages one thing at a time in a busy world, and expects the assert that states what was damaged.
#include "check.h"
#include "invariants/validate.h"
#include "rollback/history.h"
#include "rollback/input_log.h"
#include "rollback/ledger.h"
#include "support/asserts.h"
#include "support/replicated_world.h"
#include "support/sample_world.h"

#include <retick/components.h>
#include <retick/snapshot.h>
#include <retick/timeline.h>
#include <stdio.h>
#include <string.h>

enum { VERIFIED_TICK = 50, NEWEST_TICK = 54, DOUBTED_TICK = 58, DEAD_ROW = 114 };

// History has held, shared, free and hashed copies, and the ledger current and doubted events.
static sample_world busy_world(void) {
    sample_world sample = sample_world_create();
    for (uint32_t tick = 1; tick <= DOUBTED_TICK; tick++) {
        sample_world_add_inputs(&sample, tick);
        sample_world_step(&sample);
        if (tick <= VERIFIED_TICK) rt_verify(sample.world, tick);
        while (rt_signal_next(sample.world) != NULL) continue;
    }
    REQUIRE(rt_roll_back(sample.world, NEWEST_TICK) == RT_OK);
    rt_state_hash(sample.world, NEWEST_TICK);
    return sample;
}

static bool stopped_by(const char *failure, const char *words) {
    if (strstr(failure, words) != NULL) return true;
    fprintf(stderr, "Expected an assert about \"%s\", and got \"%s\"\n", words, failure);
    return false;
}

// `damage` is an expression over `world`, and `words` are part of the assert's condition.
#define CHECK_CAUGHT(work, damage, words)                     \
    do {                                                      \
        sample_world sample = busy_world();                   \
        rt_world *world = sample.world;                       \
        (damage);                                             \
        CHECK(stopped_by(failed_assert(work, world), words)); \
        sample_world_destroy(&sample);                        \
    } while (0)

static void verify(rt_world *world) {
    rt_verify(world, VERIFIED_TICK);
}

#define CHECK_FOUND(damage, words) CHECK_CAUGHT(verify, damage, words)

static uint32_t plane_of(const rt_world *world, uint32_t record, uint32_t field) {
    return world->first_field_plane[record] + field;
}

static void damage_to_the_world_is_found(void) {
    CHECK_FOUND(*rt_extent_slot(world, world->live, RT_USED_GROUP, 0) = 46, "shard_rows");
    CHECK_FOUND(world->groups[RT_COMPONENT_GROUPS + TETHER].owns = false, "has_owned_column");
    CHECK_FOUND(world->alive[0] = 0, "rt_state_valid");
    CHECK_FOUND(world->owners[0]++, "rt_state_valid");
    CHECK_FOUND(world->versions[DEAD_ROW] = 1, "all_zero");
    CHECK_FOUND(*rt_cell(world, plane_of(world, TETHER, TETHER_ANCHOR), DEAD_ROW) = 1, "all_zero");
    CHECK_FOUND(world->free_search_row[1] = DEAD_ROW, "rt_bit(world->alive, row)");
    CHECK_FOUND(rt_bit_set(world->freed, DEAD_ROW), "freed_end_row");
    CHECK_FOUND(rt_bit_set(world->orphan_bits, 3), "orphan_count");
}

static uint8_t **frame(rt_world *world, uint32_t tick) {
    return (uint8_t **)rt_history_image(world, tick);
}

static uint8_t **free_prng_copies(rt_world *world) {
    return &world->history->free_copies[RT_PRNG_PLANE];
}

static void free_a_held_copy(rt_world *world) {
    uint8_t *held = frame(world, NEWEST_TICK)[RT_PRNG_PLANE];
    rt_copy_of(held)->next_free = rt_copy_of(*free_prng_copies(world))->next_free;
    *free_prng_copies(world) = held;
}

// A tick that removes one component has new extents, and shares the alive bits with the tick before.
static void share_across_extents(rt_world *world) {
    for (int ticks = 0; ticks < 2; ticks++) {
        rt_tick_begin(world, false);
        for (int32_t row = 0; !rt_component_remove(world, row, LIFE); row++) REQUIRE(row < DEAD_ROW);
        rt_tick_end(world);
    }
    *rt_extent_slot(world, frame(world, NEWEST_TICK + 1), RT_ALIVE_GROUP, 1) = 0;
}

static void validate_saved(rt_world *world) {
    rt_validate_saved(world);
}

static void damage_to_history_is_found(void) {
    CHECK_FOUND(world->history->newest_tick--, "*world->tick");
    CHECK_FOUND(*frame(world, NEWEST_TICK - 1)[RT_TICK_PLANE] = 0, "RT_TICK_PLANE");
    CHECK_FOUND(free_a_held_copy(world), "seen");
    CHECK_FOUND(rt_copy_of(*free_prng_copies(world))->next_free = *free_prng_copies(world), "frame_count");
    CHECK_FOUND(world->history->free_copies[RT_TICK_PLANE] = NULL, "stride");
    CHECK_FOUND(share_across_extents(world), "same_plane");
    CHECK_FOUND(frame(world, NEWEST_TICK)[RT_PRNG_PLANE][0]++, "cached");
    CHECK_FOUND(*rt_cell(world, world->trackers[0].first_stamp_plane, 0) += 1, "is_saved");
    CHECK_CAUGHT(validate_saved, *rt_cell(world, plane_of(world, SCORE, 0), 0) += 1, "is_saved");
}

static rt_event *first_event(const rt_event_queue *queue) {
    REQUIRE(queue->head < queue->end);
    return rt_event_at(queue, queue->head);
}

static void damage_to_the_ledger_is_found(void) {
    CHECK_FOUND(world->ledger->missing.head = 4, "queue->head <= queue->end");
    CHECK_FOUND(world->ledger->doubted.end -= 4, "rt_event_after");
    CHECK_FOUND(world->ledger->unpredicted_at -= 4, "unpredicted_at");
    CHECK_FOUND(first_event(&world->ledger->current)->stream = RT_VERIFIED, "RT_UNDELIVERED");
    CHECK_FOUND(first_event(&world->ledger->current)->stream = RT_UNDELIVERED, "->stream == RT_PREDICTED");
    CHECK_FOUND(first_event(&world->ledger->current)->tick = DOUBTED_TICK, "tick <= last");
    CHECK_FOUND(first_event(&world->ledger->doubted)->tick = NEWEST_TICK, "tick >= first");
    CHECK_FOUND(first_event(&world->ledger->doubted)->id = first_event(&world->ledger->current)->id,
                "count_id");
}

static void damage_to_the_input_log_is_found(void) {
    CHECK_FOUND(rt_input_log_at(world->input_log, 0)->tick = DOUBTED_TICK, "precedes");
    CHECK_FOUND(rt_input_log_at(world->input_log, 1)->slot = 2, "max_players");
    CHECK_FOUND(rt_input_log_at(world->input_log, 1)->type = 2, "input_count");
    CHECK_FOUND(rt_input_log_at(world->input_log, 1)->payload_at++, "payload_at");
}

static void tick(rt_world *world) {
    rt_tick_begin(world, false);
    rt_tick_end(world);
}

static void abort_a_tick(rt_world *world) {
    rt_tick_begin(world, false);
    rt_tick_abort(world);
}

static void roll_back(rt_world *world) {
    rt_roll_back(world, VERIFIED_TICK);
}

static void reload(rt_world *world) {
    const int32_t bytes = rt_state_export(world, rt_verified_tick(world));
    rt_state_load(world, rt_state_buffer(world), (uint32_t)bytes, false);
}

static replicated_world server, client;
static uint8_t message[REPLICATED_MAX_BYTES];

static void restore_a_snapshot(rt_world *world) {
    (void)world;
    const uint32_t bytes =
        rt_snapshot_capture(server.replicator, RT_LIVE, NULL, RT_NO_VIEWER, message, sizeof message);
    rt_snapshot_restore(client.replicator, message, bytes, &(rt_restore_plan){.mode = RT_MERGE});
}

static void apply_a_delta(rt_world *world) {
    (void)world;
    rt_baseline *baseline = rt_baseline_create(server.replicator);
    replicated_world_step(&server);
    replicated_world_apply(&client, message, replicated_world_delta(baseline, message));
}

static void every_boundary_validates(void) {
    void (*const boundaries[])(rt_world *) = {tick, abort_a_tick, roll_back, verify, reload};
    for (size_t i = 0; i < sizeof boundaries / sizeof *boundaries; i++)
        CHECK_CAUGHT(boundaries[i], world->versions[DEAD_ROW] = 1, "all_zero");

    void (*const arrivals[])(rt_world *) = {restore_a_snapshot, apply_a_delta};
    for (size_t i = 0; i < sizeof arrivals / sizeof *arrivals; i++) {
        replicated_world_create(&server);
        replicated_world_create(&client);
        client.world->versions[client.world->row_count - 1] = 1;
        CHECK(stopped_by(failed_assert(arrivals[i], client.world), "all_zero"));
        replicated_world_destroy(&server);
        replicated_world_destroy(&client);
    }
}

int main(void) {
    RUN(damage_to_the_world_is_found);
    RUN(damage_to_history_is_found);
    RUN(damage_to_the_ledger_is_found);
    RUN(damage_to_the_input_log_is_found);
    RUN(every_boundary_validates);
    return check_report();
}
