#ifndef RETICK_CROWD_H
#define RETICK_CROWD_H

/*
 * Moves round units to their goals, past walls and each other. All its state is in the game's columns, and a
 * step keeps nothing for the next.
 */

#include <retick/navigation.h>
#include <retick/number_column.h>

enum { RT_CROWD_MAX_GRIDS = 16, RT_CROWD_MAX_ROWS = 1 << 21 };

typedef struct rt_crowd rt_crowd;

typedef enum rt_unit_status {
    RT_UNIT_IDLE,
    RT_UNIT_MOVING,
    RT_UNIT_ARRIVED,
    RT_UNIT_UNREACHABLE
} rt_unit_status;

/* Speeds are for a second. `STATUS` and `TIMER` are uint8, and `KIND` says which grid is the unit's. */
typedef enum rt_crowd_field {
    RT_CROWD_X,
    RT_CROWD_Y,
    RT_CROWD_VELOCITY_X,
    RT_CROWD_VELOCITY_Y,
    RT_CROWD_GOAL_X,
    RT_CROWD_GOAL_Y,
    RT_CROWD_SPEED,
    RT_CROWD_KIND,
    RT_CROWD_STATUS,
    RT_CROWD_TIMER,
    RT_CROWD_FIELD_COUNT
} rt_crowd_field;

/* 0 past the limit. */
RT_EXPORT_NAVIGATION size_t rt_crowd_bytes(uint32_t max_rows);

/* `memory` is aligned to 8 bytes, and need not be zeroed. */
RT_EXPORT_NAVIGATION rt_crowd *rt_crowd_init(void *memory, uint32_t max_rows, uint32_t ticks_per_second);

/* The grid of the next kind, whose radius must be above 0. */
RT_EXPORT_NAVIGATION void rt_crowd_add_grid(rt_crowd *crowd, rt_nav_grid *grid);

/* Where `data` is NULL, every row has the value `constant`. */
RT_EXPORT_NAVIGATION void rt_crowd_bind(rt_crowd *crowd, rt_crowd_field field, void *data, rt_type type,
                                        double constant);

/*
 * Moves the rows by one tick, and gives -1. If one has a number that is not finite, a negative speed, or no
 * such kind or status, it gives that row and writes nothing.
 */
RT_EXPORT_NAVIGATION int32_t rt_crowd_step(rt_crowd *crowd, const int32_t *rows, uint32_t count);

#endif
