// Arithmetic that keeps its rounding errors, for the few steps in which 53 bits are too few.
#ifndef RETICK_MATH_EXTENDED_H
#define RETICK_MATH_EXTENDED_H

#include "lanes.h"

// The unrounded sum head + tail.
typedef struct {
    real head;
    real tail;
} extended;

// Adding this rounds a number under 2^51 to an integer, which the low bits of the sum then hold.
#define ROUNDER 0x1.8p52

KERNEL real rounded(extended x) {
    return x.head + x.tail;
}

// Two cells, from `column` on, of each lane's own row in a table that is `width` doubles wide.
KERNEL extended look_up(const void *table, size_t width, real_bits row, size_t column) {
    const double *cells = (const double *)table + column;
#ifdef RT_SIMD_LANES
    real first;
    real second;
    memcpy(&first, cells + (size_t)row[0] * width, sizeof first);
    memcpy(&second, cells + (size_t)row[1] * width, sizeof second);
    return (extended){{first[0], second[0]}, {first[1], second[1]}};
#else
    return (extended){cells[(size_t)row * width], cells[(size_t)row * width + 1]};
#endif
}

// The top 26 bits of `x`. The product of two such numbers is exact.
KERNEL real upper_half(real x) {
    return from_bits(bits_of(x) & ~((UINT64_C(1) << 27) - 1));
}

// Exact when `large` is zero or at least as large as `small` in magnitude.
KERNEL extended ordered_sum(real large, real small) {
    real head = large + small;
    return (extended){head, small - (head - large)};
}

// Good to 2^-104 of the product, unless that overflows or the tail underflows.
KERNEL extended wide_product(real a, real b) {
    real a_upper = upper_half(a);
    real b_upper = upper_half(b);
    real a_lower = a - a_upper;
    real b_lower = b - b_upper;
    real head = a * b;
    return (extended){head,
                      a_upper * b_upper - head + a_upper * b_lower + a_lower * b_upper + a_lower * b_lower};
}

// numerator / (large + small), good to 2^-75, where `large` is most of the divisor or has few bits.
KERNEL extended wide_quotient(real numerator, real large, real small) {
    real divisor = large + small;
    real upper = upper_half(divisor);
    real lower = large - upper + small;
    real inverse = 1.0 / divisor;
    real head = upper_half(numerator * inverse);
    return (extended){head, (numerator - head * upper - head * lower) * inverse};
}

#endif
