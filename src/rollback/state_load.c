#include "hash.h"
#include "history.h"
#include "layers.h"
#include "state_format.h"
#include "tables/tables.h"
#include "timeline.h"
#include "world/lists.h"
#include "world/values.h"

#include <string.h>

typedef struct reader {
    const uint8_t *next;
    size_t bytes_left;
} reader;

/* NULL if the state ends first. */
static const uint8_t *take(reader *from, size_t bytes) {
    if (bytes > from->bytes_left) return NULL;
    from->bytes_left -= bytes;
    from->next += bytes;
    return from->next - bytes;
}

/* Takes it from the end of the state that begins at `start`, and says whether it is right. */
static bool take_checksum(reader *from, const uint8_t *start) {
    rt_state_checksum stored;
    if (from->bytes_left < sizeof stored) return false;
    from->bytes_left -= sizeof stored;
    const uint8_t *end = from->next + from->bytes_left;
    memcpy(&stored, end, sizeof stored);
    return stored == rt_hash_bytes(start, (size_t)(end - start));
}

static rt_error read_header(const rt_world *world, reader *from, bool any_heap, rt_state_header *header) {
    /* No state of this world fills its buffer. One that does may have been cut to fit, and its header says
     * why. */
    const bool too_long = from->bytes_left >= world->state_buffer_bytes;
    const uint8_t *bytes = take(from, sizeof *header);
    if (bytes == NULL) return RT_ERROR_NOT_A_STATE;
    memcpy(header, bytes, sizeof *header);
    if (header->magic != RT_STATE_MAGIC) return RT_ERROR_NOT_A_STATE;
    if (header->version == 0 || header->version > RT_STATE_VERSION) return RT_ERROR_STATE_VERSION;
    if (header->version > 1 && !too_long && !take_checksum(from, bytes)) return RT_ERROR_STATE_DAMAGED;
    if (header->schema_hash != world->desc->schema_hash) return RT_ERROR_STATE_SCHEMA;
    if (header->max_players != world->desc->max_players || header->shard_count != world->shard_count)
        return RT_ERROR_STATE_CONFIG;
    const size_t shards_bytes = world->shard_count * sizeof(uint32_t);
    const uint8_t *shards = take(from, shards_bytes);
    if (shards == NULL || header->heap_optional > (header->version > 1)) return RT_ERROR_STATE_DAMAGED;
    if (!rt_bytes_equal(shards, world->desc->shard_rows, shards_bytes)) return RT_ERROR_STATE_CONFIG;
    if (any_heap) return header->heap_bytes <= world->desc->state_bytes ? RT_OK : RT_ERROR_STATE_FULL;
    return header->heap_bytes == world->planes[RT_HEAP_PLANE].info.row_count ? RT_OK : RT_ERROR_STATE_SYSTEMS;
}

static bool extents_fit(const rt_world *world, const uint8_t *extents) {
    for (size_t i = 0; i < (size_t)world->group_count * world->shard_count; i++) {
        if (rt_value_read(extents + i * sizeof(uint32_t), RT_UINT32) >
            world->desc->shard_rows[i % world->shard_count])
            return false;
    }
    return true;
}

/* Also marks all of it as changed, so that a restore puts all of it back. */
static void empty_arena(rt_world *world) {
    for (uint32_t index = world->plane_count; index-- > 0;) {
        const rt_plane *plane = &world->planes[index];
        rt_plane_edit(world, index, (rt_run){0, plane->info.row_count});
        for (uint32_t part = 0; part < rt_span_count(world, plane); part++) {
            const rt_span span = rt_plane_span(world, world->live, plane, part);
            memset(world->live[index] + span.offset, 0, span.bytes);
        }
    }
    rt_lists_forget(world);
    for (uint32_t group = 0; group < world->group_count; group++) rt_group_touch(world, group);
}

/* These planes say how much of the later ones there is, so a wrong one must never reach the arena. */
static rt_error check_sizes(rt_world *world, uint32_t plane, const uint8_t *bytes) {
    if (plane == RT_EXTENTS_PLANE) return extents_fit(world, bytes) ? RT_OK : RT_ERROR_STATE_DAMAGED;
    if (world->planes[plane].info.role != RT_PLANE_LENGTH) return RT_OK;
    uint32_t length;
    memcpy(&length, bytes, sizeof length);
    if (length > RT_MAX_ROWS) return RT_ERROR_STATE_DAMAGED;
    return rt_table_holds(world, plane, length) ? RT_OK : RT_ERROR_TABLE_FULL;
}

static rt_error read_planes(rt_world *world, reader *from) {
    for (uint32_t index = 0; index < world->plane_count; index++) {
        const rt_plane *plane = &world->planes[index];
        for (uint32_t part = 0; part < rt_span_count(world, plane); part++) {
            const rt_span span = rt_plane_span(world, world->live, plane, part);
            const uint8_t *bytes = take(from, span.bytes);
            const rt_error error = bytes == NULL ? RT_ERROR_STATE_DAMAGED : check_sizes(world, index, bytes);
            if (error != RT_OK) return error;
            memcpy(world->live[index] + span.offset, bytes, span.bytes);
        }
    }
    return from->bytes_left == 0 && rt_state_valid(world) ? RT_OK : RT_ERROR_STATE_DAMAGED;
}

rt_error rt_state_load(rt_world *world, const uint8_t *bytes, uint32_t byte_count, bool any_heap) {
    if (world->stage != RT_BETWEEN_TICKS) return RT_ERROR_INSIDE_TICK;
    reader from = {bytes, byte_count};
    rt_state_header header;
    rt_error error = read_header(world, &from, any_heap, &header);
    if (error != RT_OK) return error;

    uint32_t *heap_bytes = &world->planes[RT_HEAP_PLANE].info.row_count;
    const uint32_t heap_bytes_before = *heap_bytes;
    empty_arena(world);
    *heap_bytes = header.heap_bytes;
    error = read_planes(world, &from);
    if (error == RT_OK) {
        rt_timeline_restart(world);
        return RT_OK;
    }
    *heap_bytes = heap_bytes_before;
    rt_timeline_restore(world, world->history->newest_tick);
    return error;
}
