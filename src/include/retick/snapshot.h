#ifndef RETICK_SNAPSHOT_H
#define RETICK_SNAPSHOT_H

/* A world with its fields named, which another version of the schema can load. */

#include <retick/replication.h>

/* In place of a viewer's slot: every field, sent or not. */
enum { RT_NO_VIEWER = -3 };

/*
 * `tick` is in history, or `RT_LIVE`. `relevant` has a bit for each row, or is NULL for all. Returns the
 * snapshot's size: if that is over `capacity`, call again with more room.
 */
uint32_t rt_snapshot_capture(rt_replicator *replicator, uint32_t tick, const uint32_t *relevant,
                             int32_t viewer, uint8_t *out, uint32_t capacity);

/* All or nothing, in setup or between ticks. Between ticks, history starts again from the result. */
rt_error rt_snapshot_restore(rt_replicator *replicator, const uint8_t *bytes, uint32_t byte_count,
                             bool merge);

#endif
