// The angle of a point. Folded into the first octant it has a slope t of at most 1, and with c the nearest
// sixteenth to that, atan t = atan c + atan((t - c) / (1 + t c)): a table entry and a short polynomial.
#ifndef RETICK_MATH_ARCTANGENT_KERNEL_H
#define RETICK_MATH_ARCTANGENT_KERNEL_H

#include "coefficients.h"
#include "extended.h"

// A point folded into the first octant: 0 <= rise <= run.
typedef struct {
    real rise;
    real run;
    real quarter_turns; // the angle before folding is |quarter_turns * pi/2 + atan(rise / run)|
} folded_point;

KERNEL folded_point fold_point(real y, real x) {
    real height = magnitude(y);
    real width = magnitude(x);
    condition steep = height > width;
    real side = flip_sign(splat(1), bits_of(x));
    return (folded_point){smaller(height, width), larger(width, height), choose(steep, -side, side - 1.0)};
}

// Whether folded_angle can work on the point without overflow or underflow. False for NaN and the origin.
KERNEL bool is_moderate_point(folded_point point) {
    if (!in_every_lane(point.run < 0x1p500)) return false;
    condition off_axis = point.rise > 0x1p-500;
    return in_every_lane(off_axis) ||
           in_every_lane(off_axis | ((point.rise == 0.0) & (point.run > 0x1p-500)));
}

// quarter_turns * pi/2 + atan(rise / run).
KERNEL extended folded_angle(folded_point point) {
    const double rounder = ROUNDER / ARCTANGENT_STEPS;
    real biased = point.rise / point.run + rounder;
    real slope = biased - rounder;
    extended step = look_up(rt_arctangent_table, 2, bits_of(biased) & (2 * ARCTANGENT_STEPS - 1), 0);

    real run_upper = upper_half(point.run);
    real exact_numerator = point.rise - slope * run_upper - slope * (point.run - run_upper);
    real divisor_rest = slope * point.rise;
    extended rest = wide_quotient(exact_numerator, point.run, divisor_rest);
    real u = exact_numerator * (1.0 / (point.run + divisor_rest));
    real z = u * u;
    real curve = (u * z) * ((ATAN_0 + z * ATAN_1) + (z * z) * (ATAN_2 + z * ATAN_3));

    real head = point.quarter_turns * QUARTER_TURN_HEAD + step.head;
    real tail = point.quarter_turns * QUARTER_TURN_TAIL + step.tail;
    extended sum = ordered_sum(head, rest.head);
    return (extended){sum.head, (sum.tail + tail + rest.tail) + curve};
}

KERNEL real unfold_angle(extended angle, real y) {
    return flip_sign(magnitude(rounded(angle)), bits_of(y));
}

#endif
