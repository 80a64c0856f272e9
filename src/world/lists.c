#include "lists.h"

#include "components.h"
#include "description.h"
#include "invariants/assert.h"

#include <string.h>

#define LIST_ARRAYS(X, rows, reserve)                \
    X(starts, ((rows) + 1) * sizeof(uint32_t))       \
    X(edited, rt_words_for(rows) * sizeof(uint32_t)) \
    X(rooms, (rows) * sizeof(rt_run))                \
    X(stretches, (rows) * sizeof(rt_stretch))        \
    X(spare, (reserve) * sizeof(uint64_t))

uint64_t rt_lists_bytes(const rt_world_desc *desc, uint32_t row_count) {
    uint64_t bytes = rt_padded(desc->list_count * sizeof(rt_list));
    for (uint32_t i = 0; i < desc->list_count; i++) {
        const uint32_t rows = desc->lists[i].record < desc->component_count ? row_count : desc->max_players;
#define MEASURE(array, array_bytes) bytes += rt_padded(array_bytes);
        LIST_ARRAYS(MEASURE, rows, rt_pool_reserve(desc, i))
    }
    return bytes;
}

void rt_lists_create(rt_world *world) {
    const rt_world_desc *desc = world->desc;
    world->lists = rt_scratch_alloc(world, desc->list_count * (uint32_t)sizeof(rt_list));
    for (uint32_t i = 0; i < desc->list_count; i++) {
        const uint32_t pool = rt_first_pool(desc) + i;
        const uint32_t count_plane = world->first_field_plane[desc->lists[i].record] + desc->lists[i].field;
        rt_plane *counts = &world->planes[count_plane];
        rt_list *list = counts->list = &world->lists[i];
        *list = (rt_list){
            .world = world,
            .count_plane = count_plane,
            .row_count = counts->info.row_count,
            .length_plane = world->first_field_plane[pool] - 1,
            .end_plane = world->first_field_plane[pool] + desc->records[pool].field_count,
            .reserve = rt_pool_reserve(desc, i),
            .counts = (uint32_t *)world->live[count_plane],
        };
#define ALLOCATE(array, array_bytes) list->array = rt_scratch_alloc(world, (uint32_t)(array_bytes));
        LIST_ARRAYS(ALLOCATE, list->row_count, list->reserve)
        for (uint32_t plane = list->length_plane; plane < list->end_plane; plane++)
            world->planes[plane].list = list;
        counts->lent = false;
        if (counts->domain == RT_ROWS) world->groups[counts->group].has_lists = true;
    }
}

rt_list *rt_list_of(rt_world *world, uint32_t record, uint32_t field) {
    if (record >= world->first_table || rt_column(world, record, field) == NULL) return NULL;
    return world->planes[world->first_field_plane[record] + field].list;
}

__attribute__((noinline)) uint32_t rt_list_index(const rt_list *list, rt_image image, uint32_t *starts) {
    const uint32_t *counts = (const uint32_t *)image[list->count_plane];
    uint32_t row = 0;
    uint32_t start = 0;
    for (rt_spans span = rt_plane_spans(list->world, image, list->count_plane); rt_spans_next(&span);) {
        while (row < span.offset / sizeof *counts) starts[row++] = start;
        for (const size_t end = (span.offset + span.bytes) / sizeof *counts; row < end; row++) {
            starts[row] = start;
            start += counts[row];
        }
    }
    starts[row] = start;
    return row;
}

/* A rollback then costs nothing for a field that the ticks after it leave alone. */
static void ensure_indexed(rt_list *list) {
    if (list->indexed) return;
    list->end_row = rt_list_index(list, list->world->live, list->starts);
    list->total = list->starts[list->end_row];
    list->indexed = true;
}

int32_t rt_list_length(const rt_list *list, int32_t row) {
    return (uint32_t)row < list->row_count ? (int32_t)list->counts[row] : 0;
}

