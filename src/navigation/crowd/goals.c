/* Where each unit would go if it were alone, and when it has gone far enough. */
#include "navigation/field.h"
#include "navigation/regions.h"
#include "navigation/sight.h"
#include "units.h"

#include <string.h>

/* A unit that sees its target from this many cells away needs no field. */
static const double SIGHT_CELLS = 32;

/* A velocity closes on the wanted one by this share of the difference in a second. */
static const double AGILITY = 15;

/* The mean squared distance from its goal of a party in a corner, over the sum of its squared radii. */
static const double WIDEST_SPREAD = 2.5;

static const double STALLED_SPEED_SHARE = 0.25, PATIENCE_SECONDS = 0.6;

/* A unit at rest gives way as if it were this many times as light as one that walks. */
static const double RESTING_MOBILITY = 4;

static uint32_t hash_of(rt_vec goal) {
    uint64_t bits[2];
    memcpy(bits, &(rt_vec){goal.x + 0.0, goal.y + 0.0}, sizeof bits); /* Adding turns -0 into 0. */
    const uint64_t mixed = (bits[0] ^ bits[0] >> 32) * 0x9e3779b97f4a7c15u + (bits[1] ^ bits[1] >> 32);
    return (uint32_t)(mixed * 0x9e3779b97f4a7c15u >> 32);
}

static void gather(rt_gathering *stopped, const rt_unit *unit) {
    const rt_vec left = rt_vec_between(unit->at, unit->goal);
    stopped->count++;
    stopped->squared_radii += unit->radius * unit->radius;
    stopped->squared_distances += rt_vec_dot(left, left);
}

static void form_parties(rt_crowd *crowd) {
    const uint32_t mask = rt_slots_for(crowd->unit_count) - 1;
    uint32_t *slots = memset(crowd->slots, 0xff, (mask + 1) * sizeof *slots);
    for (uint32_t i = 0; i < crowd->unit_count; i++) {
        rt_unit *unit = &crowd->units[i];
        unit->party = i;
        unit->next_in_party = RT_NO_UNIT;
        unit->stopped = (rt_gathering){0};
        if (unit->status == RT_UNIT_IDLE) continue;
        uint32_t slot = hash_of(unit->goal) & mask;
        while (slots[slot] != RT_NO_UNIT && !rt_vec_equals(crowd->units[slots[slot]].goal, unit->goal))
            slot = (slot + 1) & mask;
        if (slots[slot] == RT_NO_UNIT) slots[slot] = i;
        rt_unit *first = &crowd->units[unit->party = slots[slot]];
        if (unit->status != RT_UNIT_MOVING) gather(&first->stopped, unit);
        if (first == unit) continue;
        unit->next_in_party = first->next_in_party;
        first->next_in_party = i;
    }
}

/* What the units of a party share, if they are on one grid and in one region. */
typedef struct route {
    uint32_t region, cell;
    bool can_reach, has_target;
    rt_vec place, target;
    const rt_nav_field *field;
} route;

static void find_target(rt_nav_grid *grid, rt_vec goal, route *way) {
    const rt_vec wanted = rt_place_of(grid, goal.x, goal.y);
    way->cell = way->can_reach ? rt_cell_at(grid, wanted) : rt_nearest_cell(grid, wanted, way->region);
    way->place = rt_standing_place(grid, wanted, way->cell);
    way->target = rt_vec_equals(way->place, wanted) ? goal : rt_point_of(grid, way->place);
    way->has_target = true;
}

/* A round unit slides past a corner that its square would catch on, so half of the square has to fit. */
static bool sees(const rt_nav_grid *grid, rt_vec from, rt_vec to, rt_cost_range costs) {
    return rt_sweep_is_within(grid, from, to, grid->half / 2, costs);
}

static void head_for_target(rt_unit *unit, rt_vec place, route *way, double agility) {
    rt_nav_grid *grid = unit->grid;
    if (!way->has_target) find_target(grid, unit->goal, way);
    unit->target = way->target;
    const uint32_t cell = rt_cell_at(grid, place), cost = grid->cells[cell].cost;
    const double distance = rt_vec_length(rt_vec_between(unit->at, way->target));
    const bool is_direct = cell == way->cell || (distance <= SIGHT_CELLS * grid->desc.cell_size &&
                                                 sees(grid, place, way->place, (rt_cost_range){cost, cost}));
    if (!is_direct && !way->field) way->field = rt_field_to(grid, &way->cell, 1, UINT32_MAX);
    unit->heading =
        is_direct ? rt_direction_between(unit->at, way->target) : rt_field_direction(grid, way->field, place);

    /* A longer step than a cell could pass the turn that the field has in the next. */
    const double stride = rt_nav_clamp(unit->speed, 0, is_direct ? distance : grid->desc.cell_size);
    const rt_vec wanted = rt_vec_scaled(unit->heading, stride);
    const bool is_close = is_direct && distance * agility <= unit->speed;
    unit->is_last_step = is_direct && distance <= unit->speed;
    unit->step = wanted;
    unit->agility = is_close ? 1 : agility;
}

