// What only C can see: the bits of NaNs, and the batch forms as a native compiler builds them.
#include <float.h>
#include <math.h>
#include <string.h>

#include "check.h"
#include "retick/math.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const double ORDINARY[] = {0,     -0.0,   1,     -1,      0.3,      -2.5,
                                  RT_PI, 1e-310, -1e22, DBL_MAX, INFINITY, -INFINITY};
static const uint64_t NAN_BITS[] = {0x7ff8000000000000, 0xfff8000000000000, 0x7ff0000000000001,
                                    0xffffdeadbeef0123};

enum { VALUES = COUNT_OF(ORDINARY) + COUNT_OF(NAN_BITS), BATCH = 1501 };

static uint64_t bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static double value_at(size_t index) {
    if (index < COUNT_OF(ORDINARY)) return ORDINARY[index];
    double x;
    memcpy(&x, &NAN_BITS[index - COUNT_OF(ORDINARY)], sizeof x);
    return x;
}

static double canonical(double x) {
    return isnan(x) ? value_at(COUNT_OF(ORDINARY)) : x;
}

static void check_unchanged(double with_any_nan, double with_canonical_nan) {
    CHECK_EQ(bits_of(with_any_nan), bits_of(canonical(with_canonical_nan)));
}

static void no_result_shows_the_sign_or_payload_of_a_nan(void) {
    double (*unary[])(double) = {rt_sin, rt_cos, rt_tan,  rt_asin, rt_acos,           rt_atan,
                                 rt_exp, rt_log, rt_log2, rt_sqrt, rt_normalize_angle};
    double (*binary[])(double, double) = {rt_atan2, rt_pow, rt_hypot, rt_repeat};
    double (*ternary[])(double, double, double) = {rt_hypot3, rt_lerp_angle, rt_smooth_rotate};
    for (size_t i = 0; i < (size_t)VALUES * VALUES * VALUES; i++) {
        double a = value_at(i % VALUES);
        double b = value_at(i / VALUES % VALUES);
        double c = value_at(i / VALUES / VALUES);
        for (size_t f = 0; f < COUNT_OF(unary); f++) check_unchanged(unary[f](a), unary[f](canonical(a)));
        for (size_t f = 0; f < COUNT_OF(binary); f++) {
            check_unchanged(binary[f](a, b), binary[f](canonical(a), canonical(b)));
        }
        for (size_t f = 0; f < COUNT_OF(ternary); f++) {
            check_unchanged(ternary[f](a, b, c), ternary[f](canonical(a), canonical(b), canonical(c)));
        }
    }
}

// Every pair of special values, each among ordinary ones and in both lanes.
static void fill(double *a, double *b) {
    for (size_t i = 0; i < BATCH; i++) {
        bool special = i % 5 == 0;
        a[i] = special ? value_at(i / 5 % VALUES) : (double)i * 0.37 - 200;
        b[i] = special ? value_at(i / 5 / VALUES % VALUES) : 90 - (double)i * 0.11;
    }
}

static void double_batches_equal_the_scalar_forms(void) {
    static double a[BATCH];
    static double b[BATCH];
    static double out[4][BATCH];
    fill(a, b);
    rt_sin_f64(out[0], a, BATCH);
    rt_cos_f64(out[1], a, BATCH);
    rt_atan2_f64(out[2], a, b, BATCH);
    rt_length_f64(out[3], a, b, BATCH);
    for (size_t i = 0; i < BATCH; i++) {
        double expected[] = {rt_sin(a[i]), rt_cos(a[i]), rt_atan2(a[i], b[i]), rt_hypot(a[i], b[i])};
        for (size_t f = 0; f < 4; f++) CHECK_EQ(bits_of(out[f][i]), bits_of(expected[f]));
    }
}

static void float_batches_equal_the_rounded_scalar_forms(void) {
    static double wide[2][BATCH];
    static float a[BATCH];
    static float b[BATCH];
    static float out[4][BATCH];
    fill(wide[0], wide[1]);
    for (size_t i = 0; i < BATCH; i++) {
        a[i] = (float)wide[0][i];
        b[i] = (float)wide[1][i];
    }
    rt_sin_f32(out[0], a, BATCH);
    rt_cos_f32(out[1], a, BATCH);
    rt_atan2_f32(out[2], a, b, BATCH);
    rt_length_f32(out[3], a, b, BATCH);
    for (size_t i = 0; i < BATCH; i++) {
        double expected[] = {rt_sin(a[i]), rt_cos(a[i]), rt_atan2(a[i], b[i]), rt_hypot(a[i], b[i])};
        for (size_t f = 0; f < 4; f++) CHECK_EQ(bits_of(out[f][i]), bits_of((float)expected[f]));
    }
}

int main(void) {
    RUN(no_result_shows_the_sign_or_payload_of_a_nan);
    RUN(double_batches_equal_the_scalar_forms);
    RUN(float_batches_equal_the_rounded_scalar_forms);
    return check_report();
}
