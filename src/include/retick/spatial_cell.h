// A page of up to 1,024 boxes in six float columns, scanned four at a time.
//
// Its state is one block without pointers, so it can live in the arena. A zeroed block is an empty cell.
#ifndef RETICK_SPATIAL_CELL_H
#define RETICK_SPATIAL_CELL_H

#include <retick/export.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RT_CELL_MAX_CAPACITY = 1024 };

#define RT_CELL_MISS UINT32_MAX

typedef struct rt_aabb {
    float min[3], max[3];
} rt_aabb;

// A version above ten bits of slot. Versions start at 1 and skip 0 when they wrap, so 0 is no handle.
typedef uint32_t rt_cell_handle;

typedef struct rt_cell_counts {
    uint32_t rows_in_use; // freed rows included, until rt_cell_compact
    uint32_t live;
    uint32_t taken_slots[RT_CELL_MAX_CAPACITY / 32];
} rt_cell_counts;

// Points into the state, and is not part of it.
typedef struct rt_spatial_cell {
    uint32_t capacity;
    rt_cell_counts *counts;
    float *columns[6];       // min x, y, z and max x, y, z; NaN in a row that can never be hit
    rt_cell_handle *handles; // by row; 0 in a freed one
    uint32_t *versions;      // by slot
    uint16_t *rows;          // by slot
} rt_spatial_cell;

// The size of the state, or 0 unless `capacity` is from 1 to RT_CELL_MAX_CAPACITY.
RT_EXPORT_SCENE size_t rt_cell_bytes(uint32_t capacity);
RT_EXPORT_SCENE void rt_cell_open(rt_spatial_cell *cell, void *state, uint32_t capacity);

// Appends a row, or gives 0 if there is none. A NaN or inverted box takes a row and is never hit.
RT_EXPORT_SCENE rt_cell_handle rt_cell_alloc(const rt_spatial_cell *cell, const rt_aabb *box);

// These three give false, or RT_CELL_MISS, for a handle that is not live.
RT_EXPORT_SCENE bool rt_cell_move(const rt_spatial_cell *cell, rt_cell_handle handle, const rt_aabb *box);
RT_EXPORT_SCENE bool rt_cell_free(const rt_spatial_cell *cell, rt_cell_handle handle);
RT_EXPORT_SCENE uint32_t rt_cell_row(const rt_spatial_cell *cell, rt_cell_handle handle);

// Moves the last rows into the freed ones. Handles stay valid.
RT_EXPORT_SCENE void rt_cell_compact(const rt_spatial_cell *cell);

// Both count the rows that touch `box`, and need room in `out` for `rows_in_use` values. The first sets
// out[row] to row or RT_CELL_MISS; the second lists the rows hit in ascending order. A NaN or inverted box
// hits none.
RT_EXPORT_SCENE uint32_t rt_cell_query(const rt_spatial_cell *cell, const rt_aabb *box, uint32_t *out);
RT_EXPORT_SCENE uint32_t rt_cell_query_dense(const rt_spatial_cell *cell, const rt_aabb *box, uint32_t *out);

#endif
