/* A delta is read twice: once to check all of it, and once to apply it, which then cannot fail. */

#include "placement.h"
#include "rollback/layers.h"
#include "rollback/timeline.h"
#include "tables/tables.h"
#include "world/values.h"

#include <retick/components.h>
#include <string.h>

static void read_entities(rt_replicator *replicator, rt_reader *from, bool apply) {
    rt_world *world = replicator->world;
    rt_row_list *list = &replicator->list;
    rt_take_rows(from, list, world->row_count);
    for (uint32_t i = 0; apply && i < list->count; i++) rt_placement_evict(replicator, list->rows[i]);
    rt_take_rows(from, list, world->row_count);
    for (uint32_t i = 0; i < list->count; i++) {
        const uint32_t version = rt_take_up_to(from, UINT32_MAX - 1);
        rt_expect(from, version != 0);
        if (!apply) continue;
        rt_placement_create(replicator, list->rows[i]);
        world->versions[list->rows[i]] = version;
    }
}

static void read_presence(rt_replicator *replicator, rt_reader *from, uint32_t component, bool apply) {
    rt_world *world = replicator->world;
    rt_row_list *list = &replicator->list;
    rt_take_rows(from, list, world->row_count);
    for (uint32_t i = 0; apply && i < list->count; i++)
        rt_component_remove(world, (int32_t)list->rows[i], component);
    rt_take_rows(from, list, world->row_count);
    for (uint32_t i = 0; apply && i < list->count; i++)
        rt_component_add(world, (int32_t)list->rows[i], component);
}

static uint32_t take_length(rt_replicator *replicator, rt_reader *from, uint32_t plane) {
    const uint32_t length = rt_take_up_to(from, RT_MAX_ROWS);
    if (rt_table_holds(replicator->world, plane, length)) return length;
    replicator->incoming.overflows = true;
    rt_expect(from, false);
    return 0;
}

static void read_length(rt_replicator *replicator, rt_reader *from, uint32_t plane, bool apply) {
    rt_expect(from, replicator->world->planes[plane].list == NULL);
    const uint32_t length = take_length(replicator, from, plane);
    if (apply) rt_table_place(replicator->world, plane, length);
}

static void read_lists(rt_replicator *replicator, rt_reader *from, uint32_t index, bool apply) {
    const rt_world *world = replicator->world;
    const rt_row_list *rows = &replicator->list;
    rt_list *list = world->planes[index].list;
    uint32_t room = take_length(replicator, from, list->length_plane);
    rt_take_rows(from, &replicator->list, list->row_count);
    /* One list may need the room that a later one gives up. */
    for (uint32_t i = 0; apply && i < rows->count; i++) rt_list_reset(list, rows->rows[i], 0);
    for (uint32_t i = 0; i < rows->count && !from->failed; i++) {
        const uint32_t count = rt_take_up_to(from, room);
        room -= count;
        if (apply) rt_list_reset(list, rows->rows[i], count);
        const int32_t place = apply ? rt_list_place(list, (int32_t)rows->rows[i], 0) : -1;
        for (uint32_t plane = list->length_plane + 1; plane < list->end_plane; plane++) {
            const size_t bytes = (size_t)count * world->planes[plane].row_bytes;
            const uint8_t *values = rt_take(from, bytes);
            if (place >= 0) memcpy(rt_cell(world, plane, (uint32_t)place), values, bytes);
        }
    }
}

/* The commonest section by far: a component's values, as they are stored. */
static void place_values(rt_replicator *replicator, uint32_t index, const uint8_t *values, uint32_t end) {
    rt_world *world = replicator->world;
    rt_plane *plane = &world->planes[index];
    const uint32_t *members = world->groups[plane->group].members;
    const size_t bytes = plane->row_bytes;
    uint8_t *column = world->live[index];
    plane->written = true;
    for (const uint32_t *row = replicator->list.rows, *last = row + replicator->list.count; row < last;
         row++, values += bytes) {
        if (*row < end && rt_bit(members, *row)) rt_bytes_copy(column + *row * bytes, values, bytes);
    }
}

static void read_field(rt_replicator *replicator, rt_reader *from, uint32_t index, bool apply) {
    rt_world *world = replicator->world;
    rt_plane *plane = &world->planes[index];
    const rt_plane_rule *rule = &replicator->rules[index];
    uint8_t *cell = replicator->cell;
    const uint32_t end = rt_field_end_row(world, world->live, plane);
    rt_take_rows(from, &replicator->list, plane->info.row_count);
    /* Most values travel as they are stored, and checking those is only counting their bytes. */
    const bool as_stored = rule->extent == RT_WHOLE && rule->encoding != RT_DELTA_COMPRESSED;
    const uint8_t *stored =
        as_stored ? rt_take(from, (uint64_t)replicator->list.count * plane->row_bytes) : NULL;
    if (apply && as_stored && plane->domain == RT_ROWS) {
        place_values(replicator, index, stored, end);
        return;
    }
    for (uint32_t i = 0; i < replicator->list.count && !from->failed && (apply || !as_stored); i++) {
        const uint32_t row = replicator->list.rows[i];
        if (!as_stored) {
            memcpy(cell, rt_cell(world, index, row), plane->row_bytes);
            rt_cell_decode(from, plane, rule, cell);
        }
        if (!apply || row >= end ||
            (plane->domain == RT_ROWS && !rt_bit(world->groups[plane->group].members, row)))
            continue;
        rt_bytes_copy(rt_plane_edit(world, index, (rt_run){row, 1}),
                      as_stored ? stored + (size_t)i * plane->row_bytes : cell, plane->row_bytes);
        if (rule->extent == RT_WHOLE) continue;
        memcpy(rt_cell(world, index + 1, row), cell + plane->row_bytes, plane[1].row_bytes);
        plane[1].written = true;
    }
}

