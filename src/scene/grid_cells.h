#ifndef RETICK_SCENE_GRID_CELLS_H
#define RETICK_SCENE_GRID_CELLS_H

#include "retick/streaming_grid.h"

// NULL unless `id` names a cell.
static inline rt_grid_cell *rt_grid_cell_of(const rt_streaming_grid *grid, int32_t id) {
    return (uint32_t)id < grid->max_cells && grid->cells[id].materialized ? &grid->cells[id] : NULL;
}

#endif
