#ifndef RETICK_NAVIGATION_FIELD_H
#define RETICK_NAVIGATION_FIELD_H

#include "grid.h"

/* It is also enough for a point in each cell. */
size_t rt_field_queue_bytes(size_t cell_count);

/* Fills a field with the cost from each cell to the nearest of some open cells. */
void rt_field_flood(rt_nav_grid *grid, rt_nav_field *field, const uint32_t *goals, uint32_t goal_count,
                    uint32_t budget);

/* The same through the cache. The field lasts until the next call. */
const rt_nav_field *rt_field_to(rt_nav_grid *grid, const uint32_t *goals, uint32_t goal_count,
                                uint32_t budget);

/* The unit vector to follow from a place in an open cell. Zero in a goal's cell, or one that is not reached.
 */
rt_nav_point rt_field_direction(const rt_nav_grid *grid, const rt_nav_field *field, rt_nav_point place);

static inline rt_nav_point rt_direction_between(rt_nav_point from, rt_nav_point to) {
    const double x = to.x - from.x, y = to.y - from.y, length = sqrt(x * x + y * y);
    return length > 0 ? (rt_nav_point){x / length, y / length} : (rt_nav_point){0, 0};
}

#endif
