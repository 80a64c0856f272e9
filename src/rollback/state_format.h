#ifndef RETICK_ROLLBACK_STATE_FORMAT_H
#define RETICK_ROLLBACK_STATE_FORMAT_H

/*
 * An exported state is this header, the size of each shard, the live bytes of each plane in order, and a
 * checksum. Version 1 is the same without the checksum.
 */

#include "world/layout.h"

enum { RT_STATE_MAGIC = 'R' | 'T' << 8 | 'S' << 16 | 'T' << 24, RT_STATE_VERSION = 2 };

/* The `rt_hash_bytes` of all that precedes it. */
typedef uint64_t rt_state_checksum;

_Static_assert(sizeof(rt_state_header) == 32, "the header has no padding");

static inline uint64_t rt_state_max_bytes(const rt_world_desc *desc, const rt_layout *layout) {
    return sizeof(rt_state_header) + desc->shard_count * sizeof(uint32_t) + layout->arena_bytes +
           sizeof(rt_state_checksum);
}

/* Whether the arena, with extents that fit their shards, keeps every rule that the engine relies on. */
bool rt_state_valid(rt_world *world);

#endif
