// Q16.16 fixed point: an int32_t that counts 65536ths. libfixmath does the arithmetic; these functions keep
// it away from the arguments it gets wrong. Each is defined for every argument, and saturates instead of
// wrapping.
#ifndef RETICK_FIX16_H
#define RETICK_FIX16_H

#include <retick/export.h>
#include <stdint.h>

typedef int32_t rt_fix16;

#define RT_FIX16_ONE 65536
#define RT_FIX16_MIN INT32_MIN
#define RT_FIX16_MAX INT32_MAX
#define RT_FIX16_PI 205887
#define RT_FIX16_PI_HALF 102944

// Both round to nearest, halves away from zero. NaN gives 0.
rt_fix16 rt_fix16_from_double(double value);
RT_EXPORT_MATH int32_t rt_fix16_to_int(rt_fix16 x);
rt_fix16 rt_fix16_from_int(int32_t value);
double rt_fix16_to_double(rt_fix16 x);

RT_EXPORT_MATH rt_fix16 rt_fix16_add(rt_fix16 a, rt_fix16 b);
RT_EXPORT_MATH rt_fix16 rt_fix16_sub(rt_fix16 a, rt_fix16 b);
RT_EXPORT_MATH rt_fix16 rt_fix16_mul(rt_fix16 a, rt_fix16 b);
// Division by zero saturates with the sign of `a`, and 0 / 0 is 0.
RT_EXPORT_MATH rt_fix16 rt_fix16_div(rt_fix16 a, rt_fix16 b);
// The remainder with the sign of `a`, or 0 if `b` is 0.
RT_EXPORT_MATH rt_fix16 rt_fix16_mod(rt_fix16 a, rt_fix16 b);
RT_EXPORT_MATH rt_fix16 rt_fix16_abs(rt_fix16 x);
RT_EXPORT_MATH rt_fix16 rt_fix16_floor(rt_fix16 x);
RT_EXPORT_MATH rt_fix16 rt_fix16_ceil(rt_fix16 x);
// from + (to - from) * t, where only the result saturates. `t` is not clamped.
RT_EXPORT_MATH rt_fix16 rt_fix16_lerp(rt_fix16 from, rt_fix16 to, rt_fix16 t);
// 0 for a negative argument.
RT_EXPORT_MATH rt_fix16 rt_fix16_sqrt(rt_fix16 x);

RT_EXPORT_MATH rt_fix16 rt_fix16_sin(rt_fix16 angle);
RT_EXPORT_MATH rt_fix16 rt_fix16_cos(rt_fix16 angle);
RT_EXPORT_MATH rt_fix16 rt_fix16_tan(rt_fix16 angle);
// Both clamp their argument to [-1, 1].
RT_EXPORT_MATH rt_fix16 rt_fix16_asin(rt_fix16 x);
RT_EXPORT_MATH rt_fix16 rt_fix16_acos(rt_fix16 x);
RT_EXPORT_MATH rt_fix16 rt_fix16_atan(rt_fix16 x);
// 0 at the origin.
RT_EXPORT_MATH rt_fix16 rt_fix16_atan2(rt_fix16 y, rt_fix16 x);

RT_EXPORT_MATH rt_fix16 rt_fix16_exp(rt_fix16 x);
// Both give RT_FIX16_MIN for zero or less.
RT_EXPORT_MATH rt_fix16 rt_fix16_log(rt_fix16 x);
RT_EXPORT_MATH rt_fix16 rt_fix16_log2(rt_fix16 x);

#endif
