#include "hash.h"
#include "history.h"
#include "state_format.h"
#include "world/values.h"

uint8_t *rt_state_buffer(const rt_world *world) {
    return world->state_buffer;
}

uint32_t rt_state_buffer_bytes(const rt_world *world) {
    return world->state_buffer_bytes;
}

static uint8_t *append(uint8_t *out, const void *bytes, size_t count) {
    rt_bytes_copy(out, bytes, count);
    return out + count;
}

/* Gives the length of the whole. */
static int32_t append_checksum(rt_world *world, size_t bytes) {
    const rt_state_checksum checksum = rt_hash_bytes(world->state_buffer, bytes);
    append(world->state_buffer + bytes, &checksum, sizeof checksum);
    return (int32_t)(bytes + sizeof checksum);
}

int32_t rt_state_export(rt_world *world, uint32_t tick) {
    if (tick != RT_LIVE && !rt_history_holds(world, tick)) return -RT_ERROR_NOT_IN_HISTORY;
    const rt_state_header header = {
        .magic = RT_STATE_MAGIC,
        .version = RT_STATE_VERSION,
        .schema_hash = world->desc->schema_hash,
        .max_players = world->desc->max_players,
        .shard_count = world->shard_count,
        .heap_bytes = world->planes[RT_HEAP_PLANE].info.row_count,
    };
    uint8_t *out = append(world->state_buffer, &header, sizeof header);
    out = append(out, world->desc->shard_rows, world->shard_count * sizeof(uint32_t));

    rt_image image = rt_history_open(world, tick);
    for (uint32_t index = 0; index < world->plane_count; index++) {
        const rt_plane *plane = &world->planes[index];
        uint8_t *start = out;
        for (rt_spans span = rt_plane_spans(world, image, index); rt_spans_next(&span);) {
            out = append(out, image[index] + span.offset, span.bytes);
        }
        rt_values_canonicalise(start, plane->info.type, (size_t)(out - start));
    }
    return append_checksum(world, (size_t)(out - world->state_buffer));
}

void rt_state_mark_heap_optional(rt_world *world, uint32_t byte_count) {
    if (byte_count < sizeof(rt_state_header) + sizeof(rt_state_checksum) ||
        byte_count > world->state_buffer_bytes)
        return;
    ((rt_state_header *)world->state_buffer)->heap_optional = 1;
    append_checksum(world, byte_count - sizeof(rt_state_checksum));
}