static void leave_wall(rt_unit *unit, rt_vec place) {
    const uint32_t cell = unit->speed > 0 ? rt_nearest_cell(unit->grid, place, RT_ANY_REGION) : RT_NO_CELL;
    if (cell == RT_NO_CELL) return;
    const rt_vec way_out = rt_point_of(unit->grid, rt_standing_place(unit->grid, place, cell));
    unit->step = rt_vec_limited(rt_vec_between(unit->at, way_out), unit->speed);
}

static void aim_unit(rt_unit *unit, route *way, double agility) {
    rt_nav_grid *grid = unit->grid;
    const rt_vec place = rt_place_of(grid, unit->at.x, unit->at.y);
    const uint32_t cell = rt_cell_at(grid, place);
    unit->step = unit->heading = (rt_vec){0, 0};
    unit->is_last_step = unit->touches_party = unit->is_hemmed_in = unit->is_walking = false;
    unit->least_timer = unit->timer;
    unit->is_in_wall = grid->cells[cell].cost == 0;
    unit->is_near_wall = grid->cells[cell].moves != UINT8_MAX;
    unit->mobility = unit->speed > 0 ? RESTING_MOBILITY / (unit->radius * unit->radius) : 0;
    if (unit->is_in_wall) leave_wall(unit, place);
    if (unit->is_in_wall || unit->status == RT_UNIT_IDLE || unit->status == RT_UNIT_ARRIVED) return;

    const uint32_t region = rt_region_of(grid, cell);
    if (region != way->region) {
        const uint32_t goal = rt_cell_at(grid, rt_place_of(grid, unit->goal.x, unit->goal.y));
        *way = (route){.region = region, .can_reach = rt_region_of(grid, goal) == region};
    }
    unit->can_reach = way->can_reach;
    if (way->can_reach) unit->status = RT_UNIT_MOVING;
    if (unit->status != RT_UNIT_MOVING || unit->speed == 0) return;
    unit->is_walking = true;
    unit->mobility /= RESTING_MOBILITY;
    head_for_target(unit, place, way, agility);
}

/* Going by parties asks for each field once, however few the cache holds. */
void rt_crowd_aim(rt_crowd *crowd) {
    const double agility = rt_nav_clamp(AGILITY / crowd->passes_per_second, 0, 1);
    form_parties(crowd);
    for (uint32_t first = 0; first < crowd->unit_count; first++) {
        if (crowd->units[first].party != first) continue;
        for (uint32_t kind = 0; kind < crowd->grid_count; kind++) {
            route way = {0};
            for (uint32_t i = first; i != RT_NO_UNIT; i = crowd->units[i].next_in_party)
                if (crowd->units[i].kind == kind) aim_unit(&crowd->units[i], &way, agility);
        }
    }
}

/*
 * A unit walks on until it is as near as those who have stopped are on average. It pushes them
 * outwards, so they end up round the goal and not in a tail behind it.
 */
static bool has_joined_party(const rt_crowd *crowd, const rt_unit *unit) {
    const rt_nav_grid *grid = unit->grid;
    const rt_gathering stopped = crowd->units[unit->party].stopped;
    const double spread = stopped.count > 0 ? stopped.squared_distances / stopped.count : 0;
    const double depth =
        sqrt(rt_nav_clamp(spread, 0, WIDEST_SPREAD * stopped.squared_radii)) + 1.5 * unit->radius;
    return unit->touches_party && rt_vec_length(rt_vec_between(unit->at, unit->target)) <= depth &&
           sees(grid, rt_place_of(grid, unit->at.x, unit->at.y),
                rt_place_of(grid, unit->target.x, unit->target.y), RT_ANY_OPEN_COST);
}

static void check_arrival(const rt_crowd *crowd, rt_unit *unit, bool ends_tick) {
    const double patience = rt_nav_clamp(PATIENCE_SECONDS * crowd->ticks_per_second, 2, RT_TIMER_AT_REST - 1);
    const double progress = rt_vec_dot(rt_vec_between(unit->start, unit->at), unit->heading);
    const double stride = rt_nav_clamp(unit->speed, 0, unit->radius);
    const bool is_stalled = unit->is_hemmed_in && progress < STALLED_SPEED_SHARE * stride;
    if (unit->timer >= RT_TIMER_AT_REST) unit->timer = 0;
    if (ends_tick) unit->timer += is_stalled ? 1 : -(unit->timer > 0);
    if (unit->is_last_step || unit->timer >= patience || has_joined_party(crowd, unit))
        unit->status = unit->can_reach ? RT_UNIT_ARRIVED : RT_UNIT_UNREACHABLE;
}

void rt_crowd_settle(rt_crowd *crowd, bool ends_tick) {
    for (rt_unit *unit = crowd->units; unit < crowd->units + crowd->unit_count; unit++) {
        if (unit->is_walking)
            check_arrival(crowd, unit, ends_tick);
        else if (unit->is_in_wall && unit->speed > 0)
            unit->timer = RT_TIMER_AT_REST;
        else
            unit->timer = (uint8_t)rt_nav_clamp(unit->least_timer + ends_tick, RT_TIMER_AT_REST, UINT8_MAX);
    }
}
