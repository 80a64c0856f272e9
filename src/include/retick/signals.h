#ifndef RETICK_SIGNALS_H
#define RETICK_SIGNALS_H

/* The signal ledger. Each event is delivered as predicted and then, once, as verified or as cancelled. */

#include <retick/world.h>

typedef enum rt_stream { RT_UNDELIVERED, RT_PREDICTED, RT_VERIFIED, RT_CANCELLED } rt_stream;

/* How far a rollback may move an event, either way, for it to stay the same event. */
enum { RT_EVENT_REACH_TICKS = 8 };

typedef struct rt_event {
    uint32_t id; /* The same on every stream. The tick and the payload are those of its latest simulation. */
    uint32_t tick;
    uint32_t type;
    uint16_t stream; /* The `rt_stream` that it was last delivered on. */
    uint16_t late;   /* Whether it was first emitted while catching up. */
    uint32_t identity_bytes;
    uint32_t payload_bytes;
    uint8_t payload[];
} rt_event;

/* Records an event on the current tick. */
rt_error rt_signal_emit(rt_world *world, uint32_t type, const void *payload, uint32_t payload_bytes);

/* The same, for an event that only the first `identity_bytes` of its payload tell from another. */
RT_EXPORT rt_error rt_signal_emit_identified(rt_world *world, uint32_t type, const void *payload,
                                             uint32_t payload_bytes, uint32_t identity_bytes);

/*
 * The next event to deliver, or NULL: cancellations first, then predictions, then verifications. Call it
 * between ticks, until it gives NULL.
 */
RT_EXPORT const rt_event *rt_signal_next(rt_world *world);

/* True when so many verified events wait that they must be delivered before another tick runs. */
RT_EXPORT bool rt_signals_backlogged(const rt_world *world);

/* Ticks before this one emit nothing, as when their events were delivered before a state was loaded. */
RT_EXPORT void rt_signals_mute_before(rt_world *world, uint32_t tick);

#endif
