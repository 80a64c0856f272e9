// The kernels on two values at a time. A pair with a value that needs care goes to the scalar function.
#define RT_SIMD_LANES

#include "arctangent_kernel.h"
#include "length_kernel.h"
#include "retick/math.h"
#include "sine_kernel.h"

KERNEL real load_pair(const double *values) {
    real pair;
    memcpy(&pair, values, sizeof pair);
    return pair;
}

KERNEL void store_pair(double *out, real pair) {
    memcpy(out, &pair, sizeof pair);
}

// Each of these fills `out` for as many pairs as are ordinary, and returns how many values that was. A call
// inside these loops would push their constants out of the registers.

KERNEL size_t sine_pairs(double *out, const double *angles, size_t count, sine_phase phase) {
    size_t i = 0;
    for (; i + 1 < count; i += 2) {
        real x = load_pair(angles + i);
        reduced_angle reduced = reduce_quickly(magnitude(x), phase);
        // Stored before the check, or V8 would rebuild the kernel's constants on every turn of the loop.
        store_pair(out + i, quick_sine(x, reduced, phase));
        if (!quick_reduction_suffices(magnitude(x), reduced)) {
            store_pair(out + i, x); // `out` may be the input
            break;
        }
    }
    return i;
}

KERNEL size_t atan2_pairs(double *out, const double *y, const double *x, size_t count) {
    size_t i = 0;
    for (; i + 1 < count; i += 2) {
        real ys = load_pair(y + i);
        folded_point point = fold_point(ys, load_pair(x + i));
        if (!is_moderate_point(point)) break;
        store_pair(out + i, unfold_angle(folded_angle(point), ys));
    }
    return i;
}

KERNEL size_t length_pairs(double *out, const double *x, const double *y, size_t count) {
    size_t i = 0;
    for (; i + 1 < count; i += 2) {
        real width = magnitude(load_pair(x + i));
        real height = magnitude(load_pair(y + i));
        real longer = larger(width, height);
        real shorter = smaller(height, width);
        if (!is_moderate_length(longer) || !in_every_lane(shorter >= 0.0)) break;
        store_pair(out + i, corrected_length(longer, shorter));
    }
    return i;
}

OUT_OF_LINE void rt_sin_f64(double *out, const double *angles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        i += sine_pairs(out + i, angles + i, count - i, PHASE_SINE);
        if (i < count) out[i] = rt_sin(angles[i]);
    }
}

OUT_OF_LINE void rt_cos_f64(double *out, const double *angles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        i += sine_pairs(out + i, angles + i, count - i, PHASE_COSINE);
        if (i < count) out[i] = rt_cos(angles[i]);
    }
}

OUT_OF_LINE void rt_atan2_f64(double *out, const double *y, const double *x, size_t count) {
    for (size_t i = 0; i < count; i++) {
        i += atan2_pairs(out + i, y + i, x + i, count - i);
        if (i < count) out[i] = rt_atan2(y[i], x[i]);
    }
}

OUT_OF_LINE void rt_length_f64(double *out, const double *x, const double *y, size_t count) {
    for (size_t i = 0; i < count; i++) {
        i += length_pairs(out + i, x + i, y + i, count - i);
        if (i < count) out[i] = rt_hypot(x[i], y[i]);
    }
}
