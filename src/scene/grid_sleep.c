// Ties a streaming grid to entities: some observe, and the rest sleep where none does.
#include "numbers.h"
#include "retick/streaming_grid.h"

void rt_grid_observe_rows(const rt_number_column position[2], const int32_t *rows, uint32_t count,
                          rt_grid_observer *out) {
    for (uint32_t i = 0; i < count; i++) {
        const double x = rt_number_read(&position[0], (uint32_t)rows[i]);
        const double z = rt_number_read(&position[1], (uint32_t)rows[i]);
        out[i] = (rt_grid_observer){x, z, x, z};
    }
}

uint32_t rt_grid_find_sleep_changes(const rt_streaming_grid *grid, const rt_number_column position[2],
                                    const int32_t *rows, uint32_t count, const uint32_t *asleep,
                                    rt_domain awake_from, int32_t *out) {
    uint32_t changes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = (uint32_t)rows[i];
        const int32_t id =
            rt_grid_find_at(grid, rt_number_read(&position[0], row), rt_number_read(&position[1], row));
        const uint32_t should_sleep = id == RT_GRID_NO_CELL || grid->cells[id].domain < awake_from;
        out[changes] = rows[i];
        changes += should_sleep ^ ((asleep[row / 32] >> row % 32) & 1);
    }
    return changes;
}
