#include "placement.h"

#include "rollback/layers.h"
#include "tables/tables.h"
#include "world/components.h"
#include "world/entities.h"

#include <string.h>

__attribute__((noinline)) static void cover_row(rt_world *world, uint32_t group, uint32_t row) {
    rt_group_cover(world, group, rt_shard_of(world, row), (rt_run){row, 1});
}

static void hold(rt_world *world, uint32_t row) {
    cover_row(world, RT_STRONG_GROUP, row);
    rt_bit_set(world->groups[RT_STRONG_GROUP].members, row);
}

__attribute__((noinline)) void rt_placement_begin(rt_replicator *replicator) {
    rt_world *world = replicator->world;
    uint32_t *strong = world->groups[RT_STRONG_GROUP].members;
    const uint32_t end = rt_group_end_row(world, world->live, RT_STRONG_GROUP);
    world->placing = true;
    memcpy(replicator->were_strong, strong, rt_bitset_bytes(world));
    memset(strong, 0, rt_words_for(end) * sizeof *strong);
    memset(world->owners, 0, end * sizeof *world->owners);
    if (end > 0) rt_group_touch(world, RT_STRONG_GROUP);
    for (uint32_t group = 0; group < world->group_count; group++) world->groups[group].owns = false;
}

__attribute__((noinline)) void rt_placement_evict(rt_replicator *replicator, uint32_t row) {
    if (rt_entity_remove(replicator->world, (int32_t)row) != RT_OK) return;
    replicator->world->retains[row] = 0;
    rt_bit_clear(replicator->were_strong, row);
}

__attribute__((noinline)) void rt_placement_clear(rt_replicator *replicator) {
    rt_world *world = replicator->world;
    const uint32_t end = rt_group_end_row(world, world->live, RT_ALIVE_GROUP);
    for (uint32_t row = 0; row < end; row++) rt_placement_evict(replicator, row);
    for (uint32_t index = 0; index < world->plane_count; index++) {
        const rt_plane *plane = &world->planes[index];
        for (uint32_t row = 0;
             rt_plane_counts_lists(plane) && plane->domain == RT_FIXED && row < plane->info.row_count; row++)
            rt_list_reset(plane->list, row, 0);
        if (plane->list != NULL) continue;
        if (plane->info.role == RT_PLANE_LENGTH) rt_table_place(world, index, 0);
        const bool whole = plane->domain == RT_FIXED || plane->domain == RT_PAGED;
        if (!whole || plane->info.role != RT_PLANE_FIELD) continue;
        const rt_run rows = {0, plane->info.row_count};
        rt_cells_fill(rt_plane_edit(world, index, rows), plane->row_bytes, rows.count, plane->defaults);
    }
}

__attribute__((noinline)) void rt_placement_create(rt_replicator *replicator, uint32_t row) {
    rt_world *world = replicator->world;
    rt_placement_evict(replicator, row);
    cover_row(world, RT_ALIVE_GROUP, row);
    cover_row(world, RT_USED_GROUP, row);
    rt_bit_set(world->alive, row);
}

static void count_owned(rt_world *world, uint32_t index) {
    rt_plane *plane = &world->planes[index];
    if (plane->domain == RT_ROWS) world->groups[plane->group].owns = true;
    const uint32_t end = rt_field_end_row(world, world->live, plane);
    rt_handle *handles = (rt_handle *)world->live[index];
    for (size_t i = 0; i < (size_t)end * plane->info.length; i++) {
        if (handles[i] == RT_NO_HANDLE) continue;
        const int32_t target = rt_entity_resolve(world, handles[i]);
        if (target == RT_NO_ENTITY) {
            handles[i] = RT_NO_HANDLE;
            plane->written = true;
        } else {
            hold(world, (uint32_t)target);
            world->owners[target]++;
        }
    }
}

__attribute__((noinline)) void rt_placement_end(rt_replicator *replicator) {
    rt_world *world = replicator->world;
    const uint32_t end = rt_group_end_row(world, world->live, RT_STRONG_GROUP);
    world->placing = false;
    for (uint32_t row = 0; row < end; row++) {
        if (world->retains[row] > 0) hold(world, row);
    }
    for (uint32_t plane = 0; plane < world->plane_count; plane++) {
        if (world->planes[plane].info.type == RT_OWNED) count_owned(world, plane);
    }
}

void rt_placement_retire(rt_replicator *replicator) {
    rt_row_list *list = &replicator->list;
    rt_list_bits(replicator->were_strong, rt_words_for(replicator->world->row_count), list);
    /* One that is still held is refused, and so stays. */
    for (uint32_t i = 0; i < list->count; i++) rt_entity_remove(replicator->world, (int32_t)list->rows[i]);
    rt_entities_retire(replicator->world);
}
