// The length of a vector: the plain square root, which can be off by more than a unit, and one Newton step.
#ifndef RETICK_MATH_LENGTH_KERNEL_H
#define RETICK_MATH_LENGTH_KERNEL_H

#include "extended.h"

// Whether corrected_length can work without overflow or underflow. False if the longer side is NaN.
KERNEL bool is_moderate_length(real longer) {
    return in_every_lane((longer < 0x1p500) & ((longer > 0x1p-450) | (longer == 0.0)));
}

// x^2 as an exact head of 52 bits and a tail 2^-24 as large.
KERNEL extended split_square(real x) {
    real upper = upper_half(x);
    return (extended){upper * upper, (x - upper) * (x + upper)};
}

// For longer >= shorter >= 0.
KERNEL real corrected_length(real longer, real shorter) {
    real estimate = square_root(longer * longer + shorter * shorter);
    extended a = split_square(longer);
    extended b = split_square(shorter);
    extended c = split_square(estimate);
    real excess = (a.head - c.head + b.head) + (a.tail + b.tail - c.tail);
    // DBL_MIN changes no divisor but the zero vector's.
    return estimate + excess / (estimate + estimate + DBL_MIN);
}

#endif
