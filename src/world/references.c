#include "ownership.h"

#include "lists.h"
#include "values.h"

static void hold(rt_world *world, uint32_t *counts, uint32_t row) {
    rt_group_cover(world, RT_STRONG_GROUP, rt_shard_of(world, row), (rt_run){row, 1});
    rt_bit_set(world->groups[RT_STRONG_GROUP].members, row);
    counts[row]++;
}

static void let_go(rt_world *world, uint32_t *counts, uint32_t row) {
    rt_group_touch(world, RT_STRONG_GROUP);
    counts[row]--;
    if (world->owners[row] > 0 || world->retains[row] > 0) return;
    rt_bit_clear(world->groups[RT_STRONG_GROUP].members, row);
    if (rt_bit(world->orphan_bits, row)) return;
    rt_bit_set(world->orphan_bits, row);
    world->orphans[world->orphan_count++] = row;
}

static void count_owner(rt_world *world, rt_handle handle, bool gained) {
    const int32_t target = rt_entity_resolve(world, handle);
    if (target != RT_NO_ENTITY) (gained ? hold : let_go)(world, world->owners, (uint32_t)target);
}

__attribute__((noinline)) void rt_ownership_count_planes(rt_world *world, uint32_t first, uint32_t end,
                                                         rt_run rows, bool gained) {
    for (uint32_t plane = first; plane < end; plane++) {
        const rt_plane_info *info = &world->planes[plane].info;
        if (info->type != RT_OWNED) continue;
        const rt_handle *handles = (const rt_handle *)rt_cell(world, plane, rows.first);
        for (size_t i = 0; i < (size_t)rows.count * info->length; i++) count_owner(world, handles[i], gained);
    }
}

void rt_ownership_visit(const rt_world *world, bool components_only, void (*visit)(void *, rt_handle),
                        void *context) {
    for (uint32_t index = 0; index < world->plane_count; index++) {
        const rt_plane *plane = &world->planes[index];
        const bool component = plane->domain == RT_ROWS;
        if (plane->info.type != RT_OWNED) continue;
        if (components_only && !component && !(plane->list != NULL && rt_list_of_entities(plane->list)))
            continue;
        const uint32_t end = rt_field_end_row(world, world->live, plane);
        for (uint32_t row = 0; row < end; row++) {
            if (component && !rt_bit(world->groups[plane->group].members, row)) continue;
            const rt_handle *handles = (const rt_handle *)rt_cell(world, index, row);
            for (uint32_t i = 0; i < plane->info.length; i++) {
                if (handles[i] != RT_NO_HANDLE) visit(context, handles[i]);
            }
        }
    }
}

void rt_references_forget(rt_world *world, uint32_t row) {
    const uint32_t shard_and_index = (uint32_t)rt_entity_handle(world, (int32_t)row);
    for (uint32_t index = 0; index < world->plane_count; index++) {
        rt_plane *plane = &world->planes[index];
        if (plane->info.type != RT_ENTITY) continue;
        plane->written = true;
        for (rt_spans span = rt_plane_spans(world, world->live, index); rt_spans_next(&span);) {
            rt_handle *handles = (rt_handle *)(world->live[index] + span.offset);
            for (size_t i = 0; i < span.bytes / sizeof *handles; i++) {
                if ((uint32_t)handles[i] == shard_and_index) handles[i] = RT_NO_HANDLE;
            }
        }
    }
}

static rt_handle *find_reference(const rt_world *world, uint32_t record, uint32_t field, int32_t row,
                                 uint32_t element) {
    if (record >= world->record_count || field >= world->desc->records[record].field_count) return NULL;
    const uint32_t plane = world->first_field_plane[record] + field;
    const rt_plane_info *info = &world->planes[plane].info;
    const rt_list *list = world->planes[plane].list;
    const uint32_t rows = list == NULL ? info->row_count : rt_length_in(world->live, list->length_plane);
    if (!rt_type_is_reference(info->type) || (uint32_t)row >= rows || element >= info->length) return NULL;
    return (rt_handle *)rt_cell(world, plane, (uint32_t)row) + element;
}

int32_t rt_reference_get(const rt_world *world, uint32_t record, uint32_t field, int32_t row,
                         uint32_t element) {
    const rt_handle *reference = find_reference(world, record, field, row, element);
    return reference == NULL ? RT_NO_ENTITY : rt_entity_resolve(world, *reference);
}

rt_error rt_reference_set(rt_world *world, uint32_t record, uint32_t field, int32_t row, uint32_t element,
                          int32_t target) {
    if (record < world->component_count) {
        if (!rt_row_alive(world, row)) return RT_ERROR_NO_SUCH_ENTITY;
        if (!rt_bit(world->groups[RT_COMPONENT_GROUPS + record].members, (uint32_t)row))
            return RT_ERROR_MISSING_COMPONENT;
    }
    const uint32_t *length = rt_table_length(world, record);
    if (length != NULL && (uint32_t)row >= *length) return RT_ERROR_NO_SUCH_ROW;
    rt_handle *reference = find_reference(world, record, field, row, element);
    if (reference == NULL) return RT_ERROR_NO_SUCH_FIELD;
    rt_plane *plane = &world->planes[world->first_field_plane[record] + field];
    const rt_handle handle = rt_entity_handle(world, target);
    if (plane->info.type == RT_OWNED) {
        if (handle == RT_NO_HANDLE && target != RT_NO_ENTITY) return RT_ERROR_NO_SUCH_ENTITY;
        count_owner(world, handle, true);
        count_owner(world, *reference, false);
    }
    *reference = handle;
    plane->written = true;
    return RT_OK;
}

rt_error rt_entity_retain(rt_world *world, int32_t entity) {
    if (!rt_row_alive(world, entity)) return RT_ERROR_NO_SUCH_ENTITY;
    hold(world, world->retains, (uint32_t)entity);
    return RT_OK;
}

rt_error rt_entity_release(rt_world *world, int32_t entity) {
    if (!rt_row_alive(world, entity)) return RT_ERROR_NO_SUCH_ENTITY;
    if (world->retains[entity] == 0) return RT_ERROR_NOT_RETAINED;
    let_go(world, world->retains, (uint32_t)entity);
    return RT_OK;
}

uint32_t rt_entity_strong_count(const rt_world *world, int32_t entity) {
    return rt_row_alive(world, entity) ? world->owners[entity] + world->retains[entity] : 0;
}
