/* Takes the steps, and then parts the units from each other and from walls. */
#include "navigation/sight.h"
#include "units.h"

enum { ROUNDS = 3 };

/*
 * Units may overlap by a share of their radii, and a push parts them by a little more, so pushing comes to an
 * exact end. Those that are wedged too tight for that put up with more as their timers pass `TIRING`.
 */
static const double ALLOWED_OVERLAP = 0.04, EXTRA_PARTING = 0.005, TIRED_OVERLAP = 0.4;
enum { TIRING = 155 };

/* No push makes a unit faster than this many times its speed. */
static const double PUSHED_SPEED = 1.25;

static rt_vec away_from_corner(rt_vec place, rt_vec corner, double radius) {
    const rt_vec out = rt_vec_between(corner, place);
    const double distance = rt_vec_length(out);
    return distance > 0 && distance < radius - RT_NAV_TOLERANCE ? rt_vec_along(corner, out, radius / distance)
                                                                : place;
}

/* Goes to a place at most half a cell away, or as near as the walls round the first cell allow. */
static rt_vec slide(const rt_nav_grid *grid, rt_vec from, rt_vec to) {
    const uint32_t moves = grid->cells[rt_cell_at(grid, from)].moves;
    if (moves == UINT8_MAX) return to;
    const rt_vec centre = {floor(from.x) + 0.5, floor(from.y) + 0.5};
    const double room = 0.5 - grid->half;
    const int32_t x = to.x < centre.x ? -1 : 1, y = to.y < centre.y ? -1 : 1;
    const uint32_t level = x > 0 ? RT_EAST : RT_WEST, upright = y > 0 ? RT_SOUTH : RT_NORTH;
    const uint32_t diagonal = x == y ? level + 1 : upright + 1;
    const bool is_level_open = moves >> level & 1, is_upright_open = moves >> upright & 1;
    if (!is_level_open && (to.x - centre.x) * x > room + RT_NAV_TOLERANCE) to.x = centre.x + room * x;
    if (!is_upright_open && (to.y - centre.y) * y > room + RT_NAV_TOLERANCE) to.y = centre.y + room * y;
    if (!is_level_open || !is_upright_open || moves >> diagonal & 1) return to;
    return away_from_corner(to, (rt_vec){centre.x + 0.5 * x, centre.y + 0.5 * y}, grid->half);
}

/* Goes from the last safe point in strides too short to pass through a wall. */
static void keep_out_of_walls(rt_unit *unit) {
    const rt_nav_grid *grid = unit->grid;
    rt_vec place = rt_place_of(grid, unit->safe.x, unit->safe.y);
    const rt_vec way = rt_vec_scaled(rt_vec_between(unit->safe, unit->at), 1 / grid->desc.cell_size);
    const int32_t strides =
        1 + (int32_t)rt_nav_clamp(2 * (fabs(way.x) + fabs(way.y)), 0, 4 * RT_NAV_MAX_SIDE);
    const rt_vec stride = rt_vec_limited(rt_vec_scaled(way, 1.0 / strides), 0.5);
    bool was_stopped = false;
    for (int32_t i = 0; i < strides; i++) {
        const rt_vec wanted = rt_vec_along(place, stride, 1);
        rt_vec reached = slide(grid, place, wanted);
        if (grid->cells[rt_cell_at(grid, reached)].cost == 0) reached = place;
        place = slide(grid, reached, reached);
        was_stopped |= !rt_vec_equals(place, wanted);
    }
    if (was_stopped) unit->at = rt_point_of(grid, place);
    unit->safe = unit->at;
}

/* Units on one spot part in a direction that their numbers choose. */
static rt_vec any_direction(rt_unit_pair pair) {
    const uint32_t mixed = (pair.a * 0x9e3779b1u + pair.b) * 0x85ebca6bu;
    const rt_vec direction = {(mixed >> 24) - 127.5, (mixed >> 16 & 0xff) - 127.5};
    return rt_vec_scaled(direction, 1 / rt_vec_length(direction));
}

static bool part(rt_crowd *crowd, rt_unit_pair pair) {
    rt_unit *a = &crowd->units[pair.a], *b = &crowd->units[pair.b];
    const rt_vec apart = rt_vec_between(a->at, b->at);
    const double radii = a->radius + b->radius;
    double least = (1 - ALLOWED_OVERLAP) * radii;
    if (rt_vec_dot(apart, apart) >= least * least || a->mobility + b->mobility == 0) return false;
    const uint8_t timer = a->timer < b->timer ? a->timer : b->timer;
    if (timer < a->least_timer) a->least_timer = timer;
    if (timer < b->least_timer) b->least_timer = timer;
    if (timer > TIRING)
        least -= (timer - TIRING) * ((TIRED_OVERLAP - ALLOWED_OVERLAP) / (UINT8_MAX - TIRING)) * radii;
    const double distance = rt_vec_length(apart);
    if (distance >= least) return false;
    const rt_vec to_b = distance > 0 ? rt_vec_scaled(apart, 1 / distance) : any_direction(pair);
    const double push = (least + EXTRA_PARTING * radii - distance) / (a->mobility + b->mobility);
    a->at = rt_vec_along(a->at, to_b, -push * a->mobility);
    b->at = rt_vec_along(b->at, to_b, push * b->mobility);
    return true;
}

static void take_step(rt_unit *unit) {
    const rt_nav_grid *grid = unit->grid;
    if (unit->is_walking)
        unit->step = rt_vec_along(unit->velocity, rt_vec_between(unit->velocity, unit->step), unit->agility);
    unit->at = rt_vec_along(unit->at, rt_vec_limited(unit->step, unit->speed), 1);
    unit->is_near_wall |= PUSHED_SPEED * unit->speed > 0.5 * grid->desc.cell_size;
    if (unit->is_near_wall && !unit->is_in_wall && unit->speed > 0) keep_out_of_walls(unit);
}

static void restrain(rt_unit *unit) {
    const rt_vec moved = rt_vec_between(unit->start, unit->at);
    unit->at = rt_vec_along(unit->start, rt_vec_limited(moved, PUSHED_SPEED * unit->speed), 1);
    if (unit->is_near_wall) keep_out_of_walls(unit);
}

void rt_crowd_move(rt_crowd *crowd) {
    rt_unit *const end = crowd->units + crowd->unit_count;
    for (rt_unit *unit = crowd->units; unit < end; unit++) take_step(unit);
    for (int round = 0; round < ROUNDS; round++) {
        bool has_pushed = false;
        for (uint32_t i = 0; i < crowd->pair_count; i++) has_pushed |= part(crowd, crowd->pairs[i]);
        if (!has_pushed) break;
        for (rt_unit *unit = crowd->units; unit < end; unit++)
            if (!unit->is_in_wall && !rt_vec_equals(unit->at, unit->safe)) restrain(unit);
    }
}
