#ifndef RETICK_WORLD_WATCH_H
#define RETICK_WORLD_WATCH_H

/* A copy of one component, outside the arena, to tell what has changed in it by any means. */

#include "arena.h"

typedef struct rt_watch {
    uint32_t group;
    uint32_t word_count;                /* Of `changes`, after an update. */
    uint32_t *changes[RT_CHANGE_KINDS]; /* A bit for each row. */
    uint32_t *extents, *members, *versions;
    uint8_t
        *columns[]; /* After the component's, for each of its lists: the starts, and the pool's columns. */
} rt_watch;

uint64_t rt_watch_bytes(const rt_world_desc *desc, uint32_t component, uint32_t row_count);

/* It starts as if no entity had the component. NULL when scratch is full. */
rt_watch *rt_watch_create(rt_world *world, uint32_t component);

/* Sets `changes` to what differs since the last update. */
void rt_watch_update(const rt_world *world, rt_watch *watch);

/* Makes the next update find every member new. */
void rt_watch_forget(const rt_world *world, rt_watch *watch);

#endif
