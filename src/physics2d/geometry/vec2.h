#ifndef RETICK_PHYSICS2D_GEOMETRY_VEC2_H
#define RETICK_PHYSICS2D_GEOMETRY_VEC2_H

/* Plane vectors and rotations in float32, from exactly rounded operations alone. */

#include <math.h>
#include <retick/math.h>
#include <retick/physics2d.h>

typedef rt_vec2 vec2;

/* A rotation is the unit vector that it turns +x into. */
typedef rt_vec2 turn;

static inline float smaller(float a, float b) {
    return b < a ? b : a;
}
static inline float larger(float a, float b) {
    return a < b ? b : a;
}
static inline float clamped(float value, float low, float high) {
    return smaller(larger(value, low), high);
}

/* False for NaN. */
static inline bool within(float value, float low, float high) {
    return value >= low && value <= high;
}

static inline vec2 add(vec2 a, vec2 b) {
    return (vec2){a.x + b.x, a.y + b.y};
}
static inline vec2 sub(vec2 a, vec2 b) {
    return (vec2){a.x - b.x, a.y - b.y};
}
static inline vec2 times(vec2 v, float factor) {
    return (vec2){v.x * factor, v.y * factor};
}
static inline vec2 add_times(vec2 a, vec2 b, float factor) {
    return add(a, times(b, factor));
}
static inline vec2 negated(vec2 v) {
    return (vec2){-v.x, -v.y};
}
static inline vec2 left_of(vec2 v) {
    return (vec2){-v.y, v.x};
}
static inline vec2 right_of(vec2 v) {
    return (vec2){v.y, -v.x};
}
static inline float dot(vec2 a, vec2 b) {
    return a.x * b.x + a.y * b.y;
}
static inline float cross(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}
static inline float length_of(vec2 v) {
    return sqrtf(dot(v, v));
}
static inline bool is_zero(vec2 v) {
    return v.x == 0 && v.y == 0;
}

/* `otherwise` for a vector that is too short to have a direction. */
static inline vec2 direction_of(vec2 v, vec2 otherwise) {
    const float length = length_of(v);
    return length > 1e-15F ? (vec2){v.x / length, v.y / length} : otherwise;
}

static inline vec2 turned(vec2 v, turn by) {
    return (vec2){by.x * v.x - by.y * v.y, by.y * v.x + by.x * v.y};
}
static inline vec2 unturned(vec2 v, turn by) {
    return (vec2){dot(by, v), cross(by, v)};
}

/* For a finite angle within the range of positions. Series to the last bit of a float cost a third of
 * `rt_sin`. */
static inline turn turn_of(float angle) {
    const double quarters = rint(angle * (2 / RT_PI));
    const float rest = (float)(angle - quarters * (RT_PI / 2));
    const float square = rest * rest;
    const float sine =
        rest + rest * square *
                   (-1.0F / 6 + square * (1.0F / 120 + square * (-1.0F / 5040 + square * (1.0F / 362880))));
    const float cosine =
        1 + square * (-0.5F + square * (1.0F / 24 + square * (-1.0F / 720 + square * (1.0F / 40320))));
    const int32_t quarter = (int32_t)quarters;
    const turn odd = quarter & 1 ? (turn){-sine, cosine} : (turn){cosine, sine};
    return quarter & 2 ? negated(odd) : odd;
}

/* The same direction within half a turn of zero. */
static inline float wrapped(float angle) {
    if (fabsf(angle) <= (float)RT_PI) return angle;
    return (float)(angle - RT_FULL_TURN * rint(angle / RT_FULL_TURN));
}

#endif
