#ifndef RETICK_TABLES_TABLES_H
#define RETICK_TABLES_TABLES_H

/* A table is the plane of its length, which these take, and then a plane for each field. */

#include "world/arena.h"

static inline uint32_t rt_table_reserve(const rt_world *world, uint32_t plane) {
    return world->desc->table_rows[world->planes[plane].info.record - world->first_table];
}

/* One past the plane of its last field. */
static inline uint32_t rt_table_end_plane(const rt_world *world, uint32_t plane) {
    return plane + 1 + world->desc->records[world->planes[plane].info.record].field_count;
}

/* Whether the reserve has room for a length. If not, it notes the overflow. */
bool rt_table_holds(rt_world *world, uint32_t plane, uint32_t length);

/* `rt_table_resize` for a length that fits, while strong references are not being counted. */
void rt_table_place(rt_world *world, uint32_t plane, uint32_t length);

#endif