static bool is_item(const rt_replicator *replicator, uint32_t plane) {
    return plane == RT_TICK_PLANE || replicator->rules[plane].encoding == RT_OPAQUE;
}

/* Stops before the first item. Sections ascend, so a delta costs no more than the world is large. */
__attribute__((noinline)) static void read_sections(rt_replicator *replicator, rt_reader *from, bool apply) {
    const rt_world *world = replicator->world;
    replicator->list.count = 0;
    for (uint32_t last_plane = 0; from->left > 0;) {
        rt_reader ahead = *from;
        const uint32_t plane = rt_take_up_to(&ahead, world->plane_count - 1);
        if (is_item(replicator, plane)) return;
        *from = ahead;
        rt_expect(from, plane > last_plane);
        last_plane = plane;
        if (plane == RT_ALIVE_PLANE) {
            read_entities(replicator, from, apply);
        } else if (world->planes[plane].info.role == RT_PLANE_PRESENCE) {
            read_presence(replicator, from, world->planes[plane].info.record, apply);
        } else if (world->planes[plane].info.role == RT_PLANE_LENGTH) {
            read_length(replicator, from, plane, apply);
        } else {
            rt_expect(from, replicator->rules[plane].encoding != RT_NOT_SENT);
            (rt_plane_counts_lists(&world->planes[plane]) ? read_lists : read_field)(replicator, from, plane,
                                                                                     apply);
        }
    }
}

__attribute__((noinline)) const rt_delta_item *rt_delta_next_item(rt_replicator *replicator) {
    const rt_replication_desc *desc = replicator->desc;
    rt_reader *from = &replicator->incoming.items;
    rt_delta_item *item = &replicator->item;
    if (from->left == 0) return NULL;
    item->plane = rt_take_up_to(from, replicator->world->plane_count - 1);
    item->row = rt_take_up_to(from, RT_MAX_ROWS);
    item->tick = replicator->incoming.envelope.tick;
    const bool event = item->plane == RT_TICK_PLANE;
    const uint32_t end_row =
        event ? desc->signal_count : replicator->world->planes[item->plane].info.row_count;
    rt_expect(from, is_item(replicator, item->plane) && item->row < end_row);
    if (from->failed) return NULL;
    if (event) item->tick -= rt_take_up_to(from, item->tick);
    item->size = event ? rt_record_bytes(&desc->signals[item->row])
                       : rt_take_up_to(from, replicator->rules[item->plane].max_bytes);
    item->data = rt_take(from, item->size);
    return from->failed ? NULL : item;
}

rt_error rt_delta_check(rt_replicator *replicator, const uint8_t *bytes, uint32_t byte_count) {
    const rt_world *world = replicator->world;
    rt_incoming *incoming = &replicator->incoming;
    const rt_envelope *envelope = &incoming->envelope;
    if (world->stage != RT_BETWEEN_TICKS) return RT_ERROR_INSIDE_TICK;
    rt_reader from = {bytes, byte_count, false};
    const rt_error error = rt_envelope_open(&from, RT_DELTA_MAGIC, &incoming->envelope);
    if (error != RT_OK) return error;
    if (envelope->schema_hash != world->desc->schema_hash) return RT_ERROR_STATE_SCHEMA;
    if (envelope->detail != RT_NO_BASE && !(incoming->following && envelope->detail == *world->tick))
        return RT_ERROR_DELTA_BASE;

    incoming->sections = from;
    incoming->overflows = false;
    rt_expect(&from, envelope->tick > (envelope->detail == RT_NO_BASE ? 0 : envelope->detail));
    read_sections(replicator, &from, false);
    incoming->items = from;
    while (rt_delta_next_item(replicator) != NULL) continue;
    if (incoming->items.failed) return incoming->overflows ? RT_ERROR_TABLE_FULL : RT_ERROR_DELTA_DAMAGED;
    incoming->items = from;
    return RT_OK;
}

bool rt_delta_apply(rt_replicator *replicator) {
    rt_world *world = replicator->world;
    rt_incoming *incoming = &replicator->incoming;
    const uint32_t tick_before = incoming->envelope.tick - 1;
    if (*world->tick != tick_before || rt_verified_tick(world) != tick_before) {
        *world->tick = tick_before;
        rt_timeline_restart(world);
    }
    rt_tick_begin(world, false);
    /* Caches, such as that of the physics shapes, see none of these writes. */
    world->restores++;
    const bool replaces = incoming->envelope.detail == RT_NO_BASE;
    rt_placement_begin(replicator);
    if (replaces) rt_placement_clear(replicator);
    read_sections(replicator, &incoming->sections, true);
    rt_placement_end(replicator);
    incoming->following = true;
    return replaces;
}
