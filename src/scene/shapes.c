#include "shapes.h"

static rt_span cross_slab(double from, double path, double half_size, double slop) {
    if (path == 0) {
        return fabs(from) < half_size - slop ? (rt_span){-INFINITY, INFINITY}
                                             : (rt_span){INFINITY, -INFINITY};
    }
    const double far_side = copysign(half_size, path);
    return (rt_span){(-far_side - from) / path, (far_side - from) / path};
}

// Works from the point of closest approach: the quadratic formula loses a small circle on a long path.
static double sweep_circle(double radius, rt_vec from, rt_vec path, rt_vec *normal) {
    const double length = sqrt(path.x * path.x + path.y * path.y);
    const rt_vec unit = {path.x / length, path.y / length};
    const double ahead = -(from.x * unit.x + from.y * unit.y);
    const double aside = (from.y * path.x - from.x * path.y) / length;
    if (!(ahead > 0 && fabs(aside) < radius)) {
        return INFINITY;
    }
    const double half_chord = sqrt(radius * radius - aside * aside);
    normal->x = (-half_chord * unit.x - aside * unit.y) / radius;
    normal->y = (-half_chord * unit.y + aside * unit.x) / radius;
    return rt_larger(ahead - half_chord, 0) / length;
}

double rt_shape_sweep(rt_shape shape, rt_vec from, rt_vec path, rt_vec slop, rt_vec *normal) {
    const rt_contact start = rt_shape_contact(shape, from);
    if (-start.gap > fabs(start.normal.x) * slop.x + fabs(start.normal.y) * slop.y) {
        *normal = start.normal;
        return 0;
    }
    const rt_span x = cross_slab(from.x, path.x, shape.half_width + shape.radius, slop.x);
    const rt_span y = cross_slab(from.y, path.y, shape.half_height + shape.radius, slop.y);
    const double enter = rt_larger(x.enter, y.enter);
    const double exit = rt_smaller(x.exit, y.exit);
    if (enter > exit || exit <= 0) {
        return INFINITY;
    }
    const bool beside_flat = fabs(from.x) <= shape.half_width || fabs(from.y) <= shape.half_height;
    if (start.gap < 0 || (enter < 0 && beside_flat)) {
        // It rests on the surface.
        *normal = start.normal;
        return path.x * start.normal.x + path.y * start.normal.y < 0 ? 0 : INFINITY;
    }
    const double fraction = rt_larger(enter, 0);
    const rt_vec entry = {from.x + path.x * fraction, from.y + path.y * fraction};
    const bool through_side = x.enter >= y.enter;
    const bool on_flat =
        through_side ? fabs(entry.y) <= shape.half_height : fabs(entry.x) <= shape.half_width;
    if (shape.radius == 0 || (enter >= 0 && on_flat)) {
        *normal = through_side ? (rt_vec){-copysign(1, path.x), 0} : (rt_vec){0, -copysign(1, path.y)};
        return fraction;
    }
    // From a corner of the bounding box, the only way on into the shape is through that corner's circle.
    const rt_vec corner = {copysign(shape.half_width, entry.x), copysign(shape.half_height, entry.y)};
    return sweep_circle(shape.radius, (rt_vec){from.x - corner.x, from.y - corner.y}, path, normal);
}
