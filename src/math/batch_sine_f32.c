// Sines and cosines of floats, four at a time. A float needs only an estimate of the double result: if that
// is not close to halfway between two floats, both round the same way. Otherwise the scalar function decides.
#define RT_SIMD_LANES

#include "coefficients.h"
#include "extended.h"
#include "retick/math.h"

typedef float floats __attribute__((vector_size(16)));
typedef int32_t words __attribute__((vector_size(16)));

// Under this angle, an estimate is within DOUBT units in the last place of the scalar result.
#define ANGLE_LIMIT 0x1p14F
enum { DOUBT = 1 << 13, DROPPED_BITS = DBL_MANT_DIG - FLT_MANT_DIG, GROUP = 4 };

#ifdef __wasm_simd128__

KERNEL real widen_pair(const float *values) {
    return (real)wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(values));
}

KERNEL floats narrow(real a, real b) {
    return (floats)wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero((v128_t)a),
                                      wasm_f32x4_demote_f64x2_zero((v128_t)b), 0, 2);
}

KERNEL words low_words(real a, real b) {
    return (words)wasm_i32x4_shuffle((v128_t)a, (v128_t)b, 0, 2, 4, 6);
}

KERNEL bool in_any_lane(words holds) {
    return wasm_i32x4_bitmask((v128_t)holds) != 0;
}

#else

KERNEL real widen_pair(const float *values) {
    return (real){values[0], values[1]};
}

KERNEL floats narrow(real a, real b) {
    return (floats){(float)a[0], (float)a[1], (float)b[0], (float)b[1]};
}

KERNEL words low_words(real a, real b) {
    return (words){(int32_t)bits_of(a)[0], (int32_t)bits_of(a)[1], (int32_t)bits_of(b)[0],
                   (int32_t)bits_of(b)[1]};
}

KERNEL bool in_any_lane(words holds) {
    return (holds[0] | holds[1] | holds[2] | holds[3]) != 0;
}

#endif

KERNEL real estimate_sine(real angle, bool cosine) {
    real biased = (cosine ? angle * INVERSE_PI + 0.5 : angle * INVERSE_PI) + ROUNDER;
    real half_turns = cosine ? biased - ROUNDER - 0.5 : biased - ROUNDER;
    real r = angle - half_turns * HALF_TURN_HEAD - half_turns * HALF_TURN_TAIL;
    real z = r * r;
    real square = z * z;
    real low = (ESTIMATE_0 + z * ESTIMATE_1) + square * (ESTIMATE_2 + z * ESTIMATE_3);
    real high = ESTIMATE_4 + z * (ESTIMATE_5 + z * ESTIMATE_6);
    return from_bits(bits_of(r) ^ bits_of(biased) << 63) * (low + (square * square) * high);
}

KERNEL words near_halfway(real a, real b) {
    return ((low_words(a, b) + (DOUBT - (1 << (DROPPED_BITS - 1)))) & ((1 << DROPPED_BITS) - 2 * DOUBT)) == 0;
}

// True for NaN too.
KERNEL words beyond_limit(const float *angles) {
    words bits;
    memcpy(&bits, angles, sizeof bits);
    return (bits & INT32_MAX) > (words)(floats){ANGLE_LIMIT, ANGLE_LIMIT, ANGLE_LIMIT, ANGLE_LIMIT};
}

// Fills `out` for as many groups as the estimates settle, and returns how many values that was.
KERNEL size_t estimate_groups(float *out, const float *angles, size_t count, bool cosine) {
    size_t i = 0;
    for (; i + GROUP <= count; i += GROUP) {
        real first = estimate_sine(widen_pair(angles + i), cosine);
        real second = estimate_sine(widen_pair(angles + i + 2), cosine);
        if (in_any_lane(near_halfway(first, second) | beyond_limit(angles + i))) break;
        floats results = narrow(first, second);
        memcpy(out + i, &results, sizeof results);
    }
    return i;
}

void rt_sin_f32(float *out, const float *angles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        i += estimate_groups(out + i, angles + i, count - i, false);
        if (i < count) out[i] = (float)rt_sin(angles[i]);
    }
}

void rt_cos_f32(float *out, const float *angles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        i += estimate_groups(out + i, angles + i, count - i, true);
        if (i < count) out[i] = (float)rt_cos(angles[i]);
    }
}
