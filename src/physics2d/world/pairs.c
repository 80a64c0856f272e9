#include "pairs.h"

#include "placement.h"
#include "scene/sort.h"

typedef struct pair_search {
    rt_physics *physics;
    uint32_t row_bits;
    uint32_t count; /* It stops at one past the capacity. */
} pair_search;

static inline void add_pair(pair_search *search, const proxy *first, const proxy *second) {
    rt_physics *physics = search->physics;
    if (!(first->awake | second->awake) || !rt_can_meet(first, second) ||
        search->count > physics->pair_capacity)
        return;
    const proxy_pair pair =
        first->row < second->row ? (proxy_pair){first, second} : (proxy_pair){second, first};
    physics->pairs[search->count] = pair;
    physics->items[search->count] =
        ((uint64_t)pair.a->row << search->row_bits | pair.b->row) << RT_INDEX_BITS | search->count;
    search->count++;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
static void walk_loose(pair_search *search, uint32_t level, uint32_t a, uint32_t b) {
    const proxy_set *set = &search->physics->placement.loose;
    uint32_t meeting = rt_meeting_children(&set->tree.levels[level][a], &set->tree.levels[level][b]);
    if (a == b) {
        for (uint32_t lane = 0; level > 0 && lane < 4; lane++) {
            if (meeting >> (5 * lane) & 1) walk_loose(search, level - 1, a * 4 + lane, a * 4 + lane);
        }
        meeting &= RT_LATER_CHILDREN;
    }
    for (; meeting != 0 && search->count <= search->physics->pair_capacity; meeting &= meeting - 1) {
        const uint32_t child_a = a * 4 + rt_lowest_bit(meeting) / 4;
        const uint32_t child_b = b * 4 + rt_lowest_bit(meeting) % 4;
        if (level > 0) {
            walk_loose(search, level - 1, child_a, child_b);
        } else {
            add_pair(search, &set->proxies[set->tree.leaf_bodies[child_a].row],
                     &set->proxies[set->tree.leaf_bodies[child_b].row]);
        }
    }
}

/* With the bounds of the leaves, so that a pair is found whichever tree holds its resting side. */
static void search_settled(pair_search *search) {
    rt_physics *physics = search->physics;
    const proxy_set *loose = &physics->placement.loose;
    for (uint32_t leaf = 0; leaf < loose->tree.count; leaf++) {
        const rt_body *entry = &loose->tree.leaf_bodies[leaf];
        const proxy *own = &loose->proxies[entry->row];
        if (!own->awake) continue;
        const rt_node *node = &loose->tree.levels[0][leaf / 4];
        const bounds box = {{node->min_x[leaf % 4], node->min_y[leaf % 4]},
                            {node->max_x[leaf % 4], node->max_y[leaf % 4]}};
        const uint32_t count = rt_placement_find(physics, &physics->placement.settled, box, entry->mask, 0);
        for (uint32_t i = 0; i < count; i++) {
            if (physics->found[i]->part->shape.mask & entry->layer) add_pair(search, own, physics->found[i]);
        }
    }
}

/* Few pairs share their two bodies, so their shapes are left out of the main sort. */
static void sort_within_bodies(rt_physics *physics) {
    uint64_t *items = physics->items;
    for (uint32_t end = 1; end < physics->pair_count; end++) {
        const uint32_t start = end - 1;
        while (end < physics->pair_count && (items[end] ^ items[start]) <= RT_INDEX_MASK) end++;
        if (end - start == 1) continue;
        for (uint32_t i = start; i < end; i++)
            items[i] = (uint64_t)rt_key_of(rt_pair_at(physics, i)).parts << RT_INDEX_BITS |
                       (items[i] & RT_INDEX_MASK);
        rt_sort_items(items + start, physics->spare_items, end - start, RT_INDEX_BITS, 32);
    }
}

rt_error rt_pairs_find(rt_physics *physics) {
    const placement *placed = &physics->placement;
    pair_search search = {physics, rt_bit_width(rt_max(placed->word_end, 1) * 32 - 1), 0};
    walk_loose(&search, placed->loose.tree.root_level, 0, 0);
    if (placed->settled_proxy_count > 0) search_settled(&search);
    if (search.count > physics->pair_capacity) {
        return rt_physics_fail(
            physics, RT_ERROR_PHYSICS_FULL, RT_NO_ENTITY,
            "too many shapes are near each other; spread them out, or raise the $reserve of PhysicsContacts");
    }
    physics->pair_count = search.count;
    rt_sort_items(physics->items, physics->spare_items, search.count, RT_INDEX_BITS, 2 * search.row_bits);
    sort_within_bodies(physics);
    return RT_OK;
}

bool rt_joined(const rt_physics *physics, const proxy *a, const proxy *b) {
    const body *bodies = physics->placement.bodies;
    if (!(bodies[a->slot].jointed | bodies[b->slot].jointed) || (a->sensor | b->sensor)) return false;
    const uint64_t wanted = (uint64_t)rt_min(a->row, b->row) << RT_HANDLE_INDEX_BITS | rt_max(a->row, b->row);
    const uint64_t *pairs = physics->uncolliding;
    uint32_t low = 0;
    for (uint32_t span = physics->uncolliding_count; span > 1; span -= span / 2)
        low += pairs[low + span / 2] <= wanted ? span / 2 : 0;
    return pairs[low] == wanted;
}
