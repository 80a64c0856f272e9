#include "replicator.h"
#include "rollback/history.h"
#include "rollback/layers.h"
#include "snapshot_format.h"
#include "world/values.h"

#include <retick/snapshot.h>
#include <string.h>

typedef struct capture {
    rt_replicator *replicator;
    rt_writer writer;
    rt_image image;
    const uint32_t *chosen; /* The entities to keep, or NULL for all. */
    bool viewed;
    uint32_t words;
    uint32_t *stored; /* The rows of the columns being written. */
    uint32_t length;  /* Or how many they are, in a table. */
} capture;

__attribute__((noinline)) static void put_set(capture *at, const uint32_t *bits) {
    uint32_t words = at->words;
    while (words > 0 && bits[words - 1] == 0) words--;
    rt_put_varint(&at->writer, words);
    rt_put(&at->writer, bits, words * sizeof *bits);
}

/* A full snapshot stores whole extents, holes and all, so that each column is one copy. */
__attribute__((noinline)) static void put_sets(capture *at, uint32_t members_plane, uint32_t group) {
    const rt_world *world = at->replicator->world;
    if (at->viewed && members_plane != RT_ALIVE_PLANE) {
        rt_view_members(at->replicator, members_plane, at->stored);
    } else {
        rt_image_members(world, at->image, members_plane, at->words, at->stored);
    }
    for (uint32_t word = 0; at->chosen != NULL && word < at->words; word++)
        at->stored[word] &= at->chosen[word];
    put_set(at, at->stored);
    for (uint32_t shard = 0; at->chosen == NULL && shard < world->shard_count; shard++) {
        const rt_run extent = rt_extent(world, at->image, group, shard);
        if (extent.count > 0) rt_bits_fill(at->stored, extent, true);
    }
    put_set(at, at->stored);
}

static bool is_count(const capture *at, uint32_t plane) {
    return plane > 0 && at->replicator->rules[plane - 1].extent != RT_WHOLE;
}

__attribute__((noinline)) static void put_values(capture *at, uint32_t index, rt_run rows) {
    const rt_plane *plane = &at->replicator->world->planes[index];
    if (at->viewed && plane->info.role == RT_PLANE_FIELD) {
        const uint32_t value_plane = is_count(at, index) ? index - 1 : index;
        const uint32_t offset = is_count(at, index) ? plane[-1].row_bytes : 0;
        for (uint32_t row = rows.first; row < rt_run_end(rows); row++)
            rt_put(&at->writer, rt_view_cell(at->replicator, value_plane, row) + offset, plane->row_bytes);
        return;
    }
    const size_t bytes = (size_t)rows.count * plane->row_bytes;
    uint8_t *values = rt_reserve(&at->writer, bytes);
    if (values == NULL) return;
    memcpy(values, at->image[index] + (size_t)rows.first * plane->row_bytes, bytes);
    rt_values_canonicalise(values, plane->info.type, bytes);
}

static bool is_wanted(const capture *at, uint32_t index) {
    const rt_plane_rule *rules = at->replicator->rules;
    const rt_plane *plane = &at->replicator->world->planes[index];
    const uint32_t role = plane->info.role;
    if (at->chosen == NULL || role == RT_PLANE_VERSIONS || role == RT_PLANE_PRESENCE) return true;
    if (at->viewed)
        return role == RT_PLANE_LENGTH ||
               rules[is_count(at, index) ? index - 1 : index].encoding != RT_NOT_SENT;
    return rt_plane_grouped(plane) && role != RT_PLANE_STAMPS;
}

/* A list field is stored where its pool is. */
static bool is_kept(const capture *at, uint32_t index) {
    const rt_plane *plane = &at->replicator->world->planes[index];
    if (at->replicator->rules[index].name == NULL || rt_plane_counts_lists(plane)) return false;
    return is_wanted(at, plane->list == NULL ? index : plane->list->count_plane);
}

/* Leaves the rows in `replicator->list` and their places in `replicator->starts`, for the columns. */
static void put_lists(capture *at, const rt_list *list) {
    rt_replicator *replicator = at->replicator;
    rt_row_list *rows = &replicator->list;
    const uint32_t *starts = replicator->starts;
    const uint32_t end = rt_list_index(list, at->image, replicator->starts);
    const bool of_entities = rt_list_of_entities(list);
    rows->count = replicator->previous_list.count = 0;
    for (uint32_t row = 0; row < end; row++) {
        if (starts[row + 1] == starts[row] || (of_entities && at->chosen != NULL && !rt_bit(at->chosen, row)))
            continue;
        if (at->viewed && !((rt_view_audience(replicator, list->count_plane, row / 32) >> (row % 32)) & 1))
            continue;
        rows->rows[rows->count++] = row;
    }
    rt_put_varint(&at->writer, RT_ENTRY_LISTS);
    rt_put_varint(&at->writer, of_entities);
    rt_put_rows(&at->writer, rows, &replicator->previous_list);
    for (uint32_t i = 0; i < rows->count; i++)
        rt_put_varint(&at->writer, starts[rows->rows[i] + 1] - starts[rows->rows[i]]);
}

