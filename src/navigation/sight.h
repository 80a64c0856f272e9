#ifndef RETICK_NAVIGATION_SIGHT_H
#define RETICK_NAVIGATION_SIGHT_H

#include "grid.h"

/* How much of a cell a unit may overlap a wall by, so that rounding cannot put one that touches it inside. */
#define RT_NAV_TOLERANCE (1.0 / 1024)

typedef struct rt_cost_range {
    uint32_t lowest, highest;
} rt_cost_range;

#define RT_ANY_OPEN_COST ((rt_cost_range){1, UINT8_MAX})

/* Whether every cell that a square meets, on its way between two places, has a cost in the range. */
bool rt_sweep_is_within(const rt_nav_grid *grid, rt_nav_point from, rt_nav_point to, double half,
                        rt_cost_range range);

/* The place itself if it is in the open cell and the unit fits there. Otherwise the nearest that is safe. */
rt_nav_point rt_standing_place(const rt_nav_grid *grid, rt_nav_point place, uint32_t cell);

#endif
