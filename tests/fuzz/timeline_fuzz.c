// Ticks, aborts, rolls back, verifies, loads and delivers in any order. The core's validators judge each
// step, and every event that was predicted must end exactly once.
#include "check.h"
#include "support/sample_world.h"

#include <retick/inputs.h>
#include <retick/signals.h>
#include <retick/state.h>
#include <retick/timeline.h>
#include <string.h>

enum { MAX_STEPS = 128, MAX_EVENTS_PER_TICK = 4, MAX_IDS = 4096, MAX_STATE_BYTES = 16384 };

typedef enum step {
    PLAY,
    EMIT,
    ABORT,
    ADD_INPUTS,
    ROLL_BACK,
    VERIFY,
    DELIVER,
    MUTE,
    EXPORT,
    LOAD,
    STEPS
} step;

typedef struct match {
    sample_world sample;
    uint8_t streams[MAX_IDS]; // Where each event was last delivered.
    uint8_t state[MAX_STATE_BYTES];
    uint32_t state_bytes;
} match;

static void deliver(match *played, uint32_t most) {
    for (const rt_event *event; most-- > 0 && (event = rt_signal_next(played->sample.world)) != NULL;) {
        REQUIRE(event->id < MAX_IDS);
        REQUIRE(played->streams[event->id] ==
                (event->stream == RT_PREDICTED ? RT_UNDELIVERED : RT_PREDICTED));
        played->streams[event->id] = (uint8_t)event->stream;
    }
}

// Few identities, so that events often match those of another run or another tick.
static void emit_in_a_tick(rt_world *world, uint8_t choice, bool aborted) {
    if (rt_tick_begin(world, false) != RT_OK) return;
    for (uint32_t i = 0; i <= choice % MAX_EVENTS_PER_TICK; i++) {
        const uint8_t payload[] = {choice >> (2 + i) & 1, choice >> 6};
        rt_signal_emit_identified(world, EXPIRED_SIGNAL, payload, sizeof payload, 1);
    }
    (aborted ? rt_tick_abort : rt_tick_end)(world);
}

static void take_step(match *played, step kind, uint8_t choice) {
    rt_world *world = played->sample.world;
    const uint32_t verified = rt_verified_tick(world);
    const uint32_t held_tick = verified + choice % (rt_world_tick(world) - verified + 1);
    if (kind == PLAY) sample_world_step(&played->sample);
    if (kind == EMIT || kind == ABORT) emit_in_a_tick(world, choice, kind == ABORT);
    if (kind == ADD_INPUTS) sample_world_add_inputs(&played->sample, verified + choice % 12);
    if (kind == ROLL_BACK) {
        const uint64_t hash = rt_state_hash(world, held_tick);
        REQUIRE(rt_roll_back(world, held_tick) == RT_OK && rt_state_hash(world, RT_LIVE) == hash);
    }
    if (kind == VERIFY) rt_verify(world, held_tick);
    if (kind == DELIVER) deliver(played, choice);
    if (kind == MUTE) rt_signals_mute_before(world, verified + choice % 4);
    if (kind == EXPORT) {
        played->state_bytes = (uint32_t)rt_state_export(world, held_tick);
        memcpy(played->state, rt_state_buffer(world), played->state_bytes);
    }
    if (kind == LOAD && played->state_bytes > 0)
        REQUIRE(rt_state_load(world, played->state, played->state_bytes, false) == RT_OK);
}

// Each step is two bytes of the input: what to do, and how.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    match played = {.sample = sample_world_create()};
    for (size_t at = 0; at + 2 <= size && at < 2 * MAX_STEPS; at += 2)
        take_step(&played, (step)(data[at] % STEPS), data[at + 1]);
    // A load cancels whatever is still open.
    take_step(&played, EXPORT, 0);
    take_step(&played, LOAD, 0);
    deliver(&played, UINT32_MAX);
    REQUIRE(memchr(played.streams, RT_PREDICTED, MAX_IDS) == NULL);
    sample_world_destroy(&played.sample);
    return 0;
}