static void put_elements(capture *at, uint32_t index) {
    const rt_replicator *replicator = at->replicator;
    for (uint32_t i = 0; i < replicator->list.count; i++) {
        const uint32_t *start = &replicator->starts[replicator->list.rows[i]];
        const rt_run places = {start[0], start[1] - start[0]};
        if (at->viewed) {
            rt_view_put_elements(replicator, &at->writer, index, places);
        } else {
            put_values(at, index, places);
        }
    }
}

static void put_entry(capture *at, uint32_t index) {
    const rt_plane *plane = &at->replicator->world->planes[index];
    const char *name = at->replicator->rules[index].name;
    const size_t name_bytes = strlen(name);
    rt_put_varint(&at->writer, name_bytes);
    rt_put(&at->writer, name, name_bytes);
    if (plane->info.role == RT_PLANE_LENGTH && plane->list != NULL) {
        put_lists(at, plane->list);
        return;
    }
    if (plane->info.role == RT_PLANE_LENGTH) {
        at->length = at->viewed ? rt_view_length(at->replicator, index) : rt_length_in(at->image, index);
        rt_put_varint(&at->writer, RT_ENTRY_LENGTH);
        rt_put_varint(&at->writer, at->length);
        return;
    }
    rt_put_varint(&at->writer, plane->domain == RT_BITS    ? RT_ENTRY_GROUP
                               : plane->domain == RT_PAGED ? RT_ENTRY_LAYER
                               : plane->domain == RT_FIXED ? RT_ENTRY_FIXED
                                                           : RT_ENTRY_COLUMN);
    if (plane->domain == RT_BITS) {
        put_sets(at, index, plane->group);
        return;
    }
    rt_put_varint(&at->writer, plane->info.type);
    rt_put_varint(&at->writer, plane->info.length);
    if (plane->domain == RT_FIXED) rt_put_varint(&at->writer, plane->info.row_count);
    if (plane->domain == RT_PAGED) {
        const rt_layer *layer = &rt_layer_at(at->replicator->world, index)->layer;
        rt_put_varint(&at->writer, layer->width);
        rt_put_varint(&at->writer, layer->height);
    }
    if (plane->list != NULL) {
        put_elements(at, index);
        return;
    }
    if (plane->domain != RT_ROWS) {
        put_values(at, index, (rt_run){0, plane->domain == RT_DENSE ? at->length : plane->info.row_count});
        return;
    }
    for (rt_run run = {0, 0};;) {
        run = rt_bits_find_run(at->stored, rt_run_end(run), at->words * 32, true);
        if (run.count == 0) return;
        put_values(at, index, run);
    }
}

uint32_t rt_snapshot_capture(rt_replicator *replicator, uint32_t tick, const uint32_t *relevant,
                             int32_t viewer, uint8_t *out, uint32_t capacity) {
    const rt_world *world = replicator->world;
    capture at = {replicator,
                  {NULL, 0, capacity},
                  rt_history_open(world, tick),
                  relevant,
                  viewer != RT_NO_VIEWER,
                  0,
                  replicator->bits,
                  0};
    at.writer.bytes = out;
    at.words = rt_words_for(rt_group_end_row(world, at.image, RT_USED_GROUP));
    if (at.viewed) {
        rt_view_open(replicator, at.image, viewer, relevant, at.words);
        rt_view_choose_shapes(replicator, NULL, 0);
        at.image = replicator->view.image;
        at.chosen = replicator->view.visible;
    }
    rt_envelope_begin(&at.writer, RT_SNAPSHOT_MAGIC, world, *(const uint32_t *)at.image[RT_TICK_PLANE],
                      at.chosen == NULL ? RT_SNAPSHOT_FULL : 0);
    rt_put_varint(&at.writer, world->shard_count);
    for (uint32_t shard = 0; shard < world->shard_count; shard++)
        rt_put_varint(&at.writer, world->shard_first_row[shard]);
    put_sets(&at, RT_ALIVE_PLANE, RT_USED_GROUP);
    for (uint32_t plane = 0; plane < world->plane_count; plane++) {
        if (is_kept(&at, plane)) put_entry(&at, plane);
    }
    rt_envelope_seal(&at.writer);
    return at.writer.size;
}

void rt_snapshot_seal(uint8_t *bytes, uint32_t byte_count) {
    if (byte_count < sizeof(rt_envelope)) return;
    rt_envelope_seal(&(rt_writer){.bytes = bytes, .size = byte_count, .capacity = byte_count});
}
