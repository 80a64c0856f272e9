#include "watch.h"

#include "description.h"
#include "lists.h"
#include "values.h"

#include <retick/diff.h>
#include <string.h>

static uint32_t column_count(const rt_world_desc *desc, uint32_t component) {
    uint32_t count = desc->records[component].field_count;
    for (uint32_t i = 0; i < desc->list_count; i++) {
        if (desc->lists[i].record == component)
            count += 1 + desc->records[rt_first_pool(desc) + i].field_count;
    }
    return count;
}

static uint64_t pools_bytes(const rt_world_desc *desc, uint32_t component, uint32_t row_count) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < desc->list_count; i++) {
        if (desc->lists[i].record != component) continue;
        const rt_record_desc *pool = &desc->records[rt_first_pool(desc) + i];
        bytes +=
            rt_padded((row_count + 1) * sizeof(uint32_t)) + (uint64_t)pool->field_count * RT_CACHE_LINE_BYTES;
        bytes += (uint64_t)rt_pool_reserve(desc, i) * rt_record_bytes(pool);
    }
    return bytes;
}

uint64_t rt_watch_bytes(const rt_world_desc *desc, uint32_t component, uint32_t row_count) {
    const rt_record_desc *record = &desc->records[component];
    uint64_t bytes = rt_padded(sizeof(rt_watch) + column_count(desc, component) * sizeof(uint8_t *));
    bytes += pools_bytes(desc, component, row_count);
    bytes += (RT_CHANGE_KINDS + 1) * rt_padded(rt_words_for(row_count) * sizeof(uint32_t));
    bytes += rt_padded(desc->shard_count * sizeof(uint32_t)) + rt_padded(row_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < record->field_count; i++) {
        bytes +=
            rt_padded((uint64_t)row_count * rt_type_bytes(record->fields[i].type) * record->fields[i].length);
    }
    return bytes;
}

rt_watch *rt_watch_create(rt_world *world, uint32_t component) {
    const uint64_t room = (uint64_t)(world->memory.end - world->memory.next);
    if (rt_watch_bytes(world->desc, component, world->row_count) > room) return NULL;

    const rt_group *group = &world->groups[RT_COMPONENT_GROUPS + component];
    rt_watch *watch = rt_scratch_alloc(
        world, (uint32_t)(sizeof *watch + column_count(world->desc, component) * sizeof(uint8_t *)));
    watch->group = RT_COMPONENT_GROUPS + component;
    for (uint32_t change = 0; change < RT_CHANGE_KINDS; change++) {
        watch->changes[change] = rt_scratch_alloc(world, rt_bitset_bytes(world));
    }
    watch->members = rt_scratch_alloc(world, rt_bitset_bytes(world));
    watch->extents = rt_scratch_alloc(world, world->shard_count * (uint32_t)sizeof(uint32_t));
    watch->versions = rt_scratch_alloc(world, world->row_count * (uint32_t)sizeof(uint32_t));
    for (uint32_t i = 0; i < group->column_count; i++) {
        watch->columns[i] =
            rt_scratch_alloc(world, world->row_count * world->planes[group->first_column + i].row_bytes);
    }
    uint8_t **column = watch->columns + group->column_count;
    for (uint32_t i = 0; i < group->column_count; i++) {
        const rt_list *list = world->planes[group->first_column + i].list;
        if (list == NULL) continue;
        *column++ = rt_scratch_alloc(world, (world->row_count + 1) * (uint32_t)sizeof(uint32_t));
        for (uint32_t plane = list->length_plane + 1; plane < list->end_plane; plane++)
            *column++ = rt_scratch_alloc(world, list->reserve * world->planes[plane].row_bytes);
    }
    return watch;
}

