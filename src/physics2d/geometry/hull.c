#include "hull.h"

/* A corner that is nearer than this to the line past it, for the polygon's size, is no corner. */
static const float FLATNESS = 1e-4F;

static void set_side(hull *out, uint32_t side, vec2 corner, vec2 normal, float length) {
    out->x[side] = corner.x;
    out->y[side] = corner.y;
    out->normal_x[side] = normal.x;
    out->normal_y[side] = normal.y;
    out->length[side] = length;
}

void rt_hull_make_capsule(hull *out, vec2 from, vec2 to, float radius) {
    const vec2 along = direction_of(sub(to, from), (vec2){1, 0});
    const float length = length_of(sub(to, from));
    set_side(out, 0, from, right_of(along), length);
    set_side(out, 1, to, along, 0);
    set_side(out, 2, to, left_of(along), length);
    set_side(out, 3, from, negated(along), 0);
    out->centre = times(add(from, to), 0.5F);
    out->radius = radius;
    out->corners = length > 0 ? 2 : 1;
    out->sides = 4;
}

/* Drops repeated points and those in the middle of a side. */
static uint32_t keep_corners(vec2 *points, uint32_t count, float tolerance) {
    for (uint32_t index = 0; index < count && count >= 3;) {
        const vec2 before = points[(index + count - 1) % count];
        const vec2 span = sub(points[(index + 1) % count], before);
        const vec2 arm = sub(points[index], before);
        const float along = clamped(dot(arm, span) / larger(dot(span, span), 1e-30F), 0, 1);
        if (length_of(add_times(arm, span, -along)) > tolerance) {
            index++;
            continue;
        }
        for (count--; index < count; index++) points[index] = points[index + 1];
        index = 0;
    }
    return count;
}

static const char *make_polygon(hull *out, const vec2 *given, uint32_t given_count, float radius) {
    float size = 0;
    float double_area = 0;
    for (uint32_t i = 1; i < given_count; i++) {
        size = larger(size, length_of(sub(given[i], given[0])));
        double_area += cross(sub(given[i - 1], given[0]), sub(given[i], given[0]));
    }
    vec2 points[RT_MAX_POLYGON_POINTS];
    for (uint32_t i = 0; i < given_count; i++) points[i] = given[double_area < 0 ? given_count - 1 - i : i];
    /* The corners at the end of a long, thin floor are near each other too, and must stay. */
    const float width = fabsf(double_area) / larger(size, 1e-30F);
    const uint32_t count =
        keep_corners(points, given_count, clamped(width / 8, FLATNESS * size / 100, FLATNESS * size));
    if (count < 3) return "the polygon has no area, since its points lie on one line";

    for (uint32_t lane = 0; lane < RT_MAX_POLYGON_POINTS; lane++) {
        const uint32_t side = lane < count ? lane : count - 1;
        const vec2 edge = sub(points[(side + 1) % count], points[side]);
        const vec2 normal = right_of(direction_of(edge, (vec2){1, 0}));
        for (uint32_t other = 2; other < count; other++) {
            if (dot(normal, sub(points[(side + other) % count], points[side])) >= 0)
                return "the polygon is not convex, or its points are out of order; use several, or a loop";
        }
        set_side(out, lane, points[side], normal, length_of(edge));
    }
    out->corners = out->sides = (uint16_t)count;
    out->radius = 0;
    const moments core = rt_hull_moments(out);
    if (!(core.area > 0)) return "the polygon has no area";
    out->centre = (vec2){(float)(core.x / core.area), (float)(core.y / core.area)};
    out->radius = radius;
    return NULL;
}

const char *rt_hull_make(hull *out, const vec2 *points, uint32_t count, float radius) {
    if (count < 1 || count > RT_MAX_POLYGON_POINTS)
        return "a convex shape has 1 to 8 points; for more, use several, or a loop";
    if (count >= 3) return make_polygon(out, points, count, radius);
    rt_hull_make_capsule(out, points[0], points[count - 1], radius);
    return out->corners == 1 && radius == 0 ? "the shape has no size" : NULL;
}

/* Adds a region whose moments are about the point (x, y). */
static void add_region(moments *sum, moments region, double x, double y) {
    sum->area += region.area;
    sum->x += region.x + region.area * x;
    sum->y += region.y + region.area * y;
    sum->polar += region.polar + 2 * (x * region.x + y * region.y) + region.area * (x * x + y * y);
}

/* Each side has a triangle to the first corner, a strip as thick as the radius, and a sector at its end. */
moments rt_hull_moments(const hull *shape) {
    moments sum = {0};
    const double r = shape->radius;
    for (uint32_t side = 0; side < shape->sides; side++) {
        const uint32_t next = (side + 1) % shape->sides;
        const double ax = (double)shape->x[side] - shape->x[0];
        const double ay = (double)shape->y[side] - shape->y[0];
        const double bx = (double)shape->x[next] - shape->x[0];
        const double by = (double)shape->y[next] - shape->y[0];
        const double area = (ax * by - ay * bx) / 2;
        const double polar = area * (ax * ax + ax * bx + bx * bx + ay * ay + ay * by + by * by) / 6;
        add_region(&sum, (moments){area, area * (ax + bx) / 3, area * (ay + by) / 3, polar}, shape->x[0],
                   shape->y[0]);
        if (r == 0) continue;

        const vec2 normal = normal_of(shape, side);
        const double length = shape->length[side];
        add_region(&sum, (moments){length * r, 0, 0, length * r * (length * length + r * r) / 12},
                   shape->x[0] + (ax + bx + r * normal.x) / 2, shape->y[0] + (ay + by + r * normal.y) / 2);

        const vec2 after = normal_of(shape, next);
        const double angle = rt_atan2(fabsf(cross(normal, after)), dot(normal, after));
        const double third = r * r * r / 3;
        const moments sector = {angle * r * r / 2, third * ((double)after.y - normal.y),
                                third * ((double)normal.x - after.x), angle * r * r * r * r / 4};
        add_region(&sum, sector, shape->x[next], shape->y[next]);
    }
    return sum;
}

float rt_hull_thickness(const hull *shape) {
    float nearest = INFINITY;
    for (uint32_t side = 0; side < shape->sides; side++)
        nearest = smaller(nearest, dot(normal_of(shape, side), sub(corner_of(shape, side), shape->centre)));
    return larger(nearest, 0) + shape->radius;
}

float rt_hull_reach(const hull *shape, vec2 from) {
    float furthest = 0;
    for (uint32_t corner = 0; corner < shape->corners; corner++)
        furthest = larger(furthest, length_of(sub(corner_of(shape, corner), from)));
    return furthest + shape->radius;
}
