#ifndef RETICK_NAVIGATION_REGIONS_H
#define RETICK_NAVIGATION_REGIONS_H

/* A region is all the cells that a unit can walk between. They tell at once that a goal is out of reach. */

#include "grid.h"

/* 0 for a wall. */
uint32_t rt_region_of(rt_nav_grid *grid, uint32_t cell);

/* The region's cell whose centre is nearest, and the lowest of equals. RT_NO_CELL if there is none. */
uint32_t rt_nearest_cell(rt_nav_grid *grid, rt_nav_point place, uint32_t region);

/* The place's own cell, or from inside a wall the nearest open one. */
static inline uint32_t rt_open_cell_at(rt_nav_grid *grid, rt_nav_point place) {
    const uint32_t cell = rt_cell_at(grid, place);
    return grid->cells[cell].cost != 0 ? cell : rt_nearest_cell(grid, place, RT_ANY_REGION);
}

#endif
