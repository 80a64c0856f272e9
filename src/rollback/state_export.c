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

    rt_image image = rt_history_image(world, tick);
    for (uint32_t index = 0; index < world->plane_count; index++) {
        const rt_plane *plane = &world->planes[index];
        uint8_t *start = out;
        for (rt_spans span = rt_plane_spans(world, image, index); rt_spans_next(&span);) {
            out = append(out, image[index] + span.offset, span.bytes);
        }
        rt_values_canonicalise(start, plane->info.type, (size_t)(out - start));
    }
    const rt_state_checksum checksum =
        rt_hash_bytes(world->state_buffer, (size_t)(out - world->state_buffer));
    out = append(out, &checksum, sizeof checksum);
    return (int32_t)(out - world->state_buffer);
}
