#ifndef RETICK_NAVIGATION_SEARCH_H
#define RETICK_NAVIGATION_SEARCH_H

#include "grid.h"

typedef struct rt_search_result {
    uint32_t end; /* The goal, or else the cell found that is nearest to it. */
    uint32_t work;
    bool is_finished;
} rt_search_result;

/* Leaves the way back from `end` to `start` in the grid's nodes. */
rt_search_result rt_search(rt_nav_grid *grid, uint32_t start, uint32_t goal, uint32_t budget);

static inline uint32_t rt_jump_direction(rt_nav_node node) {
    return node.arrival % RT_DIRECTIONS;
}

static inline uint32_t rt_jump_length(rt_nav_node node) {
    return node.arrival / RT_DIRECTIONS;
}

#endif
