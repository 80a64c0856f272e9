// All touching pairs, found by walking the tree against itself.
#include "collision_index.h"
#include "sort.h"

// An item of `pairs` is the lower row, the higher row, and this many bits of a place in `overlaps`.
enum { PLACE_BITS = 22 };
_Static_assert(RT_COLLISION_MAX_PAIRS <= 1 << PLACE_BITS &&
                   RT_COLLISION_MAX_ROWS <= 1 << (64 - PLACE_BITS) / 2,
               "A pair must fit in an item");

typedef struct pair_walk {
    rt_collision *index;
    uint32_t row_bits;
    uint32_t count; // stops at one more than max_pairs
} pair_walk;

static inline void add_if_touching(pair_walk *walk, const rt_body *first, const rt_body *second) {
    const rt_body *a = first->row < second->row ? first : second;
    const rt_body *b = first->row < second->row ? second : first;
    const rt_shape sum = rt_body_grown(a, rt_body_shape(b));
    const rt_vec offset = {(double)b->x - a->x, (double)b->y - a->y};
    if (!rt_within(fabs(offset.x) - sum.half_width, fabs(offset.y) - sum.half_height, sum.radius)) return;
    const uint32_t place = walk->count++;
    if (place == walk->index->max_pairs) return;
    const rt_contact contact = rt_shape_contact(sum, offset);
    walk->index->pairs[place] = ((uint64_t)a->row << walk->row_bits | b->row) << PLACE_BITS | place;
    walk->index->overlaps[place] =
        (rt_overlap){(float)contact.normal.x, (float)contact.normal.y, (float)rt_larger(-contact.gap, 0)};
}

static bool has_room(const pair_walk *walk) {
    return walk->count <= walk->index->max_pairs;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
static void walk_pairs(pair_walk *walk, uint32_t level, uint32_t a, uint32_t b) {
    const rt_collision *index = walk->index;
    uint32_t meeting = rt_meeting_children(&index->tree.levels[level][a], &index->tree.levels[level][b]);
    if (a == b) {
        // Each child with itself comes first. That reads memory in order, and leaves it cached for the rest.
        for (uint32_t lane = 0; level > 0 && lane < 4; lane++) {
            if ((meeting >> (5 * lane)) & 1) walk_pairs(walk, level - 1, a * 4 + lane, a * 4 + lane);
        }
        meeting &= RT_LATER_CHILDREN;
    }
    for (; meeting && has_room(walk); meeting &= meeting - 1) {
        const uint32_t bit = (uint32_t)__builtin_ctz(meeting);
        const uint32_t child_a = a * 4 + bit / 4;
        const uint32_t child_b = b * 4 + bit % 4;
        if (level > 0) {
            walk_pairs(walk, level - 1, child_a, child_b);
        } else {
            add_if_touching(walk, &index->tree.leaf_bodies[child_a], &index->tree.leaf_bodies[child_b]);
        }
    }
}

// Slower than the walk, but finds pairs in their final order, so that the ones that fit do not depend on the
// tree.
static void list_lowest_pairs(pair_walk *walk) {
    rt_collision *index = walk->index;
    walk->count = 0;
    for (uint32_t number = 0; number < index->results.body_count && has_room(walk); number++) {
        const rt_body *body = &index->tree.bodies[number];
        const rt_shape shape = rt_body_shape(body);
        const rt_region region = {body->x - shape.half_width,
                                  body->y - shape.half_height,
                                  body->x + shape.half_width,
                                  body->y + shape.half_height,
                                  shape.radius,
                                  body->mask};
        const uint32_t candidates = rt_collision_candidates(index, &region);
        for (uint32_t i = 0; i < candidates && has_room(walk); i++) {
            const rt_body *other = &index->tree.leaf_bodies[(uint32_t)index->tree.items[i]];
            if (other->row > body->row && (other->mask & body->layer)) add_if_touching(walk, body, other);
        }
    }
}

uint32_t rt_collision_find_pairs(rt_collision *index) {
    pair_walk walk = {index, rt_collision_row_bits(index), 0};
    walk_pairs(&walk, index->tree.root_level, 0, 0);
    if (has_room(&walk)) {
        rt_sort_items(index->pairs, index->tree.spare_items, walk.count, PLACE_BITS, 2 * walk.row_bits);
    } else {
        list_lowest_pairs(&walk);
    }
    index->results.pairs_truncated = !has_room(&walk);
    index->results.pair_count = walk.count - index->results.pairs_truncated;
    const rt_collision_results results = index->results;
    for (uint32_t pair = 0; pair < results.pair_count; pair++) {
        const uint64_t item = index->pairs[pair];
        const rt_overlap overlap = index->overlaps[item % (1 << PLACE_BITS)];
        results.pair_a[pair] = (int32_t)(item >> PLACE_BITS >> walk.row_bits);
        results.pair_b[pair] = (int32_t)((item >> PLACE_BITS) & ((1U << walk.row_bits) - 1));
        results.normal_x[pair] = overlap.normal_x;
        results.normal_y[pair] = overlap.normal_y;
        results.depth[pair] = overlap.depth;
    }
    return results.pair_count;
}
