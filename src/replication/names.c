#include "names.h"

#include "replicator.h"
#include "rollback/hash.h"

#include <string.h>

void rt_names_create(rt_names *names, rt_world *world, bool *full) {
    uint32_t **const bitsets[] = {&names->named, &names->renamed, &names->taken, &names->bits};
    uint32_t **const columns[] = {&names->bearer_versions, &names->rows, &names->versions, &names->bearers};
    for (uint32_t i = 0; i < 4; i++) {
        *bitsets[i] = rt_replicator_alloc(world, rt_bitset_bytes(world), full);
        *columns[i] = rt_replicator_alloc(world, (uint64_t)world->row_count * sizeof(uint32_t), full);
    }
}

__attribute__((noinline)) rt_handle rt_handle_at(const rt_world *world, uint32_t row, uint32_t version) {
    const uint32_t shard = rt_shard_of(world, row);
    return (rt_handle)version << 32 | shard << RT_HANDLE_INDEX_BITS | (row - world->shard_first_row[shard]);
}

__attribute__((noinline)) const uint32_t *rt_names_translate(const rt_names *names, const uint32_t *bits,
                                                             uint32_t words, const uint32_t *rows) {
    if (!names->are_private) return bits;
    memset(names->bits, 0, words * sizeof *bits);
    for (uint32_t word = 0; word < words; word++) {
        for (uint32_t rest = bits[word]; rest != 0; rest &= rest - 1)
            rt_bit_set(names->bits, rows[word * 32 + rt_lowest_bit(rest)]);
    }
    return names->bits;
}

/* An opaque value may be sent less exactly than it is kept. */
static uint32_t digest_with(uint32_t digest, rt_replicator *replicator, uint32_t plane, uint32_t row) {
    const rt_plane_rule *rule = &replicator->rules[plane];
    if (rule->encoding == RT_NOT_SENT || rule->encoding == RT_OPAQUE) return digest;
    const uint32_t bytes = rt_cell_bytes(&replicator->world->planes[plane], rule);
    return digest * 31 + (uint32_t)rt_hash_bytes(rt_view_cell(replicator, plane, row), bytes);
}

/* Of all that the client will see of each newcomer. */
static void find_digests(rt_replicator *replicator, const rt_row_list *newcomers, uint32_t *digests) {
    const rt_world *world = replicator->world;
    for (uint32_t i = 0; i < newcomers->count; i++) digests[newcomers->rows[i]] = 0;
    for (uint32_t component = 0; component < world->component_count; component++) {
        const uint32_t presence = world->first_field_plane[component] - 1;
        const uint32_t fields = world->groups[world->planes[presence].group].column_count;
        rt_view_members(replicator, presence, replicator->bits);
        for (uint32_t i = 0; i < newcomers->count; i++) {
            const uint32_t row = newcomers->rows[i];
            if (!rt_bit(replicator->bits, row)) continue;
            digests[row] = digests[row] * 31 + presence;
            for (uint32_t plane = presence + 1; plane <= presence + fields; plane++)
                digests[row] = digest_with(digests[row], replicator, plane, row);
        }
    }
}

/* The order of the rows here depends on hidden entities, so it decides only between those that look the same.
 */
static void name_privately(rt_names *names, rt_replicator *replicator, uint32_t tick) {
    const rt_world *world = replicator->world;
    const rt_row_list *newcomers = &replicator->list;
    find_digests(replicator, newcomers, names->versions);
    rt_sort_rows(newcomers, names->versions);
    uint32_t lowest_free[RT_MAX_SHARDS];
    memcpy(lowest_free, world->shard_first_row, world->shard_count * sizeof *lowest_free);
    for (uint32_t i = 0; i < newcomers->count; i++) {
        const uint32_t row = newcomers->rows[i];
        uint32_t *name = &lowest_free[rt_shard_of(world, row)];
        *name = rt_bits_find(names->taken, *name, world->row_count, false);
        rt_bit_set(names->taken, *name);
        names->bearers[*name] = row;
        names->rows[row] = *name;
        names->versions[row] = names->first_version + tick;
    }
}

void rt_names_update(rt_names *names, rt_replicator *replicator, uint32_t tick) {
    const rt_view *view = &replicator->view;
    const uint32_t *versions = (const uint32_t *)view->image[RT_VERSIONS_PLANE];
    for (uint32_t word = 0; word < view->words; word++) {
        for (uint32_t rest = names->named[word]; rest != 0; rest &= rest - 1) {
            const uint32_t row = word * 32 + rt_lowest_bit(rest);
            if (rt_bit(view->visible, row) && versions[row] == names->bearer_versions[row]) continue;
            rt_bit_clear(names->named, row);
            rt_bit_clear(names->taken, names->rows[row]);
        }
        names->bits[word] = view->visible[word] & ~names->named[word];
        names->renamed[word] |= names->bits[word];
    }
    rt_row_list *newcomers = &replicator->list;
    rt_list_bits(names->bits, view->words, newcomers);
    for (uint32_t i = 0; i < newcomers->count; i++) {
        const uint32_t row = newcomers->rows[i];
        names->rows[row] = row;
        names->versions[row] = names->bearer_versions[row] = versions[row];
        if (!names->are_private) names->bearers[row] = row;
    }
    if (names->are_private && newcomers->count > 0) name_privately(names, replicator, tick);
    memcpy(names->named, view->visible, view->words * sizeof *names->named);
}
