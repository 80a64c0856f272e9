#include "check.h"
#include "support/sample_world.h"

#include <retick/components.h>
#include <retick/entities.h>
#include <retick/signals.h>
#include <retick/state.h>
#include <retick/timeline.h>
#include <stdlib.h>
#include <string.h>

enum { SCENE_TICKS = 600 };

// tests/core/pinned-scene.test.ts reads this line, and expects the same of WebAssembly.
static const uint64_t PINNED_SCENE_HASH = 0xda2bbe717f7002fd;

typedef struct tally {
    uint32_t events[RT_CANCELLED + 1];
} tally;

static void deliver(rt_world *world, tally *heard) {
    for (const rt_event *event = rt_signal_next(world); event != NULL; event = rt_signal_next(world))
        heard->events[event->stream]++;
}

// Each tick's inputs arrive `delay` ticks after it was first simulated.
static sample_world play(uint32_t delay, tally *heard) {
    sample_world sample = sample_world_create();
    for (uint32_t frame = 1; frame <= SCENE_TICKS + delay; frame++) {
        if (frame > delay) sample_world_add_inputs(&sample, frame - delay);
        CHECK_EQ(rt_roll_back(sample.world, rt_rollback_target(sample.world)), RT_OK);
        while (rt_world_tick(sample.world) < (frame < SCENE_TICKS ? frame : SCENE_TICKS))
            sample_world_step(&sample);
        if (frame > delay) CHECK_EQ(rt_verify(sample.world, frame - delay), RT_OK);
        deliver(sample.world, heard);
    }
    return sample;
}

static void the_scene_has_its_pinned_hash_at_any_delay(void) {
    for (uint32_t delay = 0; delay < 8; delay++) {
        tally heard = {{0}};
        sample_world sample = play(delay, &heard);
        CHECK_EQ(rt_state_hash(sample.world, SCENE_TICKS), PINNED_SCENE_HASH);
        CHECK_EQ(rt_state_hash(sample.world, RT_LIVE), PINNED_SCENE_HASH);
        CHECK(heard.events[RT_VERIFIED] > 300);
        CHECK_EQ(heard.events[RT_PREDICTED], heard.events[RT_VERIFIED] + heard.events[RT_CANCELLED]);
        CHECK(rt_find_stray_write(sample.world) == NULL);
        sample_world_destroy(&sample);
    }
}

static void history_touches_no_more_than_its_window_of_live_state(void) {
    tally heard = {{0}};
    sample_world sample = play(7, &heard);
    const double live_bytes = rt_state_export(sample.world, RT_LIVE);
    CHECK(rt_history_bytes_touched(sample.world) > live_bytes);
    CHECK(rt_history_bytes_touched(sample.world) <= (8 + 2) * live_bytes);
    sample_world_destroy(&sample);
}

static void time_moves_only_within_the_window(void) {
    sample_world sample = sample_world_create();
    for (int tick = 0; tick < 20; tick++) sample_world_step(&sample);
    CHECK_EQ(rt_world_tick(sample.world), 8);
    CHECK_EQ(rt_tick_begin(sample.world, false), RT_ERROR_WINDOW_FULL);
    CHECK_EQ(rt_verify(sample.world, 3), RT_OK);
    CHECK_EQ(rt_roll_back(sample.world, 2), RT_ERROR_NOT_IN_HISTORY);
    sample_world_add_inputs(&sample, 5);
    CHECK_EQ(rt_rollback_target(sample.world), 4);
    CHECK_EQ(rt_verify(sample.world, 5), RT_ERROR_NOT_IN_HISTORY);
    sample_world_destroy(&sample);
}

static void every_truncation_of_a_state_is_refused(void) {
    tally heard = {{0}};
    sample_world sample = play(0, &heard);
    const uint32_t length = (uint32_t)rt_state_export(sample.world, SCENE_TICKS);
    uint8_t *bytes = malloc(length);
    REQUIRE(bytes != NULL);
    memcpy(bytes, rt_state_buffer(sample.world), length);
    for (uint32_t kept = 0; kept < length; kept++)
        CHECK(rt_state_load(sample.world, bytes, kept, false) != RT_OK);
    CHECK_EQ(rt_state_hash(sample.world, RT_LIVE), PINNED_SCENE_HASH);
    CHECK_EQ(rt_state_load(sample.world, bytes, length, false), RT_OK);
    CHECK_EQ(rt_state_hash(sample.world, SCENE_TICKS), PINNED_SCENE_HASH);
    free(bytes);
    sample_world_destroy(&sample);
}

// A merge or a delta would count it as an owner, and nothing would ever let go.
static void a_state_with_a_reference_in_an_absent_component_is_refused(void) {
    sample_world forger = sample_world_create();
    rt_world *world = forger.world;
    const int32_t bare = rt_entity_create(world, 0);
    const int32_t tethered = rt_entity_create(world, 0);
    rt_component_add(world, tethered, TETHER);
    ((rt_handle *)rt_column(world, TETHER, TETHER_CARGO))[bare] = rt_entity_handle(world, tethered);
    const uint32_t length = (uint32_t)rt_state_export(world, RT_LIVE);
    sample_world sample = sample_world_create();
    CHECK_EQ(rt_state_load(sample.world, rt_state_buffer(world), length, false), RT_ERROR_STATE_DAMAGED);
    sample_world_destroy(&sample);
    sample_world_destroy(&forger);
}

int main(void) {
    RUN(the_scene_has_its_pinned_hash_at_any_delay);
    RUN(history_touches_no_more_than_its_window_of_live_state);
    RUN(time_moves_only_within_the_window);
    RUN(every_truncation_of_a_state_is_refused);
    RUN(a_state_with_a_reference_in_an_absent_component_is_refused);
    return check_report();
}