/* Marks rows with another value as modified, and for now those with another entity as added. */
static void compare_shard(const rt_world *world, rt_watch *watch, uint32_t shard) {
    const rt_group *group = &world->groups[watch->group];
    const rt_run extent = rt_extent(world, world->live, watch->group, shard);
    const uint32_t reach = rt_max(extent.count, watch->extents[shard]);
    watch->extents[shard] = extent.count;
    if (reach > 0) watch->word_count = rt_words_for(extent.first + reach);

    rt_diff_rows(world->versions, watch->versions, RT_UINT32, 1, extent.first, extent.count,
                 watch->changes[RT_ADDED]);
    for (uint32_t i = 0; i < group->column_count; i++) {
        const uint32_t plane = group->first_column + i;
        const rt_plane_info *info = &world->planes[plane].info;
        rt_diff_rows(world->live[plane], watch->columns[i], info->type, info->length, extent.first,
                     extent.count, watch->changes[RT_MODIFIED]);
    }
}

/* Marks the rows whose lists have their old length, and other elements. */
static void compare_elements(rt_watch *watch, rt_list *list, uint32_t plane, const uint32_t *old_starts,
                             const uint8_t *old) {
    const rt_plane *about = &list->world->planes[plane];
    for (uint32_t word = 0; word < watch->word_count; word++) {
        const uint32_t members = list->world->groups[watch->group].members[word] & watch->members[word];
        for (uint32_t rest = members & ~watch->changes[RT_MODIFIED][word]; rest != 0; rest &= rest - 1) {
            const uint32_t row = word * 32 + rt_lowest_bit(rest);
            const uint32_t count = list->counts[row];
            if (count == 0) continue;
            const uint8_t *now = rt_cell(list->world, plane, (uint32_t)rt_list_place(list, (int32_t)row, 0));
            const uint8_t *before = old + (size_t)old_starts[row] * about->row_bytes;
            if (!rt_bytes_equal(now, before, (size_t)count * about->row_bytes) &&
                !rt_values_equal(now, before, about->info.type, count))
                rt_bit_set(watch->changes[RT_MODIFIED], row);
        }
    }
}

static void compare_lists(const rt_world *world, rt_watch *watch) {
    const rt_group *group = &world->groups[watch->group];
    uint8_t **column = watch->columns + group->column_count;
    for (uint32_t i = 0; i < group->column_count; i++) {
        rt_list *list = world->planes[group->first_column + i].list;
        if (list == NULL) continue;
        rt_list_pack(list);
        uint32_t *starts = (uint32_t *)*column++;
        for (uint32_t plane = list->length_plane + 1; plane < list->end_plane; plane++, column++) {
            compare_elements(watch, list, plane, starts, *column);
            memcpy(*column, world->live[plane],
                   (size_t)rt_length_in(world->live, list->length_plane) * world->planes[plane].row_bytes);
        }
        rt_list_index(list, world->live, starts);
    }
}

void rt_watch_update(const rt_world *world, rt_watch *watch) {
    for (uint32_t change = 0; change < RT_CHANGE_KINDS; change++) {
        memset(watch->changes[change], 0, watch->word_count * sizeof(uint32_t));
    }
    watch->word_count = 0;
    for (uint32_t shard = 0; shard < world->shard_count; shard++) compare_shard(world, watch, shard);
    if (world->groups[watch->group].has_lists) compare_lists(world, watch);

    for (uint32_t word = 0; word < watch->word_count; word++) {
        const uint32_t now = world->groups[watch->group].members[word];
        const uint32_t before = watch->members[word];
        const uint32_t stayed = now & before & ~watch->changes[RT_ADDED][word];
        watch->changes[RT_ADDED][word] = now & ~stayed;
        watch->changes[RT_REMOVED][word] = before & ~stayed;
        watch->changes[RT_MODIFIED][word] = now & (watch->changes[RT_MODIFIED][word] | ~stayed);
        watch->members[word] = now;
    }
}

void rt_watch_forget(const rt_world *world, rt_watch *watch) {
    memset(watch->members, 0, rt_bitset_bytes(world));
}
