// Exact tests. Two rounded boxes meet where the centre of one meets the rounded box that is their sum, so
// every test is of a point or a segment against one rounded box. Doubles keep squares of any float32 finite.
#ifndef RETICK_SCENE_SHAPES_H
#define RETICK_SCENE_SHAPES_H

#include <float.h>
#include <math.h>
#include <stdbool.h>

typedef struct rt_vec {
    double x, y;
} rt_vec;

// Centred on the origin.
typedef struct rt_shape {
    double half_width, half_height, radius;
} rt_shape;

typedef struct rt_contact {
    rt_vec normal; // out of the shape
    double gap;    // negative inside
} rt_contact;

// The part of a path that lies between two parallel planes, as fractions of the path.
typedef struct rt_span {
    double enter, exit;
} rt_span;

static inline double rt_larger(double a, double b) {
    return a > b ? a : b;
}
static inline double rt_smaller(double a, double b) {
    return a < b ? a : b;
}

// Whether a point that lies `gap_x` and `gap_y` outside a box is within `radius` of it.
static inline bool rt_within(double gap_x, double gap_y, double radius) {
    // g + |g| is twice the positive part of g, without a branch.
    const double x = gap_x + fabs(gap_x);
    const double y = gap_y + fabs(gap_y);
    return x * x + y * y <= 4 * radius * radius;
}

// The shortest way out of the shape, or to it. Where directions tie, x comes before y and + before -.
static inline rt_contact rt_shape_contact(rt_shape shape, rt_vec point) {
    const double gap_x = fabs(point.x) - shape.half_width;
    const double gap_y = fabs(point.y) - shape.half_height;
    // Adding 0 turns -0 into +0.
    const rt_vec side = {copysign(1, point.x + 0.0), copysign(1, point.y + 0.0)};
    const double squared = gap_x * gap_x + gap_y * gap_y;
    if (gap_x > 0 && gap_y > 0 && squared > 0) {
        const double distance = sqrt(squared);
        return (rt_contact){{side.x * gap_x / distance, side.y * gap_y / distance}, distance - shape.radius};
    }
    return gap_x >= gap_y ? (rt_contact){{side.x, 0}, gap_x - shape.radius}
                          : (rt_contact){{0, side.y}, gap_y - shape.radius};
}

// How far into a body a point of the world may have moved when it was stored as float32.
static inline rt_vec rt_shape_slop(rt_vec point) {
    return (rt_vec){FLT_EPSILON * fabs(point.x), FLT_EPSILON * fabs(point.y)};
}

// The fraction of `path` at which a point runs into the shape, or infinity if it never does.
// A start no deeper than `slop` counts as on the surface.
double rt_shape_sweep(rt_shape shape, rt_vec from, rt_vec path, rt_vec slop, rt_vec *normal);

#endif
