// Ties a streaming grid to entities: some observe, and the rest sleep where none does.
#include <math.h>

#include "numbers.h"
#include "retick/streaming_grid.h"
#include "shapes.h"

void rt_grid_observe_rows(const rt_number_column position[2], const int32_t *rows, uint32_t count,
                          rt_grid_observer *out) {
    for (uint32_t i = 0; i < count; i++) {
        const double x = rt_number_read(&position[0], (uint32_t)rows[i]);
        const double z = rt_number_read(&position[1], (uint32_t)rows[i]);
        out[i] = (rt_grid_observer){x, z, x, z};
    }
}

// A box around the waking cells, with a cell to spare for rounding. Most of a big world lies outside it.
static rt_grid_observer bound_waking_cells(const rt_streaming_grid *grid, rt_domain awake_from) {
    rt_grid_observer box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (uint32_t id = 0; id < grid->counts->id_end && id < grid->max_cells; id++) {
        const rt_grid_cell *cell = &grid->cells[id];
        if (cell->domain < awake_from) continue;
        box.min_x = rt_smaller(box.min_x, (cell->x - 1.0) * grid->cell_width);
        box.min_z = rt_smaller(box.min_z, (cell->z - 1.0) * grid->cell_width);
        box.max_x = rt_larger(box.max_x, (cell->x + 2.0) * grid->cell_width);
        box.max_z = rt_larger(box.max_z, (cell->z + 2.0) * grid->cell_width);
    }
    return box;
}

uint32_t rt_grid_find_sleep_changes(const rt_streaming_grid *grid, const rt_number_column position[2],
                                    const int32_t *rows, uint32_t count, const uint32_t *asleep,
                                    rt_domain awake_from, int32_t *out) {
    const rt_grid_observer waking = bound_waking_cells(grid, awake_from);
    uint32_t changes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = (uint32_t)rows[i];
        const double x = rt_number_read(&position[0], row);
        const double z = rt_number_read(&position[1], row);
        const bool near =
            (x >= waking.min_x) & (x <= waking.max_x) & (z >= waking.min_z) & (z <= waking.max_z);
        const int32_t id = near ? rt_grid_find_at(grid, x, z) : RT_GRID_NO_CELL;
        const uint32_t should_sleep = id == RT_GRID_NO_CELL || grid->cells[id].domain < awake_from;
        out[changes] = rows[i];
        changes += should_sleep ^ ((asleep[row / 32] >> row % 32) & 1);
    }
    return changes;
}
