#ifndef RETICK_PHYSICS2D_GEOMETRY_HULL_H
#define RETICK_PHYSICS2D_GEOMETRY_HULL_H

/*
 * The one kind of geometry that collides: a convex polygon, its core, grown by a radius. A point or a segment
 * is a rectangle with sides of no length, so that its sides are all the axes that can separate it.
 *
 * Where a function takes two hulls, `a` is at the origin and `b` at `offset`.
 */

#include "scene/lanes.h"
#include "vec2.h"

typedef struct hull {
    /* Side i runs anticlockwise from corner i. Lanes past the last side repeat it. */
    float x[RT_MAX_POLYGON_POINTS], y[RT_MAX_POLYGON_POINTS];
    float normal_x[RT_MAX_POLYGON_POINTS], normal_y[RT_MAX_POLYGON_POINTS];
    float length[RT_MAX_POLYGON_POINTS];
    vec2 centre;
    float radius;
    uint16_t corners; /* That differ. They come first. */
    uint16_t sides;
} hull;

static inline vec2 corner_of(const hull *shape, uint32_t index) {
    return (vec2){shape->x[index], shape->y[index]};
}
static inline vec2 normal_of(const hull *shape, uint32_t side) {
    return (vec2){shape->normal_x[side], shape->normal_y[side]};
}

static inline rt_f32x4 lanes_at(const float *values, uint32_t first) {
    return *(const rt_f32x4 *)(values + first);
}

/* Gives what is wrong with the points, or NULL. They may run either way round. */
const char *rt_hull_make(hull *out, const vec2 *points, uint32_t count, float radius);

/* The same for ends that may be one point. */
void rt_hull_make_capsule(hull *out, vec2 from, vec2 to, float radius);

static inline void rt_hull_turn(hull *out, const hull *shape, turn by) {
    for (uint32_t first = 0; first < shape->sides; first += 4) {
        const rt_f32x4 x = lanes_at(shape->x, first);
        const rt_f32x4 y = lanes_at(shape->y, first);
        const rt_f32x4 normal_x = lanes_at(shape->normal_x, first);
        const rt_f32x4 normal_y = lanes_at(shape->normal_y, first);
        *(rt_f32x4 *)(out->x + first) = by.x * x - by.y * y;
        *(rt_f32x4 *)(out->y + first) = by.y * x + by.x * y;
        *(rt_f32x4 *)(out->normal_x + first) = by.x * normal_x - by.y * normal_y;
        *(rt_f32x4 *)(out->normal_y + first) = by.y * normal_x + by.x * normal_y;
        *(rt_f32x4 *)(out->length + first) = lanes_at(shape->length, first);
    }
    out->centre = turned(shape->centre, by);
    out->radius = shape->radius;
    out->corners = shape->corners;
    out->sides = shape->sides;
}

/* The least that `direction` gives with any point of the core. */
static inline float rt_hull_lowest(const hull *shape, vec2 direction) {
    rt_f32x4 values = direction.x * lanes_at(shape->x, 0) + direction.y * lanes_at(shape->y, 0);
    if (shape->sides > 4)
        values =
            rt_lanes_min(values, direction.x * lanes_at(shape->x, 4) + direction.y * lanes_at(shape->y, 4));
    return rt_lanes_lowest(values);
}

typedef struct bounds {
    vec2 low, high;
} bounds;

static inline bounds rt_hull_bounds(const hull *shape, vec2 origin, float margin) {
    const uint32_t last = shape->sides > 4 ? 4 : 0;
    const rt_f32x4 x[] = {lanes_at(shape->x, 0), lanes_at(shape->x, last)};
    const rt_f32x4 y[] = {lanes_at(shape->y, 0), lanes_at(shape->y, last)};
    const vec2 low = {rt_lanes_lowest(rt_lanes_min(x[0], x[1])), rt_lanes_lowest(rt_lanes_min(y[0], y[1]))};
    const vec2 high = {rt_lanes_highest(rt_lanes_max(x[0], x[1])),
                       rt_lanes_highest(rt_lanes_max(y[0], y[1]))};
    const vec2 reach = {shape->radius + margin, shape->radius + margin};
    return (bounds){add(origin, sub(low, reach)), add(origin, add(high, reach))};
}

/* The area, and its first and second moments about the origin. */
typedef struct moments {
    double area, x, y, polar;
} moments;

moments rt_hull_moments(const hull *shape);

/* The distance from the centre to the nearest point of the surface, and from a point to the furthest. */
float rt_hull_thickness(const hull *shape);
float rt_hull_reach(const hull *shape, vec2 from);

#endif
