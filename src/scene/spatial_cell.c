#include "retick/spatial_cell.h"

#include <math.h>

#include "carve.h"
#include "lanes.h"

enum { SLOT_BITS = 10, SLOT_MASK = (1 << SLOT_BITS) - 1, LAST_VERSION = (1 << (32 - SLOT_BITS)) - 1 };

static const rt_aabb NOWHERE = {{NAN, NAN, NAN}, {NAN, NAN, NAN}};

static size_t lay_out(rt_spatial_cell *cell, uintptr_t start, uint32_t capacity) {
    uintptr_t cursor = start;
    cell->capacity = capacity;
    cell->counts = rt_carve(&cursor, 1, sizeof(rt_cell_counts));
    for (uint32_t column = 0; column < 6; column++) {
        cell->columns[column] = rt_carve(&cursor, capacity, sizeof(float));
    }
    cell->handles = rt_carve(&cursor, capacity, sizeof(rt_cell_handle));
    cell->versions = rt_carve(&cursor, capacity, sizeof(uint32_t));
    cell->rows = rt_carve(&cursor, capacity, sizeof(uint16_t));
    return cursor - start;
}

size_t rt_cell_bytes(uint32_t capacity) {
    rt_spatial_cell measured;
    return capacity >= 1 && capacity <= RT_CELL_MAX_CAPACITY ? lay_out(&measured, 0, capacity) : 0;
}

void rt_cell_open(rt_spatial_cell *cell, void *state, uint32_t capacity) {
    lay_out(cell, (uintptr_t)state, capacity);
}

// The state may have come from another machine, so no number in it is trusted as an index.
static uint32_t rows_in_use(const rt_spatial_cell *cell) {
    return cell->counts->rows_in_use < cell->capacity ? cell->counts->rows_in_use : cell->capacity;
}

static const rt_aabb *proper_or_nowhere(const rt_aabb *box) {
    return box->min[0] <= box->max[0] && box->min[1] <= box->max[1] && box->min[2] <= box->max[2] ? box
                                                                                                  : &NOWHERE;
}

static void write_box(const rt_spatial_cell *cell, uint32_t row, const rt_aabb *box) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        cell->columns[axis][row] = box->min[axis];
        cell->columns[3 + axis][row] = box->max[axis];
    }
}

rt_cell_handle rt_cell_alloc(const rt_spatial_cell *cell, const rt_aabb *box) {
    rt_cell_counts *counts = cell->counts;
    uint32_t word = 0;
    while (word < SLOT_MASK / 32 && counts->taken_slots[word] == UINT32_MAX) word++;
    const uint32_t slot = word * 32 + (uint32_t)__builtin_ctzll(~(uint64_t)counts->taken_slots[word]);
    if (counts->rows_in_use >= cell->capacity || slot >= cell->capacity) return 0;
    const uint32_t row = counts->rows_in_use++;
    counts->live++;
    counts->taken_slots[word] |= 1U << slot % 32;
    cell->versions[slot] = cell->versions[slot] % LAST_VERSION + 1;
    cell->rows[slot] = (uint16_t)row;
    cell->handles[row] = cell->versions[slot] << SLOT_BITS | slot;
    write_box(cell, row, proper_or_nowhere(box));
    return cell->handles[row];
}

uint32_t rt_cell_row(const rt_spatial_cell *cell, rt_cell_handle handle) {
    if (handle == 0 || (handle & SLOT_MASK) >= cell->capacity) return RT_CELL_MISS;
    const uint32_t row = cell->rows[handle & SLOT_MASK];
    return row < rows_in_use(cell) && cell->handles[row] == handle ? row : RT_CELL_MISS;
}

bool rt_cell_move(const rt_spatial_cell *cell, rt_cell_handle handle, const rt_aabb *box) {
    const uint32_t row = rt_cell_row(cell, handle);
    if (row == RT_CELL_MISS) return false;
    write_box(cell, row, proper_or_nowhere(box));
    return true;
}

