// The number type of the math kernels: one double, or two in a SIMD vector where a file defines RT_SIMD_LANES
// first. The scalar and batch functions compile the same kernels, which is why their bits agree.
#ifndef RETICK_MATH_LANES_H
#define RETICK_MATH_LANES_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

#include "inlining.h"

#if FLT_EVAL_METHOD != 0 || defined(__FAST_MATH__)
#error "Retick's math needs plain IEEE 754 arithmetic: no x87 excess precision and no -ffast-math"
#endif

#define CANONICAL_NAN __builtin_nan("")
#define INFINITE __builtin_inf()
#define SIGN_BIT (UINT64_C(1) << 63)

#ifdef RT_SIMD_LANES

typedef double real __attribute__((vector_size(16)));
typedef uint64_t real_bits __attribute__((vector_size(16)));
// What comparing two reals gives. Combine with & and |.
typedef __typeof__((real){0} < (real){0}) condition;

KERNEL real splat(double x) {
    return (real){x, x};
}
KERNEL real magnitude(real x) {
    return (real){__builtin_fabs(x[0]), __builtin_fabs(x[1])};
}
KERNEL real square_root(real x) {
    return (real){__builtin_sqrt(x[0]), __builtin_sqrt(x[1])};
}

KERNEL real choose(condition when, real then, real otherwise) {
    return (real)(((condition)then & when) | ((condition)otherwise & ~when));
}

KERNEL bool in_every_lane(condition holds) {
#ifdef __wasm_simd128__
    return wasm_i64x2_bitmask((v128_t)holds) == 3;
#else
    return (holds[0] & holds[1]) != 0;
#endif
}

#else

typedef double real;
typedef uint64_t real_bits;
typedef int condition;

KERNEL real splat(double x) {
    return x;
}
KERNEL real magnitude(real x) {
    return __builtin_fabs(x);
}
KERNEL real square_root(real x) {
    return __builtin_sqrt(x);
}
KERNEL real choose(condition when, real then, real otherwise) {
    return when ? then : otherwise;
}
KERNEL bool in_every_lane(condition holds) {
    return holds != 0;
}

#endif

KERNEL real_bits bits_of(real x) {
    real_bits bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

KERNEL real from_bits(real_bits bits) {
    real x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

// Both give `a` if either is NaN, so larger(a, b) and smaller(b, a) never lose one.
KERNEL real larger(real a, real b) {
    return choose(a < b, b, a);
}
KERNEL real smaller(real a, real b) {
    return choose(b < a, b, a);
}

// `x`, negated where the top bit of `sign` is set.
KERNEL real flip_sign(real x, real_bits sign) {
    return from_bits(bits_of(x) ^ (sign & SIGN_BIT));
}

static inline bool is_nan(double x) {
    return __builtin_isnan(x);
}

#endif
