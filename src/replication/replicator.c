#include "replicator.h"

#include "world/values.h"

#include <string.h>

__attribute__((noinline)) void *rt_replicator_alloc(rt_world *world, uint64_t bytes, bool *full) {
    void *memory = bytes > INT32_MAX ? NULL : rt_scratch_alloc(world, (uint32_t)bytes);
    if (memory == NULL) *full = true;
    return memory;
}

rt_replicator *rt_replicator_create(rt_world *world, const rt_replication_desc *desc) {
    bool full = false;
    rt_replicator *replicator = rt_replicator_alloc(world, sizeof *replicator, &full);
    if (full) return NULL;
    replicator->world = world;
    replicator->desc = desc;
    replicator->rules = desc->rules;
    rt_view *view = &replicator->view;
    uint32_t **bitsets[] = {&view->visible,          &view->owned,
                            &view->shared,           &replicator->bits,
                            &replicator->other_bits, &replicator->were_strong};
    for (size_t i = 0; i < sizeof bitsets / sizeof bitsets[0]; i++)
        *bitsets[i] = rt_replicator_alloc(world, rt_bitset_bytes(world), &full);
    /* A list is of entities, or of the rows of any field that is sent. */
    uint32_t rows = rt_most_list_rows(world);
    replicator->starts = rt_replicator_alloc(world, (rows + 1) * sizeof(uint32_t), &full);
    uint32_t cell_bytes = 0;
    for (uint32_t plane = 0; plane < world->plane_count; plane++) {
        cell_bytes = rt_max(cell_bytes, rt_cell_bytes(&world->planes[plane], &desc->rules[plane]));
        if (desc->rules[plane].encoding != RT_NOT_SENT)
            rows = rt_max(rows, world->planes[plane].info.row_count);
    }
    replicator->list.rows = rt_replicator_alloc(world, (uint64_t)rows * sizeof(uint32_t), &full);
    replicator->previous_list.rows = rt_replicator_alloc(world, (uint64_t)rows * sizeof(uint32_t), &full);
    replicator->cell = rt_replicator_alloc(world, cell_bytes, &full);
    if (desc->shape_words_plane != 0) {
        const uint64_t words = world->planes[desc->shape_words_plane].info.row_count;
        replicator->image = rt_replicator_alloc(world, world->plane_count * sizeof(uint8_t *), &full);
        replicator->shapes = rt_replicator_alloc(world, (1 + words) * sizeof(uint32_t), &full);
    }
    return full ? NULL : replicator;
}

__attribute__((noinline)) void rt_image_members(const rt_world *world, rt_image image, uint32_t plane,
                                                uint32_t words, uint32_t *out) {
    const uint32_t used = rt_words_for(rt_group_end_row(world, image, world->planes[plane].group));
    memset(out, 0, words * sizeof *out);
    memcpy(out, image[plane], rt_min(used, words) * sizeof *out);
}

__attribute__((noinline)) void rt_list_bits(const uint32_t *bits, uint32_t words, rt_row_list *list) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < words; word++) {
        for (uint32_t rest = bits[word]; rest != 0; rest &= rest - 1)
            list->rows[count++] = word * 32 + rt_lowest_bit(rest);
    }
    list->count = count;
}

static uint64_t rank_of(const uint32_t *keys, uint32_t row) {
    return (uint64_t)keys[row] << 32 | row;
}

/* A heapsort, which needs no memory. */
void rt_sort_rows(const rt_row_list *list, const uint32_t *keys) {
    uint32_t *rows = list->rows;
    for (uint32_t start = list->count / 2, end = list->count; end > 1;) {
        const uint32_t sinking = start > 0 ? rows[--start] : rows[--end];
        if (end < list->count) rows[end] = rows[0];
        uint32_t at = start;
        for (uint32_t child; (child = 2 * at + 1) < end; at = child) {
            child += child + 1 < end && rank_of(keys, rows[child + 1]) > rank_of(keys, rows[child]);
            if (rank_of(keys, rows[child]) < rank_of(keys, sinking)) break;
            rows[at] = rows[child];
        }
        rows[at] = sinking;
    }
}
