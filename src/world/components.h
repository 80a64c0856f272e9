#ifndef RETICK_WORLD_COMPONENTS_H
#define RETICK_WORLD_COMPONENTS_H

#include "lists.h"
#include "ownership.h"

#include <string.h>

/* `value` is NULL for zeros. A small cell stays within WebAssembly, which `memcpy` would leave. */
void rt_cell_write(uint8_t *cell, uint32_t bytes, const uint8_t *value);

/* Gives `count` cells, at least one, the same value. */
void rt_cells_fill(uint8_t *cells, size_t cell_bytes, uint32_t count, const uint8_t *value);

/* Gives a row the defaults, or zeros. Nearly every field is four bytes, which is one store. */
static inline void rt_group_write_row(rt_world *world, const rt_group *group, uint32_t row, bool defaults) {
    const rt_plane *plane = &world->planes[group->first_column];
    uint8_t *const *column = &world->live[group->first_column];
    for (uint8_t *const *end = column + group->column_count; column < end; column++, plane++) {
        const uint8_t *value = defaults ? plane->defaults : NULL;
        if (plane->row_bytes == sizeof(uint32_t)) {
            ((uint32_t *)*column)[row] = value == NULL ? 0 : *(const uint32_t *)value;
        } else {
            rt_cell_write(*column + (size_t)row * plane->row_bytes, plane->row_bytes, value);
        }
    }
}

/* Takes a component's group from a row that has it. `epoch` is from `rt_world_disturb`. */
static inline void rt_group_leave(rt_world *world, rt_group *group, uint32_t row, uint32_t epoch) {
    if (group->owns)
        rt_ownership_count_fields(world, (uint32_t)(group - world->groups), (rt_run){row, 1}, false);
    if (group->has_lists) rt_lists_clear(world, group, (rt_run){row, 1});
    rt_group_write_row(world, group, row, false);
    rt_bit_clear(group->members, row);
    rt_group_mark(group, epoch);
}

/* The same for those of the rows that have it. */
void rt_group_leave_all(rt_world *world, uint32_t group, const rt_rows *rows);

/* Whether every one of the rows has, or lacks, its bit. */
bool rt_rows_all(const rt_world *world, const rt_rows *rows, const uint32_t *bits, bool value);

#endif