__attribute__((noinline)) int32_t rt_list_place(rt_list *list, int32_t row, int32_t index) {
    if ((uint32_t)index >= (uint32_t)rt_list_length(list, row)) return -1;
    ensure_indexed(list);
    return (int32_t)(rt_bit(list->edited, (uint32_t)row) ? list->rooms[row].first : list->starts[row]) +
           index;
}

static uint32_t *pool_length(const rt_list *list) {
    return (uint32_t *)list->world->live[list->length_plane];
}

static void mark_written(const rt_list *list) {
    rt_plane *planes = list->world->planes;
    planes[list->count_plane].written = true;
    for (uint32_t plane = list->length_plane; plane < list->end_plane; plane++) planes[plane].written = true;
}

/* Gives every row its new start, and lists what has to move for that. Gives the end of the stretches. */
static rt_stretch *plan_packing(const rt_list *list) {
    uint32_t *starts = list->starts;
    const uint32_t end_row = list->end_row;
    rt_stretch *stretch = list->stretches;
    uint32_t row = rt_bits_find(list->edited, 0, end_row, true);
    uint32_t start = starts[row];
    for (uint32_t next; row < end_row; row = next, stretch++) {
        next = rt_bits_find(list->edited, row + 1, end_row, true);
        *stretch = (rt_stretch){
            .edited = {list->rooms[row].first, list->counts[row]},
            .unedited = {starts[row + 1], starts[next] - starts[row + 1]},
            .border = start + list->counts[row],
        };
        starts[row] = start;
        const uint32_t shift = stretch->border - stretch->unedited.first;
        for (uint32_t *later = starts + row + 1; later < starts + next; later++) *later += shift;
        start = stretch->border + stretch->unedited.count;
    }
    RT_ASSERT(start == list->total);
    starts[end_row] = start;
    return stretch;
}

/* With the edited lists set aside, what moves down can go first to last, and what moves up last to first. */
static void pack_column(const rt_list *list, uint32_t plane, const rt_stretch *end) {
    uint8_t *column = list->world->live[plane];
    const size_t size = list->world->planes[plane].row_bytes;
    uint8_t *aside = list->spare;
    for (const rt_stretch *at = list->stretches; at < end; at++) {
        rt_cell_write(aside, at->edited.count * size, column + at->edited.first * size);
        aside += at->edited.count * size;
    }
    for (const rt_stretch *at = list->stretches; at < end; at++) {
        if (at->border < at->unedited.first)
            memmove(column + at->border * size, column + at->unedited.first * size,
                    at->unedited.count * size);
    }
    for (const rt_stretch *at = end; at != list->stretches;) {
        at--;
        if (at->border > at->unedited.first)
            memmove(column + at->border * size, column + at->unedited.first * size,
                    at->unedited.count * size);
    }
    aside = list->spare;
    for (const rt_stretch *at = list->stretches; at < end; at++) {
        rt_cell_write(column + (at->border - at->edited.count) * size, at->edited.count * size, aside);
        aside += at->edited.count * size;
    }
    memset(column + list->total * size, 0, (*pool_length(list) - list->total) * size);
}

static void forget_edits(rt_list *list) {
    if (list->scattered) memset(list->edited, 0, rt_words_for(list->end_row) * sizeof *list->edited);
    list->scattered = false;
}

__attribute__((noinline)) void rt_list_pack(rt_list *list) {
    if (!list->scattered) return;
    const rt_stretch *end = plan_packing(list);
    for (uint32_t plane = list->length_plane + 1; plane < list->end_plane; plane++)
        pack_column(list, plane, end);
    *pool_length(list) = list->total;
    forget_edits(list);
}

__attribute__((noinline)) void rt_lists_pack(const rt_world *world) {
    for (uint32_t i = 0; i < world->desc->list_count; i++) rt_list_pack(&world->lists[i]);
}

