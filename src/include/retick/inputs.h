#ifndef RETICK_INPUTS_H
#define RETICK_INPUTS_H

/* The input log: every known input from the verified tick on, ordered by tick, slot, type and sequence. */

#include <retick/world.h>

enum {
    RT_SERVER_SLOT = 255,
    /* Types without a payload, which concern the entry's slot. */
    RT_INPUT_JOIN = 0xfffd,    /* The player is present from this tick on, or is back. */
    RT_INPUT_RELEASE = 0xfffe, /* The player is away, and its held inputs go back to zero. */
    RT_INPUT_LEAVE = 0xffff,   /* The player is absent from this tick on. */
};

/*
 * A payload is whole, or trimmed: its `counted` fields then lack the elements that are not in use. Its size
 * tells which. A count follows what it counts, so a trimmed payload is measured from its end.
 */
typedef struct rt_input {
    uint32_t tick, slot, type, seq;
    const uint8_t *payload;
    uint32_t payload_bytes;
} rt_input;

/* Turns NaN, infinity and -0 into 0, applies the ranges, and makes each bool 0 or 1. False, with nothing
 * changed, if the size does not agree with the counts. */
RT_EXPORT bool rt_input_sanitise(const rt_record_desc *input, uint8_t *payload, uint32_t payload_bytes);

/* Copies a payload to `whole`. What was trimmed is zero, or the nearest value in its range. */
void rt_input_expand(const rt_record_desc *input, const uint8_t *payload, uint32_t payload_bytes,
                     uint8_t *whole);

/* Logs a sanitised copy. If that changes a tick already simulated, `rt_rollback_target` says so. */
RT_EXPORT rt_error rt_input_add(rt_world *world, uint32_t tick, uint32_t slot, uint32_t type, uint32_t seq,
                                const uint8_t *payload, uint32_t payload_bytes);

/* Takes an input back. It is no error if the log does not have it. */
RT_EXPORT rt_error rt_input_remove(rt_world *world, uint32_t tick, uint32_t slot, uint32_t type,
                                   uint32_t seq);

enum { RT_MAX_BOT_BYTES = 32 * 1024 };

/* Its payload follows, padded to four bytes. */
typedef struct rt_bot_input {
    uint8_t slot, type;
    uint16_t payload_bytes;
} rt_bot_input;

/*
 * Adds bots' inputs to what `rt_inputs_collect` finds on the current tick. They must be valid and sanitised,
 * take at most `RT_MAX_BOT_BYTES`, and stay in place. From the first call on, every late join, release or
 * leave causes a rollback.
 */
RT_EXPORT void rt_inputs_supply(rt_world *world, const rt_bot_input *first, uint32_t bytes);

/* How many more entries the log can take. */
RT_EXPORT uint32_t rt_input_room(const rt_world *world);

/*
 * The inputs of one type on the current tick, by slot and sequence. A held type gives one for each present
 * player, with sequence 0. Returns how many there are; `rt_inputs_found` has them until the next search.
 */
RT_EXPORT uint32_t rt_inputs_collect(rt_world *world, uint32_t type);

/* The same for every entry that the log has on `tick`. */
RT_EXPORT uint32_t rt_inputs_on_tick(rt_world *world, uint32_t tick);

RT_EXPORT const rt_input *rt_inputs_found(const rt_world *world);

RT_EXPORT bool rt_player_present(const rt_world *world, uint32_t slot);

#endif
