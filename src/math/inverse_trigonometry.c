#include "arctangent_kernel.h"
#include "retick/math.h"

// A point at the same angle that folded_angle can work on.
static folded_point moderate(folded_point point) {
    double slope = point.rise / point.run;
    if (is_nan(slope)) slope = point.run == 0 ? 0 : 1; // the origin, or both infinite
    // A slope this small is its own arctangent, so rounding it costs nothing.
    if (slope < 0x1p-60 || slope == 1) return (folded_point){slope, 1, point.quarter_turns};
    double scale = point.run > 1 ? 0x1p-600 : 0x1p600;
    return (folded_point){point.rise * scale, point.run * scale, point.quarter_turns};
}

OUT_OF_LINE double rt_atan2(double y, double x) {
    folded_point point = fold_point(y, x);
    if (__builtin_expect(!is_moderate_point(point), 0)) {
        if (is_nan(x) || is_nan(y)) return CANONICAL_NAN;
        point = moderate(point);
    }
    return unfold_angle(folded_angle(point), y);
}

double rt_atan(double x) {
    return rt_atan2(x, 1);
}

// The square root of 1 - x^2, for |x| <= 1.
OUT_OF_LINE static extended other_leg(double x) {
    extended square = wide_product(x, x);
    extended difference = ordered_sum(1, -square.head);
    difference = ordered_sum(difference.head, difference.tail - square.tail);
    double root = square_root(difference.head);
    if (root == 0) return (extended){0, 0};
    extended check = wide_product(root, root);
    return (extended){root, (difference.head - check.head - check.tail + difference.tail) / (2 * root)};
}

// |atan2(y, x)| + nudge, rounded once, for a point on the unit circle.
OUT_OF_LINE static double nudged_angle(double y, double x, double nudge) {
    extended angle = folded_angle(fold_point(y, x));
    angle.tail += flip_sign(nudge, bits_of(angle.head));
    return magnitude(rounded(angle));
}

double rt_asin(double x) {
    if (!(magnitude(x) <= 1)) return CANONICAL_NAN;
    extended cosine = other_leg(x);
    return flip_sign(nudged_angle(x, cosine.head, -magnitude(x) * cosine.tail), bits_of(x));
}

double rt_acos(double x) {
    if (!(magnitude(x) <= 1)) return CANONICAL_NAN;
    extended sine = other_leg(x);
    return nudged_angle(sine.head, x, x * sine.tail);
}