void rt_lists_forget(const rt_world *world) {
    for (uint32_t i = 0; i < world->desc->list_count; i++) {
        forget_edits(&world->lists[i]);
        world->lists[i].indexed = false;
    }
}

__attribute__((noinline)) static rt_run *open_room(rt_list *list, uint32_t row) {
    if (rt_bit(list->edited, row)) return &list->rooms[row];
    for (; list->end_row <= row; list->end_row++)
        list->starts[list->end_row + 1] = list->starts[list->end_row];
    rt_bit_set(list->edited, row);
    list->scattered = true;
    list->rooms[row] = (rt_run){list->starts[row], list->counts[row]};
    return &list->rooms[row];
}

/* Moves elements within the pool, and then zeroes others. */
__attribute__((noinline)) static void move_elements(const rt_list *list, rt_run moved, uint32_t to,
                                                    rt_run zeroed) {
    const rt_world *world = list->world;
    for (uint32_t plane = list->length_plane + 1; plane < list->end_plane; plane++) {
        const size_t size = world->planes[plane].row_bytes;
        if (to >= rt_run_end(moved)) {
            rt_cell_write(rt_cell(world, plane, to), moved.count * size, rt_cell(world, plane, moved.first));
        } else if (moved.count > 0) {
            memmove(rt_cell(world, plane, to), rt_cell(world, plane, moved.first), moved.count * size);
        }
        rt_cell_write(rt_cell(world, plane, zeroed.first), zeroed.count * size, NULL);
    }
}

/* Takes twice the room that is needed, so that pushing one at a time moves each element a few times at most.
 */
static rt_run *make_room(rt_list *list, uint32_t row, uint32_t length) {
    uint32_t *end = pool_length(list);
    if (open_room(list, row)->count >= length) return &list->rooms[row];
    if (*end + 2 * length > RT_POOL_SPREAD * list->reserve) rt_list_pack(list);
    rt_run *room = open_room(list, row);
    if (rt_run_end(*room) != *end) {
        const rt_run elements = {room->first, list->counts[row]};
        move_elements(list, elements, *end, elements);
        room->first = *end;
    }
    room->count = 2 * length;
    *end = rt_run_end(*room);
    return room;
}

static rt_error check_row(const rt_list *list, int32_t row) {
    const rt_world *world = list->world;
    if (!rt_list_of_entities(list)) return (uint32_t)row < list->row_count ? RT_OK : RT_ERROR_NO_SUCH_FIELD;
    if (!rt_row_alive(world, row)) return RT_ERROR_NO_SUCH_ENTITY;
    const uint32_t *members = world->groups[world->planes[list->count_plane].group].members;
    return rt_bit(members, (uint32_t)row) ? RT_OK : RT_ERROR_MISSING_COMPONENT;
}

static void splice(rt_list *list, uint32_t row, uint32_t index, uint32_t removed, uint32_t added) {
    const uint32_t count = list->counts[row];
    const uint32_t length = count - removed + added;
    rt_run *room = make_room(list, row, length);
    const rt_run gone = {room->first + index, removed};
    if (removed > 0 && !list->world->placing)
        rt_ownership_count_planes(list->world, list->length_plane + 1, list->end_plane, gone, false);
    if (index == 0 && added == 0) {
        /* So that a queue is not moved for each element that leaves it. */
        move_elements(list, (rt_run){0, 0}, 0, gone);
        *room = (rt_run){room->first + removed, room->count - removed};
    } else if (index < count) {
        const rt_run later = {rt_run_end(gone), count - index - removed};
        move_elements(list, later, gone.first + added, (rt_run){gone.first, added});
        if (length < count)
            move_elements(list, (rt_run){0, 0}, 0, (rt_run){room->first + length, count - length});
    }
    list->counts[row] = length;
    list->total += length - count;
    mark_written(list);
}

