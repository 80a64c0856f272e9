// A packed tree of four children per node, over boxes in the order of a Hilbert curve. Unlike a grid it has
// no cell size to suit one kind of body, and empty space costs it nothing. Collision indexes and physics
// share it.
#ifndef RETICK_SCENE_TREE_H
#define RETICK_SCENE_TREE_H

#include "lanes.h"

enum { RT_TREE_MAX_LEVELS = 12, RT_CURVE_TABLE_SIZE = 4 * 16 * 16 };

typedef struct rt_body {
    float x, y, half_width, half_height, radius;
    uint32_t row, layer, mask;
} rt_body;

// The bounds of four children, and the unions of their layers and masks. A missing child has no layer.
typedef struct rt_node {
    rt_f32x4 min_x, min_y, max_x, max_y;
    rt_i32x4 layers, masks;
} rt_node;

typedef struct rt_tree {
    uint32_t count, root_level;
    // Child i of node n is node 4n + i of the level below. Leaves are level 0.
    rt_node *levels[RT_TREE_MAX_LEVELS];
    rt_body *bodies;      // as they were given
    rt_body *leaf_bodies; // the same, in the lanes of the leaves, where a walk finds them in the cache
    uint64_t *items, *spare_items;
    uint16_t curve[RT_CURVE_TABLE_SIZE];
} rt_tree;

// Takes the arrays from a block, as `rt_carve` does. `spare_count` is at least `capacity`.
void rt_tree_lay_out(rt_tree *tree, uintptr_t *cursor, uint32_t capacity, uint32_t spare_count);

// Over the first `count` of `bodies`. A leaf's bounds depend on its body alone.
void rt_tree_build(rt_tree *tree, uint32_t count);

// Gives a leaf another body, and refits the nodes above it.
void rt_tree_replace(rt_tree *tree, uint32_t leaf, const rt_body *body);

// Bit 4i + j is set where child i of `a` may hold a body that pairs with one under child j of `b`.
static inline uint32_t rt_meeting_children(const rt_node *a, const rt_node *b) {
    uint32_t meeting = 0;
    for (uint32_t lane = 0; lane < 4; lane++) {
        const rt_i32x4 near = (b->min_x <= a->max_x[lane]) & (b->max_x >= a->min_x[lane]) &
                              (b->min_y <= a->max_y[lane]) & (b->max_y >= a->min_y[lane]);
        const rt_i32x4 unwanted = ((b->layers & a->masks[lane]) == 0) | ((b->masks & a->layers[lane]) == 0);
        meeting |= rt_lane_bits(near & ~unwanted) << (4 * lane);
    }
    return meeting;
}

// The bits of that in which j is above i.
enum { RT_LATER_CHILDREN = 0x08CE };

// The children of a node that meet a box and are on one of the mask's layers.
static inline uint32_t rt_children_in(const rt_node *node, const rt_f32x4 box[4], int32_t mask) {
    return rt_lane_bits((node->max_x >= box[0]) & (node->max_y >= box[1]) & (node->min_x <= box[2]) &
                        (node->min_y <= box[3]) & ((node->layers & mask) != 0));
}

void rt_curve_fill_table(uint16_t *table);

// Leaves the body numbers in the low halves of `items`, with neighbours in space close together.
void rt_curve_order_bodies(rt_tree *tree);

#endif
