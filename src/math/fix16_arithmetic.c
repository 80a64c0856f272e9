#include <fix16.h>

#include "inlining.h"
#include "retick/fix16.h"

#ifndef FIXMATH_NO_CACHE
#error "libfixmath's caches make a result depend on earlier calls: define FIXMATH_NO_CACHE"
#endif

static rt_fix16 saturate(int64_t x) {
    if (x > RT_FIX16_MAX) return RT_FIX16_MAX;
    return x < RT_FIX16_MIN ? RT_FIX16_MIN : (rt_fix16)x;
}

// x / 65536 to nearest, halves away from zero, as libfixmath rounds. Its fix16_to_int can overflow.
static int64_t drop_fraction(int64_t x) {
    return (x + (x < 0 ? -RT_FIX16_ONE : RT_FIX16_ONE) / 2) / RT_FIX16_ONE;
}

rt_fix16 rt_fix16_from_double(double value) {
    if (__builtin_isnan(value)) return 0;
    if (value >= fix16_to_dbl(RT_FIX16_MAX)) return RT_FIX16_MAX;
    return value <= fix16_to_dbl(RT_FIX16_MIN) ? RT_FIX16_MIN : fix16_from_dbl(value);
}

int32_t rt_fix16_to_int(rt_fix16 x) {
    return (int32_t)drop_fraction(x);
}

rt_fix16 rt_fix16_from_int(int32_t value) {
    return saturate((int64_t)value * RT_FIX16_ONE);
}

double rt_fix16_to_double(rt_fix16 x) {
    return fix16_to_dbl(x);
}

// libfixmath takes a true result of MIN for an overflow, so its 0 + MIN is MAX.
rt_fix16 rt_fix16_add(rt_fix16 a, rt_fix16 b) {
    return a == 0 ? b : fix16_sadd(a, b);
}

rt_fix16 rt_fix16_sub(rt_fix16 a, rt_fix16 b) {
    return fix16_ssub(a, b);
}

OUT_OF_LINE rt_fix16 rt_fix16_mul(rt_fix16 a, rt_fix16 b) {
    return fix16_smul(a, b);
}

OUT_OF_LINE rt_fix16 rt_fix16_div(rt_fix16 a, rt_fix16 b) {
    if (a == 0) return 0;
    // fix16_div misses some overflows, and wraps.
    if (fix_abs(a) >> 15 >= fix_abs(b)) return (a < 0) == (b < 0) ? RT_FIX16_MAX : RT_FIX16_MIN;
    return fix16_div(a, b);
}

// A divisor of 0 traps everywhere, and MIN % -1 on x86.
rt_fix16 rt_fix16_mod(rt_fix16 a, rt_fix16 b) {
    return b == 0 || b == -1 ? 0 : fix16_mod(a, b);
}

rt_fix16 rt_fix16_abs(rt_fix16 x) {
    return saturate(fix_abs(x));
}

rt_fix16 rt_fix16_floor(rt_fix16 x) {
    return fix16_floor(x);
}

rt_fix16 rt_fix16_ceil(rt_fix16 x) {
    return x > fix16_floor(RT_FIX16_MAX) ? RT_FIX16_MAX : fix16_ceil(x);
}

rt_fix16 rt_fix16_lerp(rt_fix16 from, rt_fix16 to, rt_fix16 t) {
    return saturate(from + drop_fraction(((int64_t)to - from) * t));
}

OUT_OF_LINE rt_fix16 rt_fix16_sqrt(rt_fix16 x) {
    return x < 0 ? 0 : fix16_sqrt(x);
}