__attribute__((noinline)) rt_error rt_list_splice(rt_list *list, int32_t row, int32_t index, int32_t removed,
                                                  int32_t added) {
    const rt_error error = check_row(list, row);
    if (error != RT_OK) return error;
    const uint32_t count = list->counts[row];
    if ((uint32_t)index > count || (uint32_t)removed > count - (uint32_t)index || added < 0)
        return RT_ERROR_NO_SUCH_ELEMENT;
    if (removed == 0 && added == 0) return RT_OK;
    ensure_indexed(list);
    const uint32_t total = list->total - (uint32_t)removed + (uint32_t)added;
    if (total > list->reserve) {
        list->world->overflow = (rt_overflow){list->world->planes[list->length_plane].info.record, total};
        return RT_ERROR_LIST_FULL;
    }
    splice(list, (uint32_t)row, (uint32_t)index, (uint32_t)removed, (uint32_t)added);
    return RT_OK;
}

static int32_t *keys_of(const rt_list *map) {
    return (int32_t *)map->world->live[map->length_plane + 1];
}

static bool has_keys(const rt_list *map) {
    return map->world->planes[map->length_plane + 1].info.type == RT_INT32;
}

__attribute__((noinline)) int32_t rt_map_search(rt_list *map, int32_t row, int32_t key) {
    const int32_t length = has_keys(map) ? rt_list_length(map, row) : 0;
    if (length == 0) return ~0;
    const int32_t *keys = keys_of(map) + rt_list_place(map, row, 0);
    int32_t low = 0;
    for (int32_t high = length; low < high;) {
        const int32_t middle = (low + high) / 2;
        if (keys[middle] < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < length && keys[low] == key ? low : ~low;
}

int32_t rt_map_put(rt_list *map, int32_t row, int32_t key) {
    if (!has_keys(map)) return -RT_ERROR_NO_SUCH_FIELD;
    const int32_t index = rt_map_search(map, row, key);
    if (index >= 0) return rt_list_place(map, row, index);
    const rt_error error = rt_list_splice(map, row, ~index, 0, 1);
    if (error != RT_OK) return -(int32_t)error;
    const int32_t place = rt_list_place(map, row, ~index);
    keys_of(map)[place] = key;
    return place;
}

__attribute__((noinline)) rt_error rt_list_reset(rt_list *list, uint32_t row, uint32_t length) {
    return rt_list_splice(list, (int32_t)row, 0, rt_list_length(list, (int32_t)row), (int32_t)length);
}

__attribute__((noinline)) void rt_lists_clear(rt_world *world, const rt_group *group, rt_run rows) {
    for (uint32_t plane = group->first_column; plane < group->first_column + group->column_count; plane++) {
        rt_list *list = world->planes[plane].list;
        for (uint32_t row = rows.first; list != NULL && row < rt_run_end(rows); row++)
            rt_list_reset(list, row, 0);
    }
}

static rt_error copy_list(rt_list *list, uint32_t source, uint32_t row) {
    const uint32_t count = list->counts[source];
    const rt_error error = rt_list_reset(list, row, count);
    if (error != RT_OK || count == 0) return error;
    const rt_run copy = {(uint32_t)rt_list_place(list, (int32_t)row, 0), count};
    move_elements(list, (rt_run){(uint32_t)rt_list_place(list, (int32_t)source, 0), count}, copy.first,
                  (rt_run){0, 0});
    rt_ownership_count_planes(list->world, list->length_plane + 1, list->end_plane, copy, true);
    return RT_OK;
}

rt_error rt_lists_copy(rt_world *world, const rt_group *group, uint32_t source, rt_run rows) {
    for (uint32_t plane = group->first_column; plane < group->first_column + group->column_count; plane++) {
        rt_list *list = world->planes[plane].list;
        for (uint32_t row = rows.first; list != NULL && row < rt_run_end(rows); row++) {
            const rt_error error = copy_list(list, source, row);
            if (error != RT_OK) return error;
        }
    }
    return RT_OK;
}
