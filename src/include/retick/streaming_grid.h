// Square cells on the ground plane that step between domains as observers come and go.
//
// The grid's state is one block without pointers, so it can live in the arena. A zeroed block is an empty
// grid.
#ifndef RETICK_STREAMING_GRID_H
#define RETICK_STREAMING_GRID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "retick/error.h"
#include "retick/number_column.h"

enum { RT_GRID_MAX_CELLS = 1 << 18, RT_GRID_MAX_CLASSES = 16, RT_GRID_NO_CELL = -1 };

// Margin and Inner cells are resident.
typedef enum rt_domain { RT_DOMAIN_OUTER, RT_DOMAIN_MARGIN, RT_DOMAIN_INNER } rt_domain;

// All doubles, so that a host can fill it as one array and have every value checked here.
typedef struct rt_grid_config {
    double cell_width, margin_radius, pad_fraction, hysteresis;
    double vram_hlod_budget, vram_geometry_budget, max_materialized_cells, proxy_mesh_bytes,
        mean_cell_geometry_bytes;
    double
        class_count; // with none, there is one class with as many resident cells as the geometry budget holds
    double max_resident_cells[RT_GRID_MAX_CLASSES];
} rt_grid_config;

typedef struct rt_grid_observer {
    double min_x, min_z, max_x, max_z;
} rt_grid_observer;

typedef struct rt_grid_cell {
    int32_t x, z;
    uint8_t materialized;
    uint8_t region_class;
    uint8_t domain;
    uint8_t pin;    // a domain plus 1, or 0
    uint8_t queued; // likewise
    uint8_t padding[3];
} rt_grid_cell;

typedef struct rt_grid_counts {
    uint32_t materialized;
    uint32_t deferred;   // cells that the last classify would have made resident, had the budget allowed
    uint32_t id_end;     // above every id ever used
    uint32_t first_free; // no id below this is free
    uint32_t resident[RT_GRID_MAX_CLASSES];
} rt_grid_counts;

typedef struct rt_grid_transition {
    uint32_t id, from, to;
} rt_grid_transition;

// Points into the state, and is not part of it.
typedef struct rt_streaming_grid {
    rt_grid_counts *counts;
    rt_grid_cell *cells;             // by id
    rt_grid_transition *transitions; // of rt_grid_take_transitions
    uint32_t *table;                 // id plus 1, by a hash of the coordinates
    uint64_t *items, *spare_items;
    uint32_t max_cells, table_bits, class_count;
    uint32_t max_resident[RT_GRID_MAX_CLASSES];
    double cell_width, inner_reach, margin_reach, hysteresis;
} rt_streaming_grid;

// The other functions take only a configuration that passes.
RT_EXPORT_SCENE rt_error rt_grid_check(const rt_grid_config *config);

RT_EXPORT_SCENE size_t rt_grid_state_bytes(const rt_grid_config *config);
RT_EXPORT_SCENE size_t rt_grid_scratch_bytes(const rt_grid_config *config);

// The grid is built in `scratch`. Both blocks are aligned to 8 bytes.
RT_EXPORT_SCENE rt_streaming_grid *rt_grid_open(const rt_grid_config *config, void *state, void *scratch);

// The id of a cell, or of the cell that holds a point, or RT_GRID_NO_CELL.
RT_EXPORT_SCENE int32_t rt_grid_find(const rt_streaming_grid *grid, int32_t x, int32_t z);
RT_EXPORT_SCENE int32_t rt_grid_find_at(const rt_streaming_grid *grid, double x, double z);

// Adds an Outer cell under the lowest free id, unless the cell exists.
RT_EXPORT_SCENE rt_error rt_grid_materialize(const rt_streaming_grid *grid, int32_t x, int32_t z,
                                             uint32_t region_class);

// Frees the id of a cell that is Outer and not pinned; gives false for any other.
RT_EXPORT_SCENE bool rt_grid_release(const rt_streaming_grid *grid, int32_t id);

// A pinned cell jumps to its domain at the next classify, whatever the observers do. Both give false for no
// cell.
RT_EXPORT_SCENE bool rt_grid_pin(const rt_streaming_grid *grid, int32_t id, rt_domain domain);
RT_EXPORT_SCENE bool rt_grid_unpin(const rt_streaming_grid *grid, int32_t id);

// Replaces the queue with at most one transition per cell. Where the budget is short, pinned cells come
// first, then the nearest, then the lowest id. A NaN or inverted observer sees nothing.
RT_EXPORT_SCENE void rt_grid_classify(const rt_streaming_grid *grid, const rt_grid_observer *observers,
                                      uint32_t count);

// Drains the queue into `transitions`, by ascending id.
RT_EXPORT_SCENE uint32_t rt_grid_take_transitions(const rt_streaming_grid *grid);

// Changes a cell's domain. Gives false if it is no longer in `from`, or if the budget has been filled
// meanwhile.
RT_EXPORT_SCENE bool rt_grid_commit(const rt_streaming_grid *grid, int32_t id, rt_domain from, rt_domain to);

// Classifies, then takes and commits every transition.
RT_EXPORT_SCENE uint32_t rt_grid_update(const rt_streaming_grid *grid, const rt_grid_observer *observers,
                                        uint32_t count);

// Makes a point observer of each row.
RT_EXPORT_SCENE void rt_grid_observe_rows(const rt_number_column position[2], const int32_t *rows,
                                          uint32_t count, rt_grid_observer *out);

// Lists the rows whose bit in `asleep` is wrong: a row sleeps while its cell is missing or below
// `awake_from`.
RT_EXPORT_SCENE uint32_t rt_grid_find_sleep_changes(const rt_streaming_grid *grid,
                                                    const rt_number_column position[2], const int32_t *rows,
                                                    uint32_t count, const uint32_t *asleep,
                                                    rt_domain awake_from, int32_t *out);

#endif
