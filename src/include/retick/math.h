// Floating-point functions whose bits are the same on every machine, compiler and JavaScript engine.
//
// Those that JavaScript's Math also has follow its special cases and are within one unit in the last place
// of the true result. Every NaN returned is the same NaN, whatever came in. Angles are in radians.
#ifndef RETICK_MATH_H
#define RETICK_MATH_H

#include <retick/export.h>
#include <stddef.h>

#define RT_PI 3.141592653589793
#define RT_FULL_TURN (2 * RT_PI)

RT_EXPORT_MATH double rt_sin(double angle);
RT_EXPORT_MATH double rt_cos(double angle);
RT_EXPORT_MATH double rt_tan(double angle);
RT_EXPORT_MATH double rt_asin(double x);
RT_EXPORT_MATH double rt_acos(double x);
RT_EXPORT_MATH double rt_atan(double x);
RT_EXPORT_MATH double rt_atan2(double y, double x);
RT_EXPORT_MATH double rt_exp(double x);
RT_EXPORT_MATH double rt_log(double x);
RT_EXPORT_MATH double rt_log2(double x);
// Unlike C's pow, a base of 1 or -1 with an infinite or NaN exponent gives NaN.
RT_EXPORT_MATH double rt_pow(double base, double exponent);
RT_EXPORT_MATH double rt_sqrt(double x);
RT_EXPORT_MATH double rt_hypot(double x, double y);
RT_EXPORT_MATH double rt_hypot3(double x, double y, double z);

// `value` wrapped into [0, length). NaN unless `value` is finite and `length` is positive and finite.
RT_EXPORT_MATH double rt_repeat(double value, double length);
// The same direction in (-pi, pi]. An angle already there comes back unchanged.
RT_EXPORT_MATH double rt_normalize_angle(double angle);
// `from`, turned towards `to` the short way round by the fraction `t`, which is not clamped.
RT_EXPORT_MATH double rt_lerp_angle(double from, double to, double t);
// `from`, turned towards `to` the short way round by `max_step`, or exactly `to` once that is in reach.
RT_EXPORT_MATH double rt_smooth_rotate(double from, double to, double max_step);

// Batch forms, two values at a time in SIMD. Each out[i] has the bits of the scalar function's result,
// rounded to float in the f32 forms; the scalar form of length is rt_hypot. Arrays need no more than their
// type's alignment. `out` may be one of the inputs, but must not overlap them otherwise.
RT_EXPORT_MATH void rt_sin_f64(double *out, const double *angles, size_t count);
RT_EXPORT_MATH void rt_cos_f64(double *out, const double *angles, size_t count);
RT_EXPORT_MATH void rt_atan2_f64(double *out, const double *y, const double *x, size_t count);
RT_EXPORT_MATH void rt_length_f64(double *out, const double *x, const double *y, size_t count);
RT_EXPORT_MATH void rt_sin_f32(float *out, const float *angles, size_t count);
RT_EXPORT_MATH void rt_cos_f32(float *out, const float *angles, size_t count);
RT_EXPORT_MATH void rt_atan2_f32(float *out, const float *y, const float *x, size_t count);
RT_EXPORT_MATH void rt_length_f32(float *out, const float *x, const float *y, size_t count);

#endif
