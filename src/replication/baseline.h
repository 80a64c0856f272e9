#ifndef RETICK_REPLICATION_BASELINE_H
#define RETICK_REPLICATION_BASELINE_H

#include "replicator.h"

/* Events end to end. Those that were sent stay until their room is needed, in case they were lost. */
typedef struct rt_outbox {
    uint8_t *bytes;
    uint32_t sent, end, capacity;
} rt_outbox;

/* A digest stands in for the client's copy of a list. Both are zero for an empty one. */
typedef struct rt_known_list {
    uint64_t digest;
    uint32_t count;
} rt_known_list;

/* The client's copy of one plane: a bitset, its row for each of ours, or a cell or an `rt_known_list` for
 * each row. */
typedef struct rt_known_plane {
    void *values;
    uint32_t *marked;             /* The rows new to a component, or the opaque values that have changed. */
    uint32_t length, kept_length; /* Of a table: its rows, and how many of them the client had before. Of a
                                     list field: all its elements. */
    uint64_t *digests;            /* Of the pages of a layer. */
} rt_known_plane;

struct rt_baseline {
    rt_replicator *replicator;
    rt_known_plane *planes;
    int32_t slot;
    uint32_t tick;  /* `RT_NO_BASE` if the client has nothing. */
    uint32_t words; /* No bitset has a row beyond these. */
    rt_outbox outbox;
    rt_names names;

    /* The rows in view on the last tick observed, which is later than `tick` while no deltas are written. */
    uint32_t *seen;

    /* The delta being written. */
    rt_writer writer;
    rt_delta_counts counts;
    uint32_t opaque_plane, opaque_row;
};

/* Queues the events of the open view's tick that this client may hear. */
void rt_outbox_collect(rt_baseline *baseline, uint32_t tick, bool reliable_only);

/* Makes the reliable events after a tick unsent. Earlier ones stay, since a client may yet drop its queue. */
void rt_outbox_rewind(rt_outbox *outbox, uint32_t heard_tick);

/* Writes the unsent events, which take no more bytes in a delta than in the outbox. Returns how many. */
uint32_t rt_outbox_write(rt_outbox *outbox, rt_writer *to, uint32_t tick);

#endif
