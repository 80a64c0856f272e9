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
RT_EXPORT uint32_t rt_snapshot_capture(rt_replicator *replicator, uint32_t tick, const uint32_t *relevant,
                                       int32_t viewer, uint8_t *out, uint32_t capacity);

/* Mends the checksum of a snapshot to which the caller has appended entries of its own. */
RT_EXPORT void rt_snapshot_seal(uint8_t *bytes, uint32_t byte_count);

typedef enum rt_restore_mode {
    RT_REPLACE, /* With a full snapshot, the match goes on from its tick. */
    RT_MERGE,
    RT_REPLACE_ON_THIS_TICK, /* Leaves the tick, and all that counts in ticks. */
} rt_restore_mode;

/* What a restore does with the values of one entry. */
typedef enum rt_effect {
    RT_PLACED = 1,
    RT_UNPLACED = 2, /* It has values, and no plane takes them. */
    RT_CONVERTED = 4,
    RT_ALTERED = 8,       /* A value does not fit the new type, or a count the new maximum. */
    RT_ELEMENTS_CUT = 16, /* Elements past the new length are not zero. */
    RT_ROWS_CUT = 32,     /* Rows or cells past the plane's last are not at their defaults. */
} rt_effect;

typedef struct rt_snapshot_entry {
    const uint8_t *name; /* In the snapshot. */
    uint32_t name_bytes;
    uint32_t plane; /* The caller's choice, for a name that has changed; 0 for the plane of that name. */
    uint32_t effects;
} rt_snapshot_entry;

/* The entries of a snapshot, in order. If `count` comes back over `capacity`, call again with more room. */
typedef struct rt_restore_plan {
    rt_restore_mode mode;
    uint32_t capacity, count;
    rt_snapshot_entry *entries;
} rt_restore_plan;

/* Changes nothing, and fills in the plan with what a restore would do. */
RT_EXPORT rt_error rt_snapshot_check(rt_replicator *replicator, const uint8_t *bytes, uint32_t byte_count,
                                     rt_restore_plan *plan);

/* All or nothing, in setup or between ticks. Between ticks, history starts again from the result. */
RT_EXPORT rt_error rt_snapshot_restore(rt_replicator *replicator, const uint8_t *bytes, uint32_t byte_count,
                                       rt_restore_plan *plan);

#endif
