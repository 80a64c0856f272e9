#include "field.h"

#include "regions.h"
#include "rollback/hash.h"

/* The layer's digest is in the key, so the fields from before and after a change both outlast a rollback. */
const rt_nav_field *rt_field_to(rt_nav_grid *grid, const uint32_t *goals, uint32_t goal_count,
                                uint32_t budget) {
    const uint64_t goals_digest = rt_hash_bytes(goals, goal_count * sizeof *goals) + budget;
    rt_nav_field *oldest = grid->fields;
    for (rt_nav_field *field = grid->fields; field < grid->fields + grid->desc.field_count; field++) {
        if (field->ticket != 0 && field->layer_digest == grid->layer_digest &&
            field->goals_digest == goals_digest) {
            field->last_use = ++grid->field_uses;
            return field;
        }
        if (field->last_use < oldest->last_use) oldest = field;
    }
    *oldest = (rt_nav_field){
        .layer_digest = grid->layer_digest,
        .goals_digest = goals_digest,
        .ticket = ++grid->fields_computed * RT_NAV_MAX_FIELDS + (uint64_t)(oldest - grid->fields),
        .last_use = ++grid->field_uses,
        .costs = oldest->costs,
        .has_one_goal = goal_count == 1,
        .goal = rt_centre_of(grid, goal_count == 1 ? goals[0] : RT_NO_CELL),
    };
    rt_field_flood(grid, oldest, goals, goal_count, budget);
    return oldest;
}

/* A bit for each move that starts a shortest way. */
static uint32_t best_moves(const rt_nav_grid *grid, const rt_nav_field *field, uint32_t cell) {
    uint32_t best = 0;
    for (uint32_t moves = rt_onward_moves(grid, grid->cells[cell], RT_NO_DIRECTION); moves;
         moves &= moves - 1) {
        const uint32_t direction = (uint32_t)__builtin_ctz(moves),
                       next = cell + (uint32_t)grid->offsets[direction];
        const uint64_t cost =
            (uint64_t)field->costs[next] + grid->cells[next].cost * rt_step_length(direction);
        best |= (uint32_t)(cost == field->costs[cell]) << direction;
    }
    return best;
}

rt_nav_point rt_field_direction(const rt_nav_grid *grid, const rt_nav_field *field, rt_nav_point place) {
    const uint32_t cell = rt_cell_at(grid, place);
    const uint32_t best = field->costs[cell] == RT_UNREACHED ? 0 : best_moves(grid, field, cell);
    if (best == 0) return (rt_nav_point){0, 0};
    const uint32_t pairs = best & (best >> 1 | best << 7);
    const uint32_t first = (uint32_t)__builtin_ctz(pairs != 0 ? pairs : best);
    const rt_nav_point one = {RT_STEP_X[first], RT_STEP_Y[first]};
    if (pairs == 0)
        return rt_direction_between(
            place, (rt_nav_point){floor(place.x) + 0.5 + one.x, floor(place.y) + 0.5 + one.y});

    /* Every heading between two best moves is as good, so open ground is crossed in a straight line. */
    const rt_nav_point other = {RT_STEP_X[(first + 1) % RT_DIRECTIONS],
                                RT_STEP_Y[(first + 1) % RT_DIRECTIONS]};
    const double x = field->goal.x - place.x, y = field->goal.y - place.y;
    if (field->has_one_goal && one.x * y >= one.y * x && x * other.y >= y * other.x)
        return rt_direction_between(place, field->goal);
    return rt_direction_between((rt_nav_point){-one.x, -one.y}, other);
}

double rt_nav_flow(rt_nav_grid *grid, const rt_nav_point *goals, uint32_t goal_count, uint32_t budget) {
    rt_nav_catch_up(grid);
    uint32_t cells[RT_NAV_MAX_GOALS], count = 0;
    for (uint32_t i = 0; i < goal_count && i < RT_NAV_MAX_GOALS; i++) {
        cells[count] = rt_open_cell_at(grid, rt_place_of(grid, goals[i].x, goals[i].y));
        count += cells[count] != RT_NO_CELL;
    }
    return (double)rt_field_to(grid, cells, count, budget)->ticket;
}

const rt_nav_sample *rt_nav_sample_at(rt_nav_grid *grid, double ticket, double x, double y) {
    rt_nav_catch_up(grid);
    rt_nav_field *field = &grid->fields[(uint64_t)ticket % RT_NAV_MAX_FIELDS];
    if (ticket == 0 || field->ticket != (uint64_t)ticket || field->layer_digest != grid->layer_digest)
        return NULL;
    field->last_use = ++grid->field_uses;
    const rt_nav_point place = rt_place_of(grid, x, y);
    const uint32_t cell = rt_open_cell_at(grid, place), cost = field->costs[cell];
    grid->sample = (rt_nav_sample){.cost = INFINITY, .complete = field->complete};
    if (cost == RT_UNREACHED) return &grid->sample;
    const rt_nav_point direction = cell == rt_cell_at(grid, place)
                                       ? rt_field_direction(grid, field, place)
                                       : rt_direction_between(place, rt_centre_of(grid, cell));
    grid->sample = (rt_nav_sample){(double)cost / RT_STRAIGHT, direction.x, direction.y, field->complete};
    return &grid->sample;
}

double rt_nav_fields_computed(const rt_nav_grid *grid) {
    return (double)grid->fields_computed;
}
