#include "regions.h"
#include "search.h"
#include "sight.h"

/* A turn that is hidden may lie before one that is in sight. */
enum { HIDDEN_TURNS_PASSED = 1 };

/* The cells of a path, from its start to its end. */
typedef struct trail {
    const uint32_t *cells;
    uint32_t count;
} trail;

/* Lists every cell, or only those where the direction or the cost changes. */
static trail trace(rt_nav_grid *grid, uint32_t end, bool lists_all) {
    uint32_t *const last = grid->trail + grid->width * grid->height;
    uint32_t *first = last, cell = end, later_direction = RT_NO_DIRECTION;
    for (rt_nav_node node = grid->nodes[cell]; node.arrival != 0; node = grid->nodes[cell]) {
        const uint32_t direction = rt_jump_direction(node), offset = (uint32_t)grid->offsets[direction];
        if (lists_all) {
            for (uint32_t step = 0; step < rt_jump_length(node); step++) *--first = cell - step * offset;
        } else if (direction != later_direction ||
                   grid->cells[cell].cost != grid->cells[cell + offset].cost ||
                   grid->cells[cell].cost != grid->cells[cell - offset].cost) {
            *--first = cell;
        }
        later_direction = direction;
        cell -= rt_jump_length(node) * offset;
    }
    *--first = cell;
    return (trail){first, (uint32_t)(last - first)};
}

/*
 * Keeps only the places that a straight line cannot skip. Such a line meets no cell that is dearer than the
 * cheapest on the part that it replaces, so it never costs more. Gives the count, without the first.
 */
static uint32_t pull_taut(const rt_nav_grid *grid, rt_nav_point *places, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t anchor = 0; anchor + 1 < count;) {
        const rt_nav_point from = places[anchor];
        rt_cost_range range = {1, UINT8_MAX};
        uint32_t reached = anchor + 1;
        for (uint32_t next = anchor; next < count && next <= reached + 1 + HIDDEN_TURNS_PASSED; next++) {
            const uint32_t cost = grid->cells[rt_cell_at(grid, places[next])].cost;
            if (cost != 0 && cost < range.highest) range.highest = cost;
            if (next > reached && rt_sweep_is_within(grid, from, places[next], grid->half, range))
                reached = next;
        }
        places[kept++] = places[reached];
        anchor = reached;
    }
    return kept;
}

static bool is_same(rt_nav_point one, rt_nav_point other) {
    return one.x == other.x && one.y == other.y;
}

static uint32_t write_smooth(const rt_nav_grid *grid, trail way, rt_nav_point from, rt_nav_point to) {
    rt_nav_point *places = grid->workspace;
    uint32_t count = 0;
    places[count++] = from;
    for (uint32_t i = 0; i <= way.count; i++) {
        places[count] = i < way.count ? rt_centre_of(grid, way.cells[i]) : to;
        count += !is_same(places[count], places[count - 1]);
    }
    count = pull_taut(grid, places, count);
    return count == 1 && is_same(places[0], from) ? 0 : count;
}

static uint32_t write_cells(const rt_nav_grid *grid, trail way, rt_nav_point from) {
    rt_nav_point *places = grid->workspace;
    uint32_t count = 0;
    for (uint32_t i = way.cells[0] == rt_cell_at(grid, from); i < way.count; i++)
        places[count++] = rt_centre_of(grid, way.cells[i]);
    return count;
}

const rt_nav_path *rt_nav_find_path(rt_nav_grid *grid, double from_x, double from_y, double to_x, double to_y,
                                    uint32_t budget, bool smooth) {
    rt_nav_catch_up(grid);
    rt_nav_point *points = grid->workspace;
    rt_nav_path *path = &grid->path;
    *path = (rt_nav_path){.status = RT_PATH_UNREACHABLE, .points = points};
    const rt_nav_point from = rt_place_of(grid, from_x, from_y), to = rt_place_of(grid, to_x, to_y);
    const uint32_t start = rt_open_cell_at(grid, from);
    if (start == RT_NO_CELL) return path;

    const uint32_t region = rt_region_of(grid, start);
    const bool connects = rt_region_of(grid, rt_cell_at(grid, to)) == region;
    const uint32_t goal = connects ? rt_cell_at(grid, to) : rt_nearest_cell(grid, to, region);
    const rt_search_result result = rt_search(grid, start, goal, budget);
    if (connects) path->status = result.is_finished ? RT_PATH_FOUND : RT_PATH_PARTIAL;
    path->work = result.work;
    path->cost = (double)grid->nodes[result.end].cost / RT_STRAIGHT;

    const trail way = trace(grid, result.end, !smooth);
    const rt_nav_point end =
        result.end == goal ? rt_standing_place(grid, to, goal) : rt_centre_of(grid, result.end);
    path->point_count = smooth ? write_smooth(grid, way, from, end) : write_cells(grid, way, from);
    for (uint32_t i = 0; i < path->point_count; i++)
        points[i] = is_same(points[i], to) ? (rt_nav_point){to_x, to_y} : rt_point_of(grid, points[i]);
    return path;
}
