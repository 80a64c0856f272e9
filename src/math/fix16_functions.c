// libfixmath's series are good only over a short range, so each function here first moves its argument there.
#include <fix16.h>

#include "inlining.h"
#include "retick/fix16.h"
#include "retick/math.h"

// Constants with 30 more bits of fraction. With only 16, pi's own error would grow to 0.07 over the range.
#define FINE_BITS 30
#define FINE(x) ((int64_t)((x)*0x1p46))
#define FINE_HALF_TURN FINE(RT_PI)
#define FINE_LN2 FINE(0.6931471805599453)

static int64_t to_fine(int64_t x) {
    return x * (INT64_C(1) << FINE_BITS);
}

static rt_fix16 from_fine(int64_t x) {
    return (rt_fix16)((x + (INT64_C(1) << (FINE_BITS - 1))) >> FINE_BITS);
}

// The sine of |angle| + phase. fix16_sin is off by 0.008 near pi, so the angle is folded into a quarter turn.
OUT_OF_LINE static rt_fix16 folded_sine(rt_fix16 angle, int64_t phase) {
    int64_t fine = to_fine(fix_abs(angle)) + phase;
    int64_t rest = fine % FINE_HALF_TURN;
    if (rest > FINE_HALF_TURN / 2) rest = FINE_HALF_TURN - rest;
    rt_fix16 sine = fix16_min(fix16_sin(from_fine(rest)), RT_FIX16_ONE);
    return fine / FINE_HALF_TURN % 2 == 0 ? sine : -sine;
}

rt_fix16 rt_fix16_sin(rt_fix16 angle) {
    return folded_sine(angle, angle < 0 ? FINE_HALF_TURN : 0);
}

rt_fix16 rt_fix16_cos(rt_fix16 angle) {
    return folded_sine(angle, FINE_HALF_TURN / 2);
}

rt_fix16 rt_fix16_tan(rt_fix16 angle) {
    return rt_fix16_div(rt_fix16_sin(angle), rt_fix16_cos(angle));
}

static rt_fix16 first_quadrant_angle(uint32_t height, uint32_t width) {
    if (height == 0) return 0;
    if (width == 0) return RT_FIX16_PI_HALF;
    // fix16_atan2 overflows on sides from 8192 up, and short ones lose precision: give the longer 28 bits.
    int spare_bits = __builtin_clz(height | width);
    rt_fix16 y = (rt_fix16)(height << spare_bits >> 4);
    rt_fix16 x = (rt_fix16)(width << spare_bits >> 4);
    // Its answer is off by up to 0.01. Turn the point back by it, and the slope that is left is that error.
    rt_fix16 estimate = fix16_atan2(y, x);
    rt_fix16 sine = rt_fix16_sin(estimate);
    rt_fix16 cosine = rt_fix16_cos(estimate);
    rt_fix16 rest = rt_fix16_div(rt_fix16_mul(y, cosine) - rt_fix16_mul(x, sine),
                                 rt_fix16_mul(x, cosine) + rt_fix16_mul(y, sine));
    return fix16_clamp(estimate + rest, 0, RT_FIX16_PI_HALF);
}

OUT_OF_LINE rt_fix16 rt_fix16_atan2(rt_fix16 y, rt_fix16 x) {
    rt_fix16 angle = first_quadrant_angle(fix_abs(y), fix_abs(x));
    if (x < 0) angle = RT_FIX16_PI - angle;
    return y < 0 ? -angle : angle;
}

rt_fix16 rt_fix16_atan(rt_fix16 x) {
    return rt_fix16_atan2(x, RT_FIX16_ONE);
}

// fix16_asin divides by zero at 1 and -1, so both inverses measure a point on a circle instead. This radius
// is the largest power of two whose square fits.
enum { RADIUS = 128 };

static rt_fix16 on_circle(rt_fix16 x) {
    return fix16_clamp(x, -RT_FIX16_ONE, RT_FIX16_ONE) * RADIUS;
}

static rt_fix16 other_leg(rt_fix16 leg) {
    return rt_fix16_sqrt(RADIUS * RADIUS * RT_FIX16_ONE - rt_fix16_mul(leg, leg));
}

rt_fix16 rt_fix16_asin(rt_fix16 x) {
    return rt_fix16_atan2(on_circle(x), other_leg(on_circle(x)));
}

rt_fix16 rt_fix16_acos(rt_fix16 x) {
    return rt_fix16_atan2(other_leg(on_circle(x)), on_circle(x));
}

// fix16_exp overflows inside for arguments under -10.4, so it only sees what is left after whole doublings.
rt_fix16 rt_fix16_exp(rt_fix16 x) {
    enum { LIMIT = 12 * RT_FIX16_ONE, HALVINGS = 18 }; // e^12 saturates, and e^-12 rounds to 0
    int64_t fine = to_fine(fix16_clamp(x, -LIMIT, LIMIT)) + HALVINGS * FINE_LN2;
    int64_t scaled = (int64_t)fix16_exp(from_fine(fine % FINE_LN2)) << (fine / FINE_LN2);
    int64_t result = (scaled + (1 << (HALVINGS - 1))) >> HALVINGS;
    return result > RT_FIX16_MAX ? RT_FIX16_MAX : (rt_fix16)result;
}

// Under 1, fix16_log2 takes a reciprocal, which loses bits or overflows. Doubling the argument is exact.
OUT_OF_LINE rt_fix16 rt_fix16_log2(rt_fix16 x) {
    if (x <= 0) return RT_FIX16_MIN;
    int doublings = x < RT_FIX16_ONE ? __builtin_clz((uint32_t)x) - 15 : 0;
    return fix16_log2(x << doublings) - doublings * RT_FIX16_ONE;
}

rt_fix16 rt_fix16_log(rt_fix16 x) {
    return x <= 0 ? RT_FIX16_MIN : from_fine(rt_fix16_log2(x) * (FINE_LN2 / RT_FIX16_ONE));
}
