#include "lanes.h"
#include "retick/math.h"

static double canonical(double x) {
    return is_nan(x) ? CANONICAL_NAN : x;
}

// The remainder with the sign of `value`, by binary long division, in which no subtraction rounds.
OUT_OF_LINE static double exact_remainder(double value, double length) {
    double rest = magnitude(value);
    if (!(rest < INFINITE && length > 0 && length < INFINITE)) return CANONICAL_NAN;
    double multiple = length;
    while (2 * multiple <= rest) multiple *= 2;
    while (rest >= length) {
        if (rest >= multiple) rest -= multiple;
        multiple /= 2;
    }
    return flip_sign(rest, bits_of(value));
}

double rt_repeat(double value, double length) {
    double rest = exact_remainder(value, length);
    if (rest < 0) rest += length;
    // A tiny negative rest rounds up to the length itself.
    return rest == length ? 0 : magnitude(rest);
}

OUT_OF_LINE double rt_normalize_angle(double angle) {
    double rest = exact_remainder(angle, RT_FULL_TURN);
    if (rest > RT_PI) return rest - RT_FULL_TURN;
    return rest <= -RT_PI ? rest + RT_FULL_TURN : rest;
}

double rt_lerp_angle(double from, double to, double t) {
    return canonical(from + rt_normalize_angle(to - from) * t);
}

double rt_smooth_rotate(double from, double to, double max_step) {
    double turn = rt_normalize_angle(to - from);
    if (is_nan(turn)) return CANONICAL_NAN;
    if (magnitude(turn) <= max_step) return to;
    return canonical(turn < 0 ? from - max_step : from + max_step);
}
