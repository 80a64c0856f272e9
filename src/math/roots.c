#include "length_kernel.h"
#include "retick/math.h"

// The processor's own NaN has a different sign on x86 and ARM.
double rt_sqrt(double x) {
    return x >= 0 ? square_root(x) : CANONICAL_NAN;
}

// The power of two that makes a finite length moderate.
static double moderating_scale(double longest) {
    if (is_moderate_length(longest)) return 1;
    return longest > 1 ? 0x1p-700 : 0x1p700;
}

OUT_OF_LINE double rt_hypot(double x, double y) {
    double longer = larger(magnitude(x), magnitude(y));
    double shorter = smaller(magnitude(y), magnitude(x));
    if (is_moderate_length(longer) && !is_nan(shorter)) return corrected_length(longer, shorter);
    if (longer == INFINITE || shorter == INFINITE) return INFINITE;
    if (is_nan(x) || is_nan(y)) return CANONICAL_NAN;
    double scale = moderating_scale(longer);
    return corrected_length(longer * scale, shorter * scale) / scale;
}

double rt_hypot3(double x, double y, double z) {
    if (z == 0) return rt_hypot(x, y);
    double sides[] = {magnitude(x), magnitude(y), magnitude(z)};
    if (sides[0] == INFINITE || sides[1] == INFINITE || sides[2] == INFINITE) return INFINITE;
    if (is_nan(x) || is_nan(y) || is_nan(z)) return CANONICAL_NAN;
    double scale = moderating_scale(larger(larger(sides[0], sides[1]), sides[2]));

    extended total = {0, 0};
    KEEP_ROLLED
    for (size_t i = 0; i < 3; i++) {
        extended square = split_square(sides[i] * scale);
        extended sum = ordered_sum(larger(total.head, square.head), smaller(total.head, square.head));
        total = (extended){sum.head, total.tail + sum.tail + square.tail};
    }
    double estimate = square_root(rounded(total));
    extended check = split_square(estimate);
    return (estimate + ((total.head - check.head) + (total.tail - check.tail)) / (2 * estimate)) / scale;
}
