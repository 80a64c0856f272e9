#ifndef RETICK_WORLD_LAYOUT_H
#define RETICK_WORLD_LAYOUT_H

/* Turns a description into planes. Their order is part of the state format. */

#include "arena.h"

typedef struct rt_layout {
    uint32_t row_count, plane_count, layer_count;
    uint64_t arena_bytes; /* Every plane at full capacity, each with a cache line to spare. */
    uint64_t layer_bytes; /* The part of that which grids take. */
    uint64_t world_bytes; /* All that `rt_layout_build` allocates. */
} rt_layout;

rt_layout rt_layout_measure(const rt_world_desc *desc);

/* Builds the arena and its bookkeeping in zeroed memory, and leaves the rest of that as scratch. */
rt_world *rt_layout_build(const rt_world_desc *desc, rt_bump memory);

/* The bytes that a plane can come to hold. */
static inline uint32_t rt_plane_capacity(const rt_world *world, uint32_t plane) {
    const rt_plane *about = &world->planes[plane];
    return plane == RT_HEAP_PLANE ? world->desc->state_bytes : about->info.row_count * about->row_bytes;
}

#endif
