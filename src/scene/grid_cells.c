// A streaming grid's settings and its table of cells. The state may have come from another machine, so no
// number in it is trusted as an index, and every probe is bounded.
#include <float.h>
#include <math.h>

#include "carve.h"
#include "grid_cells.h"
#include "sort.h"

static bool is_amount(double value) {
    return value >= 0 && value <= DBL_MAX;
}

static bool is_count(double value, double most) {
    return value >= 0 && value <= most && value == floor(value);
}

rt_error rt_grid_check(const rt_grid_config *config) {
    if (!(is_amount(config->cell_width) && config->cell_width > 0 && is_amount(config->margin_radius) &&
          is_amount(config->pad_fraction) && is_amount(config->hysteresis))) {
        return RT_ERROR_BAD_GRID_CONFIG;
    }
    bool sound = config->vram_hlod_budget >= 0 && config->vram_geometry_budget >= 0 &&
                 is_amount(config->proxy_mesh_bytes) && is_amount(config->mean_cell_geometry_bytes) &&
                 is_count(config->max_materialized_cells - 1, RT_GRID_MAX_CELLS - 1) &&
                 is_count(config->class_count, RT_GRID_MAX_CLASSES);
    double resident_cells = 0;
    for (uint32_t i = 0; sound && i < config->class_count; i++) {
        sound = is_count(config->max_resident_cells[i], RT_GRID_MAX_CELLS);
        resident_cells += config->max_resident_cells[i];
    }
    if (!sound) return RT_ERROR_BAD_STREAMING_BUDGET;
    if (config->max_materialized_cells * config->proxy_mesh_bytes > config->vram_hlod_budget) {
        return RT_ERROR_HLOD_OVER_BUDGET;
    }
    return resident_cells * config->mean_cell_geometry_bytes > config->vram_geometry_budget
               ? RT_ERROR_GEOMETRY_OVER_BUDGET
               : RT_OK;
}

static size_t lay_out_state(rt_streaming_grid *grid, uintptr_t start, const rt_grid_config *config) {
    uintptr_t cursor = start;
    grid->max_cells = (uint32_t)config->max_materialized_cells;
    grid->table_bits = rt_bit_width(grid->max_cells - 1) + 1;
    grid->counts = rt_carve(&cursor, 1, sizeof(rt_grid_counts));
    grid->cells = rt_carve(&cursor, grid->max_cells, sizeof(rt_grid_cell));
    grid->table = rt_carve(&cursor, (size_t)1 << grid->table_bits, sizeof(uint32_t));
    return cursor - start;
}

static size_t lay_out_scratch(rt_streaming_grid *grid, uintptr_t start, const rt_grid_config *config) {
    uintptr_t cursor = start;
    const size_t max_cells = (size_t)config->max_materialized_cells;
    rt_carve(&cursor, 1, sizeof *grid);
    grid->transitions = rt_carve(&cursor, max_cells, sizeof(rt_grid_transition));
    grid->items = rt_carve(&cursor, max_cells, sizeof(uint64_t));
    grid->spare_items = rt_carve(&cursor, max_cells, sizeof(uint64_t));
    return cursor - start;
}

size_t rt_grid_state_bytes(const rt_grid_config *config) {
    rt_streaming_grid measured;
    return lay_out_state(&measured, 0, config);
}

size_t rt_grid_scratch_bytes(const rt_grid_config *config) {
    rt_streaming_grid measured;
    return lay_out_scratch(&measured, 0, config);
}

rt_streaming_grid *rt_grid_open(const rt_grid_config *config, void *state, void *scratch) {
    rt_streaming_grid *grid = scratch;
    const double pad = config->pad_fraction * config->cell_width;
    *grid = (rt_streaming_grid){
        .class_count = (uint32_t)config->class_count,
        .cell_width = config->cell_width,
        .inner_reach = pad,
        .margin_reach = config->margin_radius + pad,
        .hysteresis = config->hysteresis,
    };
    lay_out_state(grid, (uintptr_t)state, config);
    lay_out_scratch(grid, (uintptr_t)scratch, config);
    for (uint32_t i = 0; i < grid->class_count; i++)
        grid->max_resident[i] = (uint32_t)config->max_resident_cells[i];
    if (grid->class_count == 0) {
        const double affordable = config->vram_geometry_budget / config->mean_cell_geometry_bytes;
        grid->class_count = 1;
        grid->max_resident[0] = fabs(affordable) < grid->max_cells ? (uint32_t)affordable : grid->max_cells;
    }
    return grid;
}

