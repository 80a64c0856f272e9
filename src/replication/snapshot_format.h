#ifndef RETICK_REPLICATION_SNAPSHOT_FORMAT_H
#define RETICK_REPLICATION_SNAPSHOT_FORMAT_H

/*
 * After the envelope come the shards, the set of live rows, the set of rows with a version, and named
 * entries. A group has two sets: its members, and the rows for which the columns that follow it hold a value.
 * The columns before the first group are over the rows with a version. A table's length stands in for a
 * group: the columns that follow it hold that many values. A layer has its own width and height. The lists of
 * a field stand in for a length: their elements are the rows.
 */
typedef enum rt_entry_kind {
    RT_ENTRY_FIXED,
    RT_ENTRY_COLUMN,
    RT_ENTRY_GROUP,
    RT_ENTRY_LENGTH,
    RT_ENTRY_LAYER,
    RT_ENTRY_LISTS
} rt_entry_kind;

/* The snapshot holds all of a world, the engine's own state included. */
enum { RT_SNAPSHOT_FULL = 1 };

enum { RT_MAX_NAME_BYTES = 255 };

#endif
