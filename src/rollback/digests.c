#include "hash.h"
#include "history.h"
#include "layers.h"
#include "world/lists.h"
#include "world/values.h"

#include <string.h>

static uint64_t hash_values(const rt_world *world, const uint8_t *values, uint32_t type, size_t bytes) {
    if (!rt_type_is_float(type) || !rt_values_may_hold_nan(values, type, bytes))
        return rt_hash_bytes(values, bytes);
    memcpy(world->state_buffer, values, bytes);
    rt_values_canonicalise(world->state_buffer, type, bytes);
    return rt_hash_bytes(world->state_buffer, bytes);
}

/* Zero for a plane with no live rows, the hash of its one span, or a chain over those of several. */
static uint64_t compute_digest(const rt_world *world, rt_image image, uint32_t index) {
    const rt_plane *plane = &world->planes[index];
    uint64_t digest = 0;
    for (rt_spans span = rt_plane_spans(world, image, index); rt_spans_next(&span);) {
        const uint64_t chain[2] = {
            digest, hash_values(world, image[index] + span.offset, plane->info.type, span.bytes)};
        digest = digest == 0 ? chain[1] : rt_hash_bytes(chain, sizeof chain);
    }
    return digest;
}

static uint64_t find_digest(const rt_world *world, uint32_t tick, rt_image image, uint32_t plane) {
    if (plane >= world->first_layer_plane) {
        rt_layer_digest_at(rt_layer_at(world, plane), tick);
        return rt_layer_at(world, plane)->digest;
    }
    if (image == world->live) return compute_digest(world, image, plane);
    rt_copy *copy = rt_copy_of(image[plane]);
    if (!copy->digested) copy->digest = compute_digest(world, image, plane);
    copy->digested = true;
    return copy->digest;
}

uint64_t rt_plane_digest(rt_world *world, uint32_t tick, uint32_t plane) {
    if (plane >= world->plane_count || (tick != RT_LIVE && !rt_history_holds(world, tick))) return 0;
    if (tick == RT_LIVE) rt_lists_pack(world);
    return find_digest(world, tick, rt_history_image(world, tick), plane);
}

uint64_t rt_state_hash(rt_world *world, uint32_t tick) {
    if (tick != RT_LIVE && !rt_history_holds(world, tick)) return 0;
    if (tick == RT_LIVE) rt_lists_pack(world);
    rt_image image = rt_history_image(world, tick);
    uint64_t *digests = world->history->digests;
    for (uint32_t plane = 0; plane < world->plane_count; plane++)
        digests[plane] = find_digest(world, tick, image, plane);
    return rt_hash_bytes(digests, world->plane_count * sizeof *digests);
}
