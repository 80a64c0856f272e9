// Q16.16 against exact integer arithmetic and doubles, with the arguments that libfixmath gets wrong.
#include <math.h>

#include "check.h"
#include "retick/fix16.h"

enum { ONE = RT_FIX16_ONE, MIN = RT_FIX16_MIN, MAX = RT_FIX16_MAX, RANDOM_PAIRS = 200000 };

static const rt_fix16 EDGES[] = {0,       1,       -1,      2,          -2,           3,
                                 ONE / 2, ONE - 1, ONE,     -ONE,       ONE + 1,      MIN,
                                 MIN + 1, MAX,     MAX - 1, 8192 * ONE, -16384 * ONE, 32767 * ONE};

static uint64_t random_state = 1;

// Of any magnitude, short ones as often as long ones.
static rt_fix16 random_value(void) {
    random_state = random_state * UINT64_C(6364136223846793005) + 1;
    return (rt_fix16)(random_state >> 32) >> (random_state >> 27 & 31);
}

static void for_many_pairs(void (*visit)(rt_fix16, rt_fix16)) {
    size_t count = sizeof EDGES / sizeof *EDGES;
    for (size_t i = 0; i < count * count; i++) visit(EDGES[i / count], EDGES[i % count]);
    for (int i = 0; i < RANDOM_PAIRS; i++) {
        rt_fix16 a = random_value();
        visit(a, random_value());
    }
}

static double saturated(double steps) {
    return fmax(MIN, fmin(MAX, steps));
}

static void check_arithmetic(rt_fix16 a, rt_fix16 b) {
    CHECK_EQ(rt_fix16_add(a, b), saturated((double)a + b));
    CHECK_EQ(rt_fix16_sub(a, b), saturated((double)a - b));
    CHECK_EQ(rt_fix16_mul(a, b), saturated(round((double)a * b / ONE)));
    CHECK_NEAR(rt_fix16_div(a, b), a == 0 ? 0 : saturated((double)a * ONE / b), 1);
    CHECK_EQ(rt_fix16_mod(a, b), b == 0 ? 0 : (int64_t)a % b);
    CHECK_EQ(rt_fix16_abs(a), saturated(fabs((double)a)));
    CHECK_EQ(rt_fix16_floor(a), floor((double)a / ONE) * ONE);
    CHECK_EQ(rt_fix16_ceil(a), saturated(ceil((double)a / ONE) * ONE));
    CHECK_EQ(rt_fix16_to_int(a), round((double)a / ONE));
    CHECK_EQ(rt_fix16_from_int(a), saturated((double)a * ONE));
    CHECK_EQ(rt_fix16_from_double(rt_fix16_to_double(a)), a);
    CHECK_EQ(rt_fix16_lerp(a, b, ONE), b);
    CHECK_NEAR(rt_fix16_lerp(a, MIN, b), saturated(a + ((double)MIN - a) * b / ONE), 0.51);
    CHECK_NEAR(rt_fix16_sqrt(a), a < 0 ? 0 : sqrt((double)a * ONE), 0.51);
}

static void arithmetic_rounds_and_saturates(void) {
    for_many_pairs(check_arithmetic);
}

static void doubles_out_of_range_saturate(void) {
    CHECK_EQ(rt_fix16_from_double(NAN), 0);
    CHECK_EQ(rt_fix16_from_double(INFINITY), MAX);
    CHECK_EQ(rt_fix16_from_double(32767.999999), MAX);
    CHECK_EQ(rt_fix16_from_double(-1e300), MIN);
    CHECK_EQ(rt_fix16_from_double(-1.5 / ONE), -2);
}

static double in_steps(double (*function)(double), rt_fix16 x) {
    return function((double)x / ONE) * ONE;
}

static void check_functions(rt_fix16 a, rt_fix16 b) {
    CHECK_NEAR(rt_fix16_sin(a), in_steps(sin, a), 3);
    CHECK_NEAR(rt_fix16_cos(a), in_steps(cos, a), 3);
    CHECK(fabs((double)rt_fix16_sin(a)) <= ONE);
    double tangent = tan((double)a / ONE);
    if (fabs(tangent) < 1000) CHECK_NEAR(rt_fix16_tan(a), tangent * ONE, 4 * (1 + tangent * tangent));
    CHECK_NEAR(rt_fix16_atan(a), in_steps(atan, a), 4);
    CHECK_NEAR(rt_fix16_atan2(a, b), atan2(a, b) * ONE, 4);
    CHECK_NEAR(rt_fix16_exp(a), saturated(in_steps(exp, a)), 0.5 + 1e-4 * saturated(in_steps(exp, a)));
    CHECK_NEAR(rt_fix16_log(a), a <= 0 ? MIN : in_steps(log, a), 4);
    CHECK_NEAR(rt_fix16_log2(a), a <= 0 ? MIN : in_steps(log2, a), 4);
}

static void functions_hold_over_the_whole_range(void) {
    for_many_pairs(check_functions);
    for (rt_fix16 x = -13 * ONE; x < 13 * ONE; x += 17) check_functions(x, ONE / 3);
}

static void inverse_sines_hold_for_every_argument(void) {
    for (rt_fix16 x = -ONE; x <= ONE; x++) {
        CHECK_NEAR(rt_fix16_asin(x), in_steps(asin, x), 4);
        CHECK_NEAR(rt_fix16_acos(x), in_steps(acos, x), 4);
    }
}

static void landmarks_are_exact(void) {
    CHECK_EQ(rt_fix16_sin(0), 0);
    CHECK_EQ(rt_fix16_sin(RT_FIX16_PI), 0);
    CHECK_EQ(rt_fix16_sin(RT_FIX16_PI_HALF), ONE);
    CHECK_EQ(rt_fix16_cos(0), ONE);
    CHECK_EQ(rt_fix16_cos(RT_FIX16_PI_HALF), 0);
    CHECK_EQ(rt_fix16_cos(RT_FIX16_PI), -ONE);
    CHECK_EQ(rt_fix16_asin(ONE), RT_FIX16_PI_HALF);
    CHECK_EQ(rt_fix16_asin(-ONE), -RT_FIX16_PI_HALF);
    CHECK_EQ(rt_fix16_asin(MAX), RT_FIX16_PI_HALF);
    CHECK_EQ(rt_fix16_acos(ONE), 0);
    CHECK_EQ(rt_fix16_acos(MIN), RT_FIX16_PI);
    CHECK_EQ(rt_fix16_atan2(0, 0), 0);
    CHECK_EQ(rt_fix16_atan2(0, MIN), RT_FIX16_PI);
    CHECK_EQ(rt_fix16_atan2(MIN, 0), -RT_FIX16_PI_HALF);
    CHECK_EQ(rt_fix16_exp(0), ONE);
    CHECK_EQ(rt_fix16_log(ONE), 0);
    for (int bit = 0; bit < 31; bit++) CHECK_EQ(rt_fix16_log2(1 << bit), (bit - 16) * ONE);
}

int main(void) {
    RUN(arithmetic_rounds_and_saturates);
    RUN(doubles_out_of_range_saturate);
    RUN(functions_hold_over_the_whole_range);
    RUN(inverse_sines_hold_for_every_argument);
    RUN(landmarks_are_exact);
    return check_report();
}