bool rt_cell_free(const rt_spatial_cell *cell, rt_cell_handle handle) {
    if (!rt_cell_move(cell, handle, &NOWHERE)) return false;
    const uint32_t slot = handle & SLOT_MASK;
    cell->handles[cell->rows[slot]] = 0;
    cell->rows[slot] = 0;
    cell->counts->taken_slots[slot / 32] &= ~(1U << slot % 32);
    cell->counts->live--;
    return true;
}

void rt_cell_compact(const rt_spatial_cell *cell) {
    uint32_t end = rows_in_use(cell);
    for (uint32_t row = 0; row < end;) {
        if (cell->handles[row] != 0) {
            row++;
            continue;
        }
        const rt_cell_handle moved = cell->handles[--end];
        cell->handles[row] = moved;
        cell->handles[end] = 0;
        if (moved != 0 && (moved & SLOT_MASK) < cell->capacity) cell->rows[moved & SLOT_MASK] = (uint16_t)row;
        for (uint32_t column = 0; column < 6; column++) {
            cell->columns[column][row] = cell->columns[column][end];
            cell->columns[column][end] = 0;
        }
    }
    cell->counts->rows_in_use = end;
}

// The cell's columns and the box, held in registers for the length of a scan.
typedef struct scan {
    const rt_f32x4 *columns[6];
    rt_f32x4 min[3], max[3];
} scan;

static inline scan begin_scan(const rt_spatial_cell *cell, const rt_aabb *box) {
    scan begun;
    box = proper_or_nowhere(box);
    for (uint32_t axis = 0; axis < 3; axis++) {
        begun.columns[axis] = (const rt_f32x4 *)cell->columns[axis];
        begun.columns[3 + axis] = (const rt_f32x4 *)cell->columns[3 + axis];
        begun.min[axis] = rt_splat(box->min[axis]);
        begun.max[axis] = rt_splat(box->max[axis]);
    }
    return begun;
}

// Columns are padded to whole groups of four rows.
static inline rt_i32x4 scan_group(const scan *query, uint32_t group) {
    return (query->columns[0][group] <= query->max[0]) & (query->columns[3][group] >= query->min[0]) &
           (query->columns[1][group] <= query->max[1]) & (query->columns[4][group] >= query->min[1]) &
           (query->columns[2][group] <= query->max[2]) & (query->columns[5][group] >= query->min[2]);
}

uint32_t rt_cell_query(const rt_spatial_cell *cell, const rt_aabb *box, uint32_t *out) {
    const scan query = begin_scan(cell, box);
    const uint32_t count = rows_in_use(cell);
    rt_i32x4 rows = {0, 1, 2, 3};
    rt_i32x4 hits = {0};
    for (uint32_t group = 0; group < count / 4; group++, rows += 4) {
        const rt_i32x4 hit = scan_group(&query, group);
        ((rt_i32x4 *)out)[group] = rows | ~hit;
        hits -= hit;
    }
    uint32_t total = (uint32_t)(hits[0] + hits[1] + hits[2] + hits[3]);
    const uint32_t last_hits = count % 4 > 0 ? rt_lane_bits(scan_group(&query, count / 4)) : 0;
    for (uint32_t row = count & ~3U; row < count; row++) {
        const uint32_t hit = (last_hits >> row % 4) & 1;
        out[row] = hit ? row : RT_CELL_MISS;
        total += hit;
    }
    return total;
}

uint32_t rt_cell_query_dense(const rt_spatial_cell *cell, const rt_aabb *box, uint32_t *out) {
    const scan query = begin_scan(cell, box);
    const uint32_t count = rows_in_use(cell);
    uint32_t total = 0;
    for (uint32_t group = 0; group * 4 < count; group++) {
        for (uint32_t lanes = rt_lane_bits(scan_group(&query, group)); lanes; lanes &= lanes - 1) {
            const uint32_t row = group * 4 + (uint32_t)__builtin_ctz(lanes);
            if (row < count) out[total++] = row;
        }
    }
    return total;
}
