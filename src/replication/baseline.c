#include "baseline.h"

#include "rollback/history.h"
#include "rollback/layers.h"

#include <retick/timeline.h>
#include <string.h>

rt_baseline *rt_baseline_create(rt_replicator *replicator) {
    rt_world *world = replicator->world;
    bool full = false;
    rt_baseline *baseline = rt_replicator_alloc(world, sizeof *baseline, &full);
    rt_known_plane *planes = rt_replicator_alloc(world, world->plane_count * sizeof *planes, &full);
    if (full) return NULL;
    for (uint32_t index = RT_ALIVE_PLANE; index < world->plane_count; index++) {
        const rt_plane *plane = &world->planes[index];
        const rt_plane_rule *rule = &replicator->rules[index];
        const bool structure = plane->domain == RT_BITS || index == RT_VERSIONS_PLANE;
        if (!structure && rule->encoding == RT_NOT_SENT) continue;
        const uint64_t bytes = (uint64_t)plane->info.row_count *
                               (plane->list != NULL ? sizeof(rt_known_list) : rt_cell_bytes(plane, rule));
        planes[index].values = rt_replicator_alloc(world, bytes, &full);
        planes[index].marked = rt_replicator_alloc(
            world, rt_words_for(rt_max(world->row_count, plane->info.row_count)) * sizeof(uint32_t), &full);
        if (plane->domain == RT_PAGED)
            planes[index].digests =
                rt_replicator_alloc(world, rt_pages_for(plane->info.row_count) * sizeof(uint64_t), &full);
    }
    /* Half of it holds any one tick's events. */
    const uint64_t outbox_bytes =
        2 * ((uint64_t)world->desc->signal_bytes_per_tick + 2 * (uint64_t)RT_MAX_PAYLOAD_BYTES);
    baseline->outbox.bytes = rt_replicator_alloc(world, outbox_bytes, &full);
    baseline->outbox.capacity = (uint32_t)outbox_bytes;
    baseline->seen = rt_replicator_alloc(world, rt_bitset_bytes(world), &full);
    rt_names_create(&baseline->names, world, &full);
    baseline->replicator = replicator;
    baseline->planes = planes;
    baseline->tick = RT_NO_BASE;
    return full ? NULL : baseline;
}

void rt_baseline_forget_names(rt_baseline *baseline, bool private_names, uint32_t first_version) {
    memset(baseline->names.named, 0, baseline->words * sizeof(uint32_t));
    memset(baseline->names.taken, 0, baseline->words * sizeof(uint32_t));
    baseline->names.are_private = private_names;
    baseline->names.first_version = first_version;
}

void rt_baseline_reset(rt_baseline *baseline, int32_t slot, uint32_t heard_tick) {
    const rt_world *world = baseline->replicator->world;
    for (uint32_t plane = 0; plane < world->plane_count; plane++) {
        baseline->planes[plane].length = 0;
        if (world->planes[plane].domain == RT_BITS)
            memset(baseline->planes[plane].values, 0, baseline->words * sizeof(uint32_t));
    }
    if (heard_tick == RT_NO_BASE) memset(baseline->seen, 0, baseline->words * sizeof(uint32_t));
    baseline->slot = slot;
    baseline->tick = RT_NO_BASE;
    rt_outbox_rewind(&baseline->outbox, heard_tick);
}

enum {
    SECTION_BYTES = 32,    /* Its tag, and the starts of two lists. */
    LISTED_ROW_BYTES = 16, /* A row in two lists with its version, or the start of an opaque item. */
    LAYER_CELL_BYTES = 3,  /* A cell's share of the one list, and what a varint adds to it. */
};

static double most_bytes(const rt_baseline *baseline) {
    const rt_replicator *replicator = baseline->replicator;
    const rt_world *world = replicator->world;
    uint64_t bytes = sizeof(rt_envelope) + baseline->outbox.end - baseline->outbox.sent;
    uint32_t rows = 0;
    for (uint32_t index = RT_ALIVE_PLANE; index < world->plane_count; index++) {
        const rt_plane *plane = &world->planes[index];
        const rt_plane_rule *rule = &replicator->rules[index];
        if (plane->list != NULL && plane->domain == RT_DENSE &&
            replicator->rules[plane->list->count_plane].encoding != RT_NOT_SENT)
            bytes += (uint64_t)rt_field_end_row(world, replicator->view.image, plane) * plane->row_bytes;
        if (plane->domain == RT_BITS) {
            rt_image_members(world, replicator->view.image, index, baseline->words, replicator->bits);
            const uint32_t *known = baseline->planes[index].values;
            rows = 0;
            for (uint32_t word = 0; word < baseline->words; word++)
                rows += (uint32_t)__builtin_popcount(
                    (replicator->bits[word] & replicator->view.visible[word]) | known[word]);
        } else if (rule->encoding == RT_NOT_SENT && plane->info.role != RT_PLANE_LENGTH) {
            continue;
        }
        if (!rt_plane_grouped(plane)) rows = rt_field_end_row(world, replicator->view.image, plane);
        const uint32_t encoded_bytes =
            plane->row_bytes + (plane->info.length + 1) * (uint32_t)sizeof(uint32_t);
        const uint32_t row_bytes = plane->domain == RT_PAGED
                                       ? plane->row_bytes + LAYER_CELL_BYTES
                                       : LISTED_ROW_BYTES + rt_max(encoded_bytes, rule->max_bytes);
        bytes += SECTION_BYTES + (uint64_t)rows * row_bytes;
    }
    return (double)bytes;
}

double rt_baseline_observe(rt_baseline *baseline, const uint32_t *relevant, bool reliable_only) {
    rt_replicator *replicator = baseline->replicator;
    const rt_world *world = replicator->world;
    const uint32_t tick = rt_verified_tick(world);
    rt_view_open(replicator, rt_history_image(world, tick), baseline->slot, relevant, baseline->words);
    const uint32_t shapes = replicator->desc->shape_words_plane;
    rt_view_choose_shapes(replicator, baseline->planes[shapes].values,
                          baseline->planes[world->planes[shapes].length_plane].length);
    baseline->words = replicator->view.words;
    replicator->view.names = &baseline->names;
    rt_names_update(&baseline->names, replicator, tick);
    rt_outbox_collect(baseline, tick, reliable_only);
    memcpy(baseline->seen, replicator->view.visible, baseline->words * sizeof(uint32_t));
    return most_bytes(baseline);
}