static uint32_t last_bucket(const rt_streaming_grid *grid) {
    return (1U << grid->table_bits) - 1;
}

// Steps of 1/p and 1/p^2 of the table, p being the plastic number, spread any block of cells evenly.
static uint32_t home_bucket(const rt_streaming_grid *grid, int32_t x, int32_t z) {
    return ((uint32_t)x * 0xC13FA9A9U + (uint32_t)z * 0x91E10DA5U) >> (32 - grid->table_bits);
}

static const rt_grid_cell *cell_in_bucket(const rt_streaming_grid *grid, uint32_t bucket) {
    const uint32_t id = grid->table[bucket] - 1;
    return id < grid->max_cells ? &grid->cells[id] : NULL;
}

// The bucket that holds a cell, or the empty one where it would go.
static uint32_t probe(const rt_streaming_grid *grid, int32_t x, int32_t z) {
    uint32_t bucket = home_bucket(grid, x, z);
    for (uint32_t tried = 0; tried < grid->max_cells; tried++, bucket = (bucket + 1) & last_bucket(grid)) {
        const rt_grid_cell *cell = cell_in_bucket(grid, bucket);
        if (!cell || (cell->x == x && cell->z == z)) break;
    }
    return bucket;
}

int32_t rt_grid_find(const rt_streaming_grid *grid, int32_t x, int32_t z) {
    const rt_grid_cell *cell = cell_in_bucket(grid, probe(grid, x, z));
    return cell ? (int32_t)(cell - grid->cells) : RT_GRID_NO_CELL;
}

int32_t rt_grid_find_at(const rt_streaming_grid *grid, double x, double z) {
    const double column = floor(x / grid->cell_width);
    const double row = floor(z / grid->cell_width);
    if (!(fabs(column + 0.5) < 0x1p31 && fabs(row + 0.5) < 0x1p31)) return RT_GRID_NO_CELL;
    return rt_grid_find(grid, (int32_t)column, (int32_t)row);
}

rt_error rt_grid_materialize(const rt_streaming_grid *grid, int32_t x, int32_t z, uint32_t region_class) {
    if (region_class >= grid->class_count) return RT_ERROR_UNKNOWN_REGION_CLASS;
    const uint32_t bucket = probe(grid, x, z);
    if (grid->table[bucket] - 1 < grid->max_cells) return RT_OK;
    rt_grid_counts *counts = grid->counts;
    uint32_t id = counts->first_free;
    while (id < grid->max_cells && grid->cells[id].materialized) id++;
    if (id >= grid->max_cells) return RT_ERROR_TOO_MANY_CELLS;
    grid->cells[id] =
        (rt_grid_cell){.x = x, .z = z, .materialized = 1, .region_class = (uint8_t)region_class};
    grid->table[bucket] = id + 1;
    counts->materialized++;
    counts->first_free = id + 1;
    if (id >= counts->id_end) counts->id_end = id + 1;
    return RT_OK;
}

// Closes the hole by moving back each later entry whose probe would otherwise stop at it.
static void empty_bucket(const rt_streaming_grid *grid, uint32_t hole) {
    const uint32_t last = last_bucket(grid);
    uint32_t bucket = hole;
    for (uint32_t tried = 0; tried < grid->max_cells; tried++) {
        bucket = (bucket + 1) & last;
        const rt_grid_cell *cell = cell_in_bucket(grid, bucket);
        if (!cell) break;
        if (((bucket - home_bucket(grid, cell->x, cell->z)) & last) >= ((bucket - hole) & last)) {
            grid->table[hole] = grid->table[bucket];
            hole = bucket;
        }
    }
    grid->table[hole] = 0;
}

bool rt_grid_release(const rt_streaming_grid *grid, int32_t id) {
    rt_grid_cell *cell = rt_grid_cell_of(grid, id);
    if (!cell || cell->domain != RT_DOMAIN_OUTER || cell->pin) return false;
    empty_bucket(grid, probe(grid, cell->x, cell->z));
    *cell = (rt_grid_cell){0};
    grid->counts->materialized--;
    if ((uint32_t)id < grid->counts->first_free) grid->counts->first_free = (uint32_t)id;
    return true;
}
