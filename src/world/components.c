#include "components.h"

#include "values.h"

#include <retick/components.h>
#include <string.h>

__attribute__((noinline)) void rt_cell_write(uint8_t *cell, uint32_t bytes, const uint8_t *value) {
    static const uint8_t zeros[RT_CACHE_LINE_BYTES];
    if (value == NULL && bytes > sizeof zeros) {
        memset(cell, 0, bytes);
    } else {
        rt_bytes_copy(cell, value == NULL ? zeros : value, bytes);
    }
}

__attribute__((noinline)) void rt_cells_fill(uint8_t *cells, size_t cell_bytes, uint32_t count,
                                             const uint8_t *value) {
    const size_t total = cell_bytes * count;
    if (value == NULL) {
        memset(cells, 0, total);
        return;
    }
    memmove(cells, value, cell_bytes);
    for (size_t done = cell_bytes; done < total; done *= 2) {
        memcpy(cells + done, cells, done < total - done ? done : total - done);
    }
}

bool rt_component_has(const rt_world *world, int32_t entity, uint32_t component) {
    return component < world->component_count && (uint32_t)entity < world->row_count &&
           rt_bit(world->groups[RT_COMPONENT_GROUPS + component].members, (uint32_t)entity);
}

rt_error rt_component_add(rt_world *world, int32_t entity, uint32_t component) {
    if (component >= world->component_count) return RT_ERROR_NO_SUCH_FIELD;
    if (!rt_row_alive(world, entity)) return RT_ERROR_NO_SUCH_ENTITY;
    const uint32_t row = (uint32_t)entity;
    const rt_group *group = &world->groups[RT_COMPONENT_GROUPS + component];
    if (rt_bit(group->members, row)) return RT_OK;

    rt_group_cover(world, RT_COMPONENT_GROUPS + component, rt_shard_of(world, row), (rt_run){row, 1});
    rt_bit_set(group->members, row);
    rt_group_write_row(world, group, row, true);
    return RT_OK;
}

bool rt_component_remove(rt_world *world, int32_t entity, uint32_t component) {
    if (!rt_component_has(world, entity, component)) return false;
    rt_group_leave(world, &world->groups[RT_COMPONENT_GROUPS + component], (uint32_t)entity,
                   rt_world_disturb(world));
    return true;
}

bool rt_rows_all(const rt_world *world, const rt_rows *rows, const uint32_t *bits, bool value) {
    for (uint32_t i = 0; i < rows->run_count; i++) {
        const uint32_t end = rt_run_end(rows->runs[i]);
        if (end > world->row_count || rt_bits_find(bits, rows->runs[i].first, end, !value) != end)
            return false;
    }
    return true;
}

/* Adds those of the rows that are not members, each with the values of `source` or else the defaults. */
static rt_error join_run(rt_world *world, uint32_t index, rt_run rows, int32_t source) {
    const rt_group *group = &world->groups[index];
    const uint32_t end = rt_run_end(rows);
    for (uint32_t row = rows.first; row < end;) {
        const uint32_t shard = rt_shard_of(world, row);
        const rt_run run =
            rt_bits_find_run(group->members, row, rt_min(end, world->shard_first_row[shard + 1]), false);
        row = rt_run_end(run);
        if (run.count == 0) continue;
        rt_group_cover(world, index, shard, run);
        rt_bits_fill(group->members, run, true);
        for (uint32_t plane = group->first_column; plane < group->first_column + group->column_count;
             plane++) {
            const bool fresh = source < 0 || world->planes[plane].list != NULL;
            const uint8_t *value =
                fresh ? world->planes[plane].defaults : rt_cell(world, plane, (uint32_t)source);
            rt_cells_fill(rt_cell(world, plane, run.first), world->planes[plane].row_bytes, run.count, value);
        }
        if (source >= 0 && group->owns) rt_ownership_count_fields(world, index, run, true);
        const rt_error error =
            source >= 0 && group->has_lists ? rt_lists_copy(world, group, (uint32_t)source, run) : RT_OK;
        if (error != RT_OK) return error;
    }
    return RT_OK;
}

static rt_error join_all(rt_world *world, const rt_rows *rows, uint32_t component, int32_t source) {
    if (component >= world->component_count) return RT_ERROR_NO_SUCH_FIELD;
    if (!rt_rows_all(world, rows, world->alive, true)) return RT_ERROR_NO_SUCH_ENTITY;
    rt_error error = RT_OK;
    for (uint32_t i = 0; i < rows->run_count && error == RT_OK; i++)
        error = join_run(world, RT_COMPONENT_GROUPS + component, rows->runs[i], source);
    return error;
}

rt_error rt_component_add_all(rt_world *world, const rt_rows *rows, uint32_t component) {
    return join_all(world, rows, component, RT_NO_ENTITY);
}

rt_error rt_component_copy(rt_world *world, int32_t source, const rt_rows *rows, uint32_t component) {
    if (!rt_component_has(world, source, component)) return RT_ERROR_MISSING_COMPONENT;
    return join_all(world, rows, component, source);
}

void rt_group_leave_all(rt_world *world, uint32_t group, const rt_rows *rows) {
    const rt_group *about = &world->groups[group];
    const uint32_t group_end = rt_group_end_row(world, world->live, group);
    for (uint32_t i = 0; i < rows->run_count; i++) {
        const uint32_t end = rt_min(rt_run_end(rows->runs[i]), group_end);
        for (uint32_t row = rows->runs[i].first; row < end;) {
            const rt_run run = rt_bits_find_run(about->members, row, end, true);
            row = rt_run_end(run);
            if (run.count == 0) continue;
            if (about->owns) rt_ownership_count_fields(world, group, run, false);
            if (about->has_lists) rt_lists_clear(world, about, run);
            rt_group_zero(world, group, run);
            rt_bits_fill(about->members, run, false);
            rt_group_touch(world, group);
        }
    }
}

rt_error rt_component_remove_all(rt_world *world, const rt_rows *rows, uint32_t component) {
    if (component >= world->component_count) return RT_ERROR_NO_SUCH_FIELD;
    rt_group_leave_all(world, RT_COMPONENT_GROUPS + component, rows);
    return RT_OK;
}

const uint32_t *rt_component_presence(const rt_world *world, uint32_t component) {
    return component < world->component_count ? world->groups[RT_COMPONENT_GROUPS + component].members : NULL;
}

rt_run rt_component_extent(const rt_world *world, uint32_t component, uint32_t shard) {
    if (component >= world->component_count || shard >= world->shard_count) return (rt_run){0, 0};
    return rt_extent(world, world->live, RT_COMPONENT_GROUPS + component, shard);
}
