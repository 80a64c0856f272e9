#include "tables.h"

#include "invariants/assert.h"
#include "world/components.h"
#include "world/values.h"

#include <string.h>

/* The first plane is the tick. */
enum { NO_TABLE = RT_TICK_PLANE };

static uint32_t find_table(const rt_world *world, uint32_t record) {
    const bool table = record - world->first_table < world->desc->table_count - world->desc->list_count;
    return table ? world->first_field_plane[record] - 1 : NO_TABLE;
}

const uint32_t *rt_table_length(const rt_world *world, uint32_t table) {
    const uint32_t plane = find_table(world, table);
    return plane == NO_TABLE ? NULL : (const uint32_t *)world->live[plane];
}

const rt_overflow *rt_table_overflow(const rt_world *world) {
    return &world->overflow;
}

__attribute__((noinline)) bool rt_table_holds(rt_world *world, uint32_t plane, uint32_t length) {
    if (length <= rt_table_reserve(world, plane)) return true;
    world->overflow = (rt_overflow){world->planes[plane].info.record, length};
    return false;
}

/* `value` is NULL for zeros. */
static void fill_cells(uint8_t *cells, size_t cell_bytes, uint32_t count, const uint8_t *value) {
    if (value == NULL && count > 1) {
        memset(cells, 0, cell_bytes * count);
        return;
    }
    for (size_t i = 0; i < count; i++) rt_cell_write(cells + i * cell_bytes, (uint32_t)cell_bytes, value);
}

/*
 * Every edit: moves the rows from `from` to the end so that they start at `to`, and sets the length. A gap
 * that this opens gets the defaults, whatever a stray write left there, and rows past the new end are zeroed.
 */
__attribute__((noinline)) static void shift_rows(rt_world *world, uint32_t plane, uint32_t from, uint32_t to,
                                                 uint32_t new_length) {
    const uint32_t length = rt_length_in(world->live, plane);
    if (new_length == length) return;
    RT_ASSERT(from <= length && new_length <= rt_table_reserve(world, plane));
    RT_ASSERT(to + (length - from) <= new_length);
    const uint32_t end = rt_table_end_plane(world, plane);
    for (uint32_t index = plane + 1; index < end; index++) {
        rt_plane *column = &world->planes[index];
        const size_t moved_bytes = (size_t)(length - from) * column->row_bytes;
        if (length - from > 1) {
            memmove(rt_cell(world, index, to), rt_cell(world, index, from), moved_bytes);
        } else {
            rt_cell_write(rt_cell(world, index, to), (uint32_t)moved_bytes, rt_cell(world, index, from));
        }
        const bool grows = new_length > length;
        fill_cells(rt_cell(world, index, grows ? from : new_length), column->row_bytes,
                   grows ? new_length - length : length - new_length, grows ? column->defaults : NULL);
        column->written = true;
    }
    *(uint32_t *)world->live[plane] = new_length;
    world->planes[plane].written = true;
}

void rt_table_place(rt_world *world, uint32_t plane, uint32_t length) {
    shift_rows(world, plane, rt_length_in(world->live, plane), length, length);
}

__attribute__((noinline)) rt_error rt_table_insert(rt_world *world, uint32_t table, int32_t row,
                                                   int32_t count) {
    const uint32_t plane = find_table(world, table);
    if (plane == NO_TABLE) return RT_ERROR_NO_SUCH_FIELD;
    const uint32_t length = rt_length_in(world->live, plane);
    if ((uint32_t)row > length || count < 0) return RT_ERROR_NO_SUCH_ROW;
    if (!rt_table_holds(world, plane, length + (uint32_t)count)) return RT_ERROR_TABLE_FULL;
    shift_rows(world, plane, (uint32_t)row, (uint32_t)(row + count), length + (uint32_t)count);
    return RT_OK;
}

__attribute__((noinline)) static rt_error remove_rows(rt_world *world, uint32_t table, rt_run rows,
                                                      bool keep_order) {
    const uint32_t plane = find_table(world, table);
    if (plane == NO_TABLE) return RT_ERROR_NO_SUCH_FIELD;
    const uint32_t length = rt_length_in(world->live, plane);
    if (rows.first > length || rows.count > length - rows.first) return RT_ERROR_NO_SUCH_ROW;
    rt_ownership_count_planes(world, plane + 1, rt_table_end_plane(world, plane), rows, false);
    const uint32_t new_length = length - rows.count;
    const uint32_t first_moved = keep_order ? rt_run_end(rows) : rt_max(rt_run_end(rows), new_length);
    shift_rows(world, plane, first_moved, rows.first, new_length);
    return RT_OK;
}

rt_error rt_table_remove(rt_world *world, uint32_t table, int32_t row, int32_t count) {
    return remove_rows(world, table, (rt_run){(uint32_t)row, (uint32_t)count}, true);
}

rt_error rt_table_swap_remove(rt_world *world, uint32_t table, int32_t row) {
    return remove_rows(world, table, (rt_run){(uint32_t)row, 1}, false);
}

rt_error rt_table_resize(rt_world *world, uint32_t table, int32_t length) {
    const uint32_t *now = rt_table_length(world, table);
    if (now == NULL) return RT_ERROR_NO_SUCH_FIELD;
    const int32_t rows = (int32_t)*now;
    return length > rows ? rt_table_insert(world, table, rows, length - rows)
                         : rt_table_remove(world, table, length, rows - length);
}
