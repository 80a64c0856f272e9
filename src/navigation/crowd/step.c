#include "scene/carve.h"
#include "scene/numbers.h"
#include "units.h"

/* Units that go further than this share of their radius in a pass sink into each other. */
static const double LONGEST_STRIDE = 0.3;
enum { MAX_PASSES = 8 };

static size_t lay_out(rt_crowd *crowd, uintptr_t start, uint32_t max_rows) {
    uintptr_t cursor = start;
    rt_carve(&cursor, 1, sizeof *crowd);
    crowd->units = rt_carve(&cursor, max_rows, sizeof *crowd->units);
    crowd->slots = rt_carve(&cursor, rt_slots_for(max_rows) + 1, sizeof *crowd->slots);
    crowd->binned = rt_carve(&cursor, max_rows, sizeof *crowd->binned);
    crowd->pairs = rt_carve(&cursor, (size_t)max_rows * RT_PAIRS_PER_UNIT, sizeof *crowd->pairs);
    return cursor - start;
}

size_t rt_crowd_bytes(uint32_t max_rows) {
    rt_crowd crowd;
    return max_rows > RT_CROWD_MAX_ROWS ? 0 : lay_out(&crowd, 0, max_rows);
}

rt_crowd *rt_crowd_init(void *memory, uint32_t max_rows, uint32_t ticks_per_second) {
    rt_crowd *crowd = memory;
    *crowd = (rt_crowd){.ticks_per_second = ticks_per_second};
    lay_out(crowd, (uintptr_t)memory, max_rows);
    return crowd;
}

void rt_crowd_add_grid(rt_crowd *crowd, rt_nav_grid *grid) {
    if (crowd->grid_count < RT_CROWD_MAX_GRIDS) crowd->grids[crowd->grid_count++] = grid;
}

void rt_crowd_bind(rt_crowd *crowd, rt_crowd_field field, void *data, rt_type type, double constant) {
    crowd->columns[field] = (rt_number_column){data, type, constant};
}

static inline rt_vec read_vec(const rt_crowd *crowd, rt_crowd_field x, uint32_t row) {
    return (rt_vec){rt_number_read(&crowd->columns[x], row), rt_number_read(&crowd->columns[x + 1], row)};
}

static void write_vec(const rt_crowd *crowd, rt_crowd_field x, uint32_t row, rt_vec value) {
    rt_number_write(&crowd->columns[x], row, value.x);
    rt_number_write(&crowd->columns[x + 1], row, value.y);
}

static uint8_t *byte_at(const rt_crowd *crowd, rt_crowd_field field, uint32_t row) {
    return (uint8_t *)crowd->columns[field].data + row;
}

static bool read_unit(const rt_crowd *crowd, uint32_t row, rt_unit *unit) {
    const double kind = rt_number_read(&crowd->columns[RT_CROWD_KIND], row);
    if (!(kind >= 0 && kind < crowd->grid_count)) return false;
    unit->kind = (uint8_t)kind;
    unit->grid = crowd->grids[unit->kind];
    unit->radius = unit->grid->desc.radius;
    unit->at = read_vec(crowd, RT_CROWD_X, row);
    unit->velocity = read_vec(crowd, RT_CROWD_VELOCITY_X, row);
    unit->goal = read_vec(crowd, RT_CROWD_GOAL_X, row);
    unit->speed = rt_number_read(&crowd->columns[RT_CROWD_SPEED], row);
    unit->status = *byte_at(crowd, RT_CROWD_STATUS, row);
    unit->timer = *byte_at(crowd, RT_CROWD_TIMER, row);
    const double squares = rt_vec_dot(unit->at, unit->at) + rt_vec_dot(unit->goal, unit->goal) +
                           rt_vec_dot(unit->velocity, unit->velocity) + unit->speed * unit->speed;
    return isfinite(squares) && unit->speed >= 0 && unit->status <= RT_UNIT_UNREACHABLE;
}

static void write_unit(const rt_crowd *crowd, uint32_t row, const rt_unit *unit) {
    const rt_vec moved = rt_vec_between(read_vec(crowd, RT_CROWD_X, row), unit->at);
    write_vec(crowd, RT_CROWD_X, row, unit->at);
    write_vec(crowd, RT_CROWD_VELOCITY_X, row, rt_vec_scaled(moved, crowd->ticks_per_second));
    *byte_at(crowd, RT_CROWD_STATUS, row) = unit->status;
    *byte_at(crowd, RT_CROWD_TIMER, row) = unit->timer;
}

/* Gives the number of passes, and turns the speeds from a second's into a pass's. */
static uint32_t divide_tick(rt_crowd *crowd) {
    rt_unit *const end = crowd->units + crowd->unit_count;
    double radii_per_second = 0;
    for (const rt_unit *unit = crowd->units; unit < end; unit++) {
        if (unit->status == RT_UNIT_MOVING && unit->speed > radii_per_second * unit->radius)
            radii_per_second = unit->speed / unit->radius;
    }
    const double needed = ceil(radii_per_second / (LONGEST_STRIDE * crowd->ticks_per_second));
    const uint32_t passes = (uint32_t)rt_nav_clamp(needed, 1, MAX_PASSES);
    crowd->passes_per_second = passes * crowd->ticks_per_second;
    const double seconds = 1.0 / crowd->passes_per_second;
    for (rt_unit *unit = crowd->units; unit < end; unit++) {
        unit->speed *= seconds;
        unit->velocity = rt_vec_scaled(unit->velocity, seconds);
    }
    return passes;
}

static void run_pass(rt_crowd *crowd, bool ends_tick) {
    rt_unit *const end = crowd->units + crowd->unit_count;
    for (rt_unit *unit = crowd->units; unit < end; unit++) unit->start = unit->safe = unit->at;
    rt_crowd_aim(crowd);
    rt_crowd_find_pairs(crowd);
    rt_crowd_steer(crowd);
    rt_crowd_move(crowd);
    rt_crowd_settle(crowd, ends_tick);
    for (rt_unit *unit = crowd->units; unit < end; unit++)
        unit->velocity = rt_vec_between(unit->start, unit->at);
}

int32_t rt_crowd_step(rt_crowd *crowd, const int32_t *rows, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!read_unit(crowd, (uint32_t)rows[i], &crowd->units[i])) return rows[i];
    crowd->unit_count = count;
    for (uint32_t i = 0; i < crowd->grid_count; i++) rt_nav_catch_up(crowd->grids[i]);
    for (uint32_t left = divide_tick(crowd); left > 0; left--) run_pass(crowd, left == 1);
    for (uint32_t i = 0; i < count; i++) write_unit(crowd, (uint32_t)rows[i], &crowd->units[i]);
    return -1;
}
