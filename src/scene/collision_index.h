#ifndef RETICK_SCENE_COLLISION_INDEX_H
#define RETICK_SCENE_COLLISION_INDEX_H

#include "retick/collision.h"
#include "shapes.h"
#include "sort.h"
#include "tree.h"

typedef struct rt_overlap {
    float normal_x, normal_y, depth;
} rt_overlap;

struct rt_collision {
    rt_collision_results results;
    rt_number_column columns[RT_BODY_FIELD_COUNT];
    uint32_t max_rows, max_pairs;
    rt_tree tree;    // its bodies are by ascending row, and its items serve to sort hits and pairs too
    uint64_t *pairs; // two rows and a place in `overlaps`
    rt_overlap *overlaps;
};

// A box grown by a radius, and the layers that it looks for.
typedef struct rt_region {
    double min_x, min_y, max_x, max_y, radius;
    uint32_t mask;
} rt_region;

// Leaves in `items` the bodies whose bounds meet those of the region, by ascending row. The low half of each
// item is a place in `leaf_bodies`.
uint32_t rt_collision_candidates(rt_collision *index, const rt_region *region);

// How many bits the highest row takes.
static inline uint32_t rt_collision_row_bits(const rt_collision *index) {
    const uint32_t count = index->results.body_count;
    return rt_bit_width(count > 0 ? index->tree.bodies[count - 1].row : 0);
}

static inline rt_shape rt_body_grown(const rt_body *body, rt_shape by) {
    return (rt_shape){body->half_width + by.half_width, body->half_height + by.half_height,
                      body->radius + by.radius};
}

static inline rt_shape rt_body_shape(const rt_body *body) {
    return (rt_shape){body->half_width, body->half_height, body->radius};
}

#endif
