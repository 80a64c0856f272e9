// Collision queries in two dimensions over a game's own columns.
//
// A body is an axis-aligned box grown by a radius: a circle has no box, and a box has no radius. The index is
// a cache outside the state. Every result is ordered by row or by distance, never by the shape of the tree.
#ifndef RETICK_COLLISION_H
#define RETICK_COLLISION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "retick/entities.h"
#include "retick/number_column.h"

enum { RT_COLLISION_MAX_ROWS = 1 << 21, RT_COLLISION_MAX_PAIRS = 1 << 22 };

#define RT_ALL_LAYERS UINT32_MAX

typedef struct rt_collision rt_collision;

// What a column says about a body. Until bound, layer and inverse mass are 1, mask is all, and the rest are
// 0.
typedef enum rt_body_field {
    RT_BODY_X,
    RT_BODY_Y,
    RT_BODY_HALF_WIDTH,
    RT_BODY_HALF_HEIGHT,
    RT_BODY_RADIUS,
    RT_BODY_LAYER,
    RT_BODY_MASK,
    RT_BODY_INVERSE_MASS,
    RT_BODY_FIELD_COUNT
} rt_body_field;

// The answer of rt_collision_nearest or rt_collision_sweep. The normal points out of the body.
typedef struct rt_hit {
    double fraction; // of the sweep's path; 0 for nearest
    double distance;
    double x, y; // the mover's centre at impact, or the body's nearest point
    double normal_x, normal_y;
    int32_t row;
} rt_hit;

// Where queries leave their answers. The pointers never change.
typedef struct rt_collision_results {
    rt_hit hit;
    uint32_t body_count;
    uint32_t skipped_count; // rows left out for a position or size that is not finite, or a negative size
    uint32_t pair_count;
    uint32_t pairs_truncated; // 1 if there were more than max_pairs: the lowest (a, b) are kept
    int32_t *rows;            // of rt_collision_query and rt_collision_sweep_all
    float *fractions;         // of rt_collision_sweep_all
    int32_t *pair_a, *pair_b;
    float *normal_x, *normal_y; // from a towards b
    float *depth;
} rt_collision_results;

// The memory for an index over rows below `max_rows`, or 0 if a limit is exceeded.
RT_EXPORT_SCENE size_t rt_collision_bytes(uint32_t max_rows, uint32_t max_pairs);

// `memory` is aligned to 8 bytes, and need not be zeroed.
RT_EXPORT_SCENE rt_collision *rt_collision_init(void *memory, uint32_t max_rows, uint32_t max_pairs);

// Reads `field` from a column of `max_rows` values or, where `data` is NULL, takes `constant` for every row.
RT_EXPORT_SCENE void rt_collision_bind(rt_collision *index, rt_body_field field, void *data, rt_type type,
                                       double constant);

RT_EXPORT_SCENE const rt_collision_results *rt_collision_results_of(const rt_collision *index);

// Indexes the bodies as they are now. Rows that do not ascend or reach `max_rows` leave the index empty.
RT_EXPORT_SCENE rt_error rt_collision_build(rt_collision *index, const int32_t *rows, uint32_t count);

// Lists in ascending order the bodies within `radius` of a box. A NaN or inverted region holds none.
RT_EXPORT_SCENE uint32_t rt_collision_query(rt_collision *index, double min_x, double min_y, double max_x,
                                            double max_y, double radius, uint32_t mask);

// Finds the body whose surface is nearest, at distance 0 from a point inside it. The lower row wins a tie.
// Here and in the sweeps, `ignored_row` is a body to pass over, or RT_NO_ENTITY.
RT_EXPORT_SCENE bool rt_collision_nearest(rt_collision *index, double x, double y, double max_distance,
                                          uint32_t mask, int32_t ignored_row);

// Moves a shape (all zeros for a ray) along a segment, and finds the first body it runs into. One that starts
// inside a body hits it at fraction 0; one that only leaves a surface or slides along it does not.
RT_EXPORT_SCENE bool rt_collision_sweep(rt_collision *index, double from_x, double from_y, double to_x,
                                        double to_y, double half_width, double half_height, double radius,
                                        uint32_t mask, int32_t ignored_row);

// Lists every body that the same sweep runs into, by fraction and then by row.
RT_EXPORT_SCENE uint32_t rt_collision_sweep_all(rt_collision *index, double from_x, double from_y,
                                                double to_x, double to_y, double half_width,
                                                double half_height, double radius, uint32_t mask,
                                                int32_t ignored_row);

// Lists the touching bodies that are each on a layer in the other's mask, by (a, b) with a < b.
RT_EXPORT_SCENE uint32_t rt_collision_find_pairs(rt_collision *index);

// Separates the listed pairs in turn by writing to the position columns, `strength` of the depth at a time
// and in proportion to inverse mass. Build again before the next query.
RT_EXPORT_SCENE void rt_collision_push_apart(rt_collision *index, uint32_t iterations, double strength);

#endif
