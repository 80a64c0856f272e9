#ifndef RETICK_NAVIGATION_UNITS_H
#define RETICK_NAVIGATION_UNITS_H

/*
 * A tick is one or more passes, and these are what the stages of a pass share. Points are in the game's
 * units, and speeds are for a pass.
 */

#include "navigation/grid.h"

#include <retick/crowd.h>

enum { RT_PAIRS_PER_UNIT = 12 };

/*
 * The timer of a unit that walks counts the ticks that it has been stalled. That of one at rest starts
 * higher, and counts the ticks since a walker touched it or, through others, its neighbours.
 */
enum { RT_TIMER_AT_REST = 64 };

#define RT_NO_UNIT UINT32_MAX

typedef rt_nav_point rt_vec;

/* Sums over the units of a party that have stopped. */
typedef struct rt_gathering {
    float count, squared_radii, squared_distances;
} rt_gathering;

typedef struct rt_unit {
    rt_vec at;
    double radius;
    double mobility;    /* Its share of a push: 0 for a unit that has no speed. */
    rt_vec start, safe; /* Where it was before the pass, and when it was last kept out of walls. */
    rt_vec velocity, heading, step;
    rt_vec goal, target; /* The target is as near to the goal as it can stand. */
    double speed, agility;
    rt_nav_grid *grid;
    uint32_t party, next_in_party; /* A party has one goal, and goes by its first unit. */
    rt_gathering stopped;          /* Kept in that unit. */
    uint8_t kind, status, timer;
    uint8_t least_timer; /* Of itself and those that it overlaps. */
    bool is_in_wall, is_walking, can_reach, is_last_step;
    bool is_near_wall, touches_party, is_hemmed_in;
} rt_unit;

typedef struct rt_unit_pair {
    uint32_t a, b;
} rt_unit_pair;

/* A unit in the order of the squares that the search for neighbours divides the ground into. */
typedef struct rt_binned_unit {
    rt_vec at;
    double reach;
    uint32_t unit, bin;
} rt_binned_unit;

struct rt_crowd {
    rt_number_column columns[RT_CROWD_FIELD_COUNT];
    rt_nav_grid *grids[RT_CROWD_MAX_GRIDS];
    uint32_t grid_count, ticks_per_second, passes_per_second;
    rt_unit *units;
    uint32_t unit_count;
    uint32_t *slots; /* A hash table, first of parties and then of bins. */
    rt_binned_unit *binned;
    rt_unit_pair *pairs;
    uint32_t pair_count;
};

/* A power of two, at least twice the count. */
static inline uint32_t rt_slots_for(uint32_t unit_count) {
    return unit_count < 32 ? 64 : 1u << (33 - __builtin_clz(unit_count));
}

/* The stages, in order. */
void rt_crowd_aim(rt_crowd *crowd);
void rt_crowd_find_pairs(rt_crowd *crowd);
void rt_crowd_steer(rt_crowd *crowd);
void rt_crowd_move(rt_crowd *crowd);
void rt_crowd_settle(rt_crowd *crowd, bool ends_tick);

static inline rt_vec rt_vec_between(rt_vec from, rt_vec to) {
    return (rt_vec){to.x - from.x, to.y - from.y};
}

static inline rt_vec rt_vec_scaled(rt_vec v, double scale) {
    return (rt_vec){v.x * scale, v.y * scale};
}

static inline rt_vec rt_vec_along(rt_vec from, rt_vec direction, double distance) {
    return (rt_vec){from.x + direction.x * distance, from.y + direction.y * distance};
}

static inline double rt_vec_dot(rt_vec a, rt_vec b) {
    return a.x * b.x + a.y * b.y;
}

static inline double rt_vec_length(rt_vec v) {
    return sqrt(rt_vec_dot(v, v));
}

static inline bool rt_vec_equals(rt_vec a, rt_vec b) {
    return a.x == b.x && a.y == b.y;
}

static inline rt_vec rt_vec_limited(rt_vec v, double length) {
    return rt_vec_dot(v, v) > length * length ? rt_vec_scaled(v, length / rt_vec_length(v)) : v;
}

#endif
