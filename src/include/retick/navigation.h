#ifndef RETICK_NAVIGATION_H
#define RETICK_NAVIGATION_H

/*
 * Paths and flow fields over a layer of costs, in which 0 is a wall. A step costs its length times the cost
 * of the cell that it enters. All that a grid keeps is derived from the layer, and every call first catches
 * up with it, so an answer depends only on the layer and the arguments.
 */

#include <retick/grids.h>

#include <stddef.h>

enum {
    RT_NAV_MAX_SIDE = 8192,
    RT_NAV_MAX_SPAN = 16, /* The cells that a unit may be wide. */
    RT_NAV_MAX_FIELDS = 256,
    RT_NAV_MAX_GOALS = 1000,
};

typedef struct rt_nav_grid rt_nav_grid;
typedef struct rt_nav_field rt_nav_field;

typedef struct rt_nav_point {
    double x, y;
} rt_nav_point;

typedef struct rt_nav_desc {
    rt_layer *costs; /* Of uint8. */
    uint32_t field_count;
    uint32_t diagonals;
    double x, y; /* The first cell's lowest corner. */
    double cell_size, radius;
} rt_nav_desc;

typedef enum rt_path_status { RT_PATH_FOUND, RT_PATH_PARTIAL, RT_PATH_UNREACHABLE } rt_path_status;

/* It lasts until the next call on its grid. */
typedef struct rt_nav_path {
    double cost; /* Of the steps from cell to cell, before smoothing. */
    uint32_t status, work, point_count;
    const rt_nav_point *points; /* Without the start. */
} rt_nav_path;

typedef struct rt_nav_sample {
    double cost; /* Infinite where the field does not reach. */
    double x, y; /* A unit vector, or zero. */
    uint32_t complete;
} rt_nav_sample;

/* 0 if the description is outside the limits. */
RT_EXPORT_NAVIGATION size_t rt_nav_bytes(const rt_nav_desc *desc);

/* `memory` is aligned to 8 bytes, and need not be zeroed. */
RT_EXPORT_NAVIGATION rt_nav_grid *rt_nav_init(void *memory, const rt_nav_desc *desc);

/* Expands at most `budget` cells. Here and below, coordinates are finite. */
RT_EXPORT_NAVIGATION const rt_nav_path *rt_nav_find_path(rt_nav_grid *grid, double from_x, double from_y,
                                                         double to_x, double to_y, uint32_t budget,
                                                         bool smooth);

/* Whether the unit can walk from one point's cell to the other's. */
RT_EXPORT_NAVIGATION bool rt_nav_connects(rt_nav_grid *grid, double from_x, double from_y, double to_x,
                                          double to_y);

/* Whether it can go straight there and touch no wall. */
RT_EXPORT_NAVIGATION bool rt_nav_is_clear(rt_nav_grid *grid, double from_x, double from_y, double to_x,
                                          double to_y);

/* Finds or computes the field to the nearest of some goals, and gives a ticket for it. */
RT_EXPORT_NAVIGATION double rt_nav_flow(rt_nav_grid *grid, const rt_nav_point *goals, uint32_t goal_count,
                                        uint32_t budget);

/* NULL if the layer has changed or the field has been dropped: get a new ticket. 0 is never one. */
RT_EXPORT_NAVIGATION const rt_nav_sample *rt_nav_sample_at(rt_nav_grid *grid, double ticket, double x,
                                                           double y);

/* It differs between clients. */
RT_EXPORT_NAVIGATION double rt_nav_fields_computed(const rt_nav_grid *grid);

#endif
