#ifndef RETICK_OVERLAY_H
#define RETICK_OVERLAY_H

/*
 * A replica's predictions. Its history holds only the referee's ticks. What it predicts is written over the
 * newest of them in the arena, is never saved, and is lifted before the next delta.
 */

#include <retick/lists.h>
#include <retick/replication.h>
#include <retick/signals.h>

/* Puts the arena back to the newest saved tick. A tick in progress goes, with its inputs and events. */
RT_EXPORT void rt_overlay_lift(rt_world *world);

/* Between these two, entities come and go in any order, and references are written as plain bytes. */
RT_EXPORT void rt_overlay_open(rt_replicator *replicator);
RT_EXPORT void rt_overlay_close(rt_replicator *replicator);

/* Makes an entity in the row, or if that is taken in another of its shard. `RT_NO_ENTITY` if none is free. */
RT_EXPORT int32_t rt_overlay_spawn(rt_replicator *replicator, uint32_t row, uint32_t version);
RT_EXPORT void rt_overlay_evict(rt_replicator *replicator, uint32_t row);

/* Gives a row's list only zero elements. False, with no change, if its pool has no room. */
RT_EXPORT bool rt_overlay_reset_list(rt_list *list, uint32_t row, uint32_t length);

/* Says that the caller has written to a plane. */
RT_EXPORT void rt_overlay_touch(rt_world *world, uint32_t plane);

/* Starts any later tick on the arena as it is, with the inputs that the log has for it. Lifting ends it. */
RT_EXPORT void rt_overlay_begin_tick(rt_world *world, uint32_t tick);

/* The event of that tick after `previous`, or after NULL its first. NULL if there is no more. */
RT_EXPORT const rt_event *rt_overlay_next_event(const rt_world *world, const rt_event *previous);

/* The first entity from `row` on that a slot owns, or `RT_NO_ENTITY`. */
RT_EXPORT int32_t rt_next_owned(const rt_replicator *replicator, int32_t slot, uint32_t row);

#endif
