// The index is a packed tree of four children per node over the bodies in the order of a Hilbert curve.
// Unlike a grid it has no cell size to suit one kind of body, and empty space costs it nothing.
#ifndef RETICK_SCENE_COLLISION_INDEX_H
#define RETICK_SCENE_COLLISION_INDEX_H

#include "lanes.h"
#include "retick/collision.h"
#include "shapes.h"
#include "sort.h"

enum { RT_TREE_MAX_LEVELS = 12, RT_CURVE_TABLE_SIZE = 4 * 16 * 16 };

typedef struct rt_body {
    float x, y, half_width, half_height, radius;
    uint32_t row, layer, mask;
} rt_body;

typedef struct rt_overlap {
    float normal_x, normal_y, depth;
} rt_overlap;

// The bounds of four children, and the unions of their layers and masks. A missing child has no layer.
typedef struct rt_node {
    rt_f32x4 min_x, min_y, max_x, max_y;
    rt_i32x4 layers, masks;
} rt_node;

struct rt_collision {
    rt_collision_results results;
    rt_number_column columns[RT_BODY_FIELD_COUNT];
    uint32_t max_rows, max_pairs;
    uint32_t root_level;
    rt_node *
        levels[RT_TREE_MAX_LEVELS]; // child i of node n is node 4n + i of the level below; leaves are level 0
    rt_body *bodies;                // by ascending row
    rt_body *leaf_bodies; // the same, in the lanes of the leaves, where a walk finds them in the cache
    uint64_t *items, *spare_items; // for sorting bodies, hits and pairs
    uint64_t *pairs;               // two rows and a place in `overlaps`
    rt_overlap *overlaps;
    uint16_t curve[RT_CURVE_TABLE_SIZE];
};

// A box grown by a radius, and the layers that it looks for.
typedef struct rt_region {
    double min_x, min_y, max_x, max_y, radius;
    uint32_t mask;
} rt_region;

void rt_curve_fill_table(uint16_t *table);

// Leaves the body numbers in the low halves of `items`, with neighbours in space close together.
void rt_curve_order_bodies(rt_collision *index);

// Leaves in `items` the bodies whose bounds meet those of the region, by ascending row. The low half of each
// item is a place in `leaf_bodies`.
uint32_t rt_collision_candidates(rt_collision *index, const rt_region *region);

// How many bits the highest row takes.
static inline uint32_t rt_collision_row_bits(const rt_collision *index) {
    const uint32_t count = index->results.body_count;
    return rt_bit_width(count > 0 ? index->bodies[count - 1].row : 0);
}

static inline rt_shape rt_body_grown(const rt_body *body, rt_shape by) {
    return (rt_shape){body->half_width + by.half_width, body->half_height + by.half_height,
                      body->radius + by.radius};
}

static inline rt_shape rt_body_shape(const rt_body *body) {
    return (rt_shape){body->half_width, body->half_height, body->radius};
}

#endif
