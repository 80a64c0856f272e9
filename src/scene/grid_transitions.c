// How the cells of a streaming grid move between domains.
#include "grid_cells.h"
#include "shapes.h"
#include "sort.h"

static uint32_t id_end(const rt_streaming_grid *grid) {
    return grid->counts->id_end < grid->max_cells ? grid->counts->id_end : grid->max_cells;
}

static uint32_t class_of(const rt_grid_cell *cell) {
    return cell->region_class % (uint32_t)RT_GRID_MAX_CLASSES;
}

static bool set_pin(const rt_streaming_grid *grid, int32_t id, uint32_t pin) {
    rt_grid_cell *cell = rt_grid_cell_of(grid, id);
    if (cell) cell->pin = (uint8_t)pin;
    return cell != NULL;
}

bool rt_grid_pin(const rt_streaming_grid *grid, int32_t id, rt_domain domain) {
    return (uint32_t)domain <= RT_DOMAIN_INNER && set_pin(grid, id, domain + 1);
}

bool rt_grid_unpin(const rt_streaming_grid *grid, int32_t id) {
    return set_pin(grid, id, 0);
}

// How far the cell must grow on each axis to touch an observer.
static double distance_to_observers(const rt_streaming_grid *grid, const rt_grid_cell *cell,
                                    const rt_grid_observer *observers, uint32_t count) {
    const double width = grid->cell_width;
    double nearest = INFINITY;
    for (const rt_grid_observer *box = observers; count > 0; box++, count--) {
        if (!(box->min_x <= box->max_x && box->min_z <= box->max_z)) continue;
        const double gap_x = rt_larger(box->min_x - (cell->x + 1.0) * width, cell->x * width - box->max_x);
        const double gap_z = rt_larger(box->min_z - (cell->z + 1.0) * width, cell->z * width - box->max_z);
        nearest = rt_smaller(nearest, rt_larger(rt_larger(gap_x, gap_z), 0));
    }
    return nearest;
}

static uint32_t next_domain(const rt_streaming_grid *grid, uint32_t domain, double distance) {
    if (domain == RT_DOMAIN_OUTER) return distance <= grid->margin_reach ? RT_DOMAIN_MARGIN : RT_DOMAIN_OUTER;
    if (domain == RT_DOMAIN_INNER) {
        return distance <= grid->inner_reach + grid->hysteresis ? RT_DOMAIN_INNER : RT_DOMAIN_MARGIN;
    }
    if (distance <= grid->inner_reach) return RT_DOMAIN_INNER;
    return distance <= grid->margin_reach + grid->hysteresis ? RT_DOMAIN_MARGIN : RT_DOMAIN_OUTER;
}

// Only committed cells count as gone, so the budget holds whichever transitions are committed, in any order.
static void defer_over_budget(const rt_streaming_grid *grid, uint32_t arrival_count) {
    rt_grid_counts after = *grid->counts;
    rt_sort_items(grid->items, grid->spare_items, arrival_count, 32, 32);
    grid->counts->deferred = 0;
    for (uint32_t i = 0; i < arrival_count; i++) {
        rt_grid_cell *cell = &grid->cells[(uint32_t)grid->items[i]];
        if (after.resident[class_of(cell)]++ >= grid->max_resident[class_of(cell)]) {
            cell->queued = 0;
            grid->counts->deferred++;
        }
    }
}

void rt_grid_classify(const rt_streaming_grid *grid, const rt_grid_observer *observers, uint32_t count) {
    uint32_t arrival_count = 0;
    for (uint32_t id = 0; id < id_end(grid); id++) {
        rt_grid_cell *cell = &grid->cells[id];
        if (!cell->materialized) continue;
        const double distance = distance_to_observers(grid, cell, observers, count);
        const uint32_t next = cell->pin ? cell->pin - 1U : next_domain(grid, cell->domain, distance);
        cell->queued = (uint8_t)(next == cell->domain ? 0 : next + 1);
        if (cell->queued && cell->domain == RT_DOMAIN_OUTER) {
            const uint64_t turn = cell->pin ? 0 : rt_float_key((float)distance) + 1;
            grid->items[arrival_count++] = turn << 32 | id;
        }
    }
    defer_over_budget(grid, arrival_count);
}

uint32_t rt_grid_take_transitions(const rt_streaming_grid *grid) {
    uint32_t count = 0;
    for (uint32_t id = 0; id < id_end(grid); id++) {
        rt_grid_cell *cell = &grid->cells[id];
        if (cell->queued)
            grid->transitions[count++] = (rt_grid_transition){id, cell->domain, cell->queued - 1U};
        cell->queued = 0;
    }
    return count;
}

bool rt_grid_commit(const rt_streaming_grid *grid, int32_t id, rt_domain from, rt_domain to) {
    rt_grid_cell *cell = rt_grid_cell_of(grid, id);
    if (!cell || cell->domain != from || (uint32_t)to > RT_DOMAIN_INNER || from == to) return false;
    uint32_t *resident = &grid->counts->resident[class_of(cell)];
    if (from == RT_DOMAIN_OUTER && *resident >= grid->max_resident[class_of(cell)]) return false;
    *resident += (uint32_t)(from == RT_DOMAIN_OUTER) - (uint32_t)(to == RT_DOMAIN_OUTER);
    cell->domain = (uint8_t)to;
    cell->queued = 0;
    return true;
}

uint32_t rt_grid_update(const rt_streaming_grid *grid, const rt_grid_observer *observers, uint32_t count) {
    rt_grid_classify(grid, observers, count);
    const uint32_t taken = rt_grid_take_transitions(grid);
    for (const rt_grid_transition *step = grid->transitions; step < grid->transitions + taken; step++) {
        rt_grid_commit(grid, (int32_t)step->id, (rt_domain)step->from, (rt_domain)step->to);
    }
    return taken;
}
