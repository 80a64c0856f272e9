#include "arena.h"

#include "lists.h"
#include "values.h"

#include <string.h>

uint32_t rt_group_end_row(const rt_world *world, rt_image image, uint32_t group) {
    for (uint32_t shard = world->shard_count; shard-- > 0;) {
        const rt_run extent = rt_extent(world, image, group, shard);
        if (extent.count > 0) return rt_run_end(extent);
    }
    return 0;
}

__attribute__((noinline)) uint32_t rt_field_end_row(const rt_world *world, rt_image image,
                                                    const rt_plane *plane) {
    if (plane->domain == RT_ROWS) return rt_group_end_row(world, image, plane->group);
    return plane->domain == RT_DENSE ? rt_length_in(image, plane->length_plane) : plane->info.row_count;
}

__attribute__((noinline)) void rt_group_zero(rt_world *world, uint32_t group, rt_run rows) {
    const uint32_t first = world->groups[group].first_column;
    for (uint32_t plane = first; plane < first + world->groups[group].column_count; plane++) {
        memset(rt_cell(world, plane, rows.first), 0, (size_t)rows.count * world->planes[plane].row_bytes);
    }
}

void rt_groups_trim(rt_world *world) {
    const rt_group *groups = world->groups;
    const uint32_t group_count = world->group_count;
    for (uint32_t index = 0; index < group_count; index++) {
        const rt_group *group = &groups[index];
        if (!group->touched) continue;
        world->planes[RT_EXTENTS_PLANE].written = true;
        for (uint32_t shard = 0; group->members != NULL && shard < world->shard_count; shard++) {
            const rt_run trimmed = rt_bits_trim(group->members, rt_extent(world, world->live, index, shard));
            group->extents[shard] = trimmed.count;
        }
    }
}

static bool has_field(const rt_world *world, uint32_t record, uint32_t field) {
    return record < world->record_count && field < world->desc->records[record].field_count;
}

void *rt_column(rt_world *world, uint32_t record, uint32_t field) {
    return has_field(world, record, field) ? world->live[world->first_field_plane[record] + field] : NULL;
}

void rt_column_declare(rt_world *world, uint32_t record, uint32_t field, bool written) {
    if (!has_field(world, record, field)) return;
    rt_plane *plane = &world->planes[world->first_field_plane[record] + field];
    if (plane->domain == RT_PAGED) return;
    plane->declared = plane->listed = written && !rt_type_is_reference(plane->info.type);
    plane->written = true;
}

void rt_record_lend(rt_world *world, uint32_t record, bool lent) {
    for (uint32_t field = 0; has_field(world, record, field); field++) {
        rt_plane *plane = &world->planes[world->first_field_plane[record] + field];
        plane->lent = lent && plane->domain != RT_PAGED && !rt_plane_counts_lists(plane) &&
                      !rt_type_is_reference(plane->info.type);
    }
}

rt_prng *rt_world_prng(rt_world *world) {
    return (rt_prng *)world->live[RT_PRNG_PLANE];
}

uint32_t rt_world_tick(const rt_world *world) {
    return *world->tick;
}

const uint32_t *rt_world_epoch(const rt_world *world) {
    return &world->epoch;
}

uint32_t rt_plane_count(const rt_world *world) {
    return world->plane_count;
}

const rt_plane_info *rt_plane_describe(const rt_world *world, uint32_t plane) {
    return plane < world->plane_count ? &world->planes[plane].info : NULL;
}

const void *rt_plane_data(const rt_world *world, uint32_t plane) {
    return plane < world->plane_count ? world->live[plane] : NULL;
}

void *rt_scratch_alloc(rt_world *world, uint32_t bytes) {
    uint8_t *start = world->memory.next;
    if (rt_padded(bytes) > (uint64_t)(world->memory.end - start)) return NULL;
    world->memory.next += rt_padded(bytes);
    return start;
}

void *rt_state_alloc(rt_world *world, uint32_t bytes) {
    rt_plane *heap = &world->planes[RT_HEAP_PLANE];
    const uint32_t start = (heap->info.row_count + 7) & ~7U;
    if (world->stage != RT_IN_SETUP || (uint64_t)start + bytes > world->desc->state_bytes) return NULL;
    heap->info.row_count = start + bytes;
    heap->declared = heap->lent = true;
    return world->live[RT_HEAP_PLANE] + start;
}
