// Every function against MPFR, on ordinary arguments, the whole range, and the places where each is hardest.
// Usage: math_accuracy_test [samples for each row]. Prints the worst error of each row, in ulp.
#include <math.h>
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "retick/math.h"

// Tighter than the promised 1 ulp, so that a slip shows long before it breaks the promise.
#define NORMAL_LIMIT_ULP 0.7
// These are rounded twice: to 53 bits, and then to what a subnormal holds.
#define SUBNORMAL_LIMIT_ULP 0.85

enum { REFERENCE_BITS = 128 };

static long samples = 5000;
static uint64_t random_state = 1;

static uint64_t random_bits(void) {
    uint64_t halves[2];
    for (size_t i = 0; i < 2; i++) {
        random_state = random_state * UINT64_C(6364136223846793005) + 1;
        halves[i] = random_state >> 32;
    }
    return halves[0] << 32 | halves[1];
}

static int random_int(int min, int max) {
    return min + (int)(random_bits() % (uint64_t)(max - min + 1));
}

static double random_sign(void) {
    return random_bits() & 1 ? 1 : -1;
}

// Either sign, with a full significand and a binary exponent in the range.
static double scattered(int min_exponent, int max_exponent) {
    double significand = 1 + (double)(random_bits() >> 12) * 0x1p-52;
    return random_sign() * ldexp(significand, random_int(min_exponent, max_exponent));
}

static double uniform(double min, double max) {
    return min + (max - min) * ((double)random_bits() * 0x1p-64);
}

static double near(double centre) {
    return centre * (1 + scattered(-55, -8));
}

static double anywhere(void) {
    return scattered(-1074, 1023);
}
static double positive(void) {
    return fabs(anywhere());
}
static double modest(void) {
    return scattered(-12, 6);
}
static double few_turns(void) {
    return uniform(-7, 7);
}
static double many_turns(void) {
    return scattered(6, 24);
}
static double near_quarter_turn(void) {
    return near(RT_PI / 2 * round(scattered(0, 22)));
}
static double between_sine_steps(void) {
    return near(RT_PI / 128 * random_int(-300, 300));
}
static double within_one(void) {
    return uniform(-1, 1);
}
static double under_one(void) {
    return scattered(-1074, -1);
}
static double just_under_one(void) {
    return random_sign() * (1 - fabs(scattered(-54, -2)));
}
static double between_slopes(void) {
    return near(random_int(1, 31) / 32.0);
}
static double exp_range(void) {
    return uniform(-746, 710);
}
static double exp_limits(void) {
    return random_sign() > 0 ? uniform(709, 710) : uniform(-746, -707);
}
static double around_one(void) {
    return 1 + scattered(-53, -2);
}
static double one_doubling(void) {
    return uniform(0.7, 1.42);
}

static void all_anywhere(double *a) {
    for (size_t i = 0; i < 3; i++) a[i] = anywhere();
}

static void all_modest(double *a) {
    for (size_t i = 0; i < 3; i++) a[i] = uniform(-100, 100);
}

static void alike_in_size(double *a) {
    int exponent = random_int(-1074, 1015);
    for (size_t i = 0; i < 3; i++) a[i] = scattered(exponent, exponent + 8);
}

static void point_between_slopes(double *a) {
    a[1] = modest();
    a[0] = a[1] * between_slopes();
}

static void modest_power(double *a) {
    a[0] = uniform(0, 20);
    a[1] = uniform(-20, 20);
}

static void integer_power(double *a) {
    a[0] = modest();
    a[1] = random_int(-60, 60);
}

static void any_base_power(double *a) {
    a[0] = positive();
    a[1] = exp_range() / log(a[0]);
}

// The logarithm's error counts most when the base is near 1 and the result is near a limit.
static void steep_power(double *a) {
    a[0] = random_sign() > 0 ? around_one() : uniform(0.97, 1.03);
    a[1] = exp_range() / log(a[0]);
}

typedef struct {
    double normal_ulp;
    double subnormal_ulp;
} worst_errors;

static void record_error(worst_errors *worst, double actual, mpfr_t exact) {
    double nearest = mpfr_get_d(exact, MPFR_RNDN);
    if (!isfinite(nearest) || !isfinite(actual) || mpfr_zero_p(exact)) {
        CHECK_SAME(actual, nearest);
        return;
    }
    long ulp_exponent = mpfr_get_exp(exact) - 53;
    bool subnormal = ulp_exponent < -1074;
    mpfr_sub_d(exact, exact, actual, MPFR_RNDN);
    mpfr_mul_2si(exact, exact, subnormal ? 1074 : -ulp_exponent, MPFR_RNDN);
    double *slot = subnormal ? &worst->subnormal_ulp : &worst->normal_ulp;
    *slot = fmax(*slot, fabs(mpfr_get_d(exact, MPFR_RNDN)));
}

static void judge(const char *row, worst_errors worst) {
    printf("%-32s %.3f, subnormal %.3f\n", row, worst.normal_ulp, worst.subnormal_ulp);
    CHECK(worst.normal_ulp < NORMAL_LIMIT_ULP);
    CHECK(worst.subnormal_ulp < SUBNORMAL_LIMIT_ULP);
}

typedef int unary_reference(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int binary_reference(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static void record_unary(worst_errors *worst, double (*ours)(double), unary_reference *reference, double x) {
    MPFR_DECL_INIT(exact, REFERENCE_BITS);
    mpfr_set_d(exact, x, MPFR_RNDN);
    reference(exact, exact, MPFR_RNDN);
    record_error(worst, ours(x), exact);
}

static void check_unary(const char *row, double (*ours)(double), unary_reference *reference,
                        double (*draw)(void)) {
    worst_errors worst = {0};
    for (long i = 0; i < samples; i++) record_unary(&worst, ours, reference, draw());
    judge(row, worst);
}

static void check_binary(const char *row, double (*ours)(double, double), binary_reference *reference,
                         void (*draw)(double *)) {
    worst_errors worst = {0};
    MPFR_DECL_INIT(exact, REFERENCE_BITS);
    MPFR_DECL_INIT(second, REFERENCE_BITS);
    for (long i = 0; i < samples; i++) {
        double a[3];
        draw(a);
        mpfr_set_d(exact, a[0], MPFR_RNDN);
        mpfr_set_d(second, a[1], MPFR_RNDN);
        reference(exact, exact, second, MPFR_RNDN);
        record_error(&worst, ours(a[0], a[1]), exact);
    }
    judge(row, worst);
}

static void check_hypot3(const char *row, void (*draw)(double *)) {
    worst_errors worst = {0};
    MPFR_DECL_INIT(exact, REFERENCE_BITS);
    MPFR_DECL_INIT(side, REFERENCE_BITS);
    for (long i = 0; i < samples; i++) {
        double a[3];
        draw(a);
        mpfr_set_zero(exact, 1);
        for (size_t axis = 0; axis < 3; axis++) {
            mpfr_set_d(side, a[axis], MPFR_RNDN);
            mpfr_hypot(exact, exact, side, MPFR_RNDN);
        }
        record_error(&worst, rt_hypot3(a[0], a[1], a[2]), exact);
    }
    judge(row, worst);
}

#define UNARY(name, draw) check_unary(#name " " #draw, rt_##name, mpfr_##name, draw)
#define BINARY(name, draw) check_binary(#name " " #draw, rt_##name, mpfr_##name, draw)
#define TRIGONOMETRIC(draw) (UNARY(sin, draw), UNARY(cos, draw), UNARY(tan, draw))

static void trigonometric_functions(void) {
    TRIGONOMETRIC(anywhere);
    TRIGONOMETRIC(modest);
    TRIGONOMETRIC(few_turns);
    TRIGONOMETRIC(many_turns);
    TRIGONOMETRIC(near_quarter_turn);
    TRIGONOMETRIC(between_sine_steps);
}

// The continued fraction of 2^exponent / (pi/2) gives the significands that come closest to a quarter turn.
static double nearest_to_quarter_turn(int exponent) {
    MPFR_DECL_INIT(rest, 1400);
    mpfr_const_pi(rest, MPFR_RNDN);
    mpfr_d_div(rest, ldexp(2, exponent), rest, MPFR_RNDN);
    double previous = 0;
    double significand = 1;
    for (;;) {
        mpfr_frac(rest, rest, MPFR_RNDN);
        mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
        double next = floor(mpfr_get_d(rest, MPFR_RNDZ)) * significand + previous;
        if (next >= 0x1p53) return ldexp(significand, exponent);
        previous = significand;
        significand = next;
    }
}

static void worst_cancellation_at_every_exponent(void) {
    worst_errors worst = {0};
    for (int exponent = -52; exponent <= 971; exponent++) {
        double angle = nearest_to_quarter_turn(exponent);
        CHECK(fmin(fabs(rt_sin(angle)), fabs(rt_cos(angle))) < 0x1p-52);
        record_unary(&worst, rt_sin, mpfr_sin, angle);
        record_unary(&worst, rt_cos, mpfr_cos, angle);
        record_unary(&worst, rt_tan, mpfr_tan, angle);
    }
    judge("sin cos tan worst_cancellation", worst);
}

static void inverse_trigonometric_functions(void) {
    UNARY(asin, within_one);
    UNARY(asin, under_one);
    UNARY(asin, just_under_one);
    UNARY(acos, within_one);
    UNARY(acos, under_one);
    UNARY(acos, just_under_one);
    UNARY(atan, anywhere);
    UNARY(atan, modest);
    UNARY(atan, between_slopes);
    BINARY(atan2, all_anywhere);
    BINARY(atan2, all_modest);
    BINARY(atan2, alike_in_size);
    BINARY(atan2, point_between_slopes);
}

static void exponentials_and_logarithms(void) {
    UNARY(exp, anywhere);
    UNARY(exp, modest);
    UNARY(exp, exp_range);
    UNARY(exp, exp_limits);
    UNARY(log, positive);
    UNARY(log, around_one);
    UNARY(log, one_doubling);
    UNARY(log2, positive);
    UNARY(log2, around_one);
    UNARY(log2, one_doubling);
    BINARY(pow, all_anywhere);
    BINARY(pow, modest_power);
    BINARY(pow, integer_power);
    BINARY(pow, any_base_power);
    BINARY(pow, steep_power);
}

static void roots(void) {
    UNARY(sqrt, anywhere);
    BINARY(hypot, all_anywhere);
    BINARY(hypot, all_modest);
    BINARY(hypot, alike_in_size);
    check_hypot3("hypot3 all_anywhere", all_anywhere);
    check_hypot3("hypot3 all_modest", all_modest);
    check_hypot3("hypot3 alike_in_size", alike_in_size);
}

int main(int argc, char **argv) {
    if (argc > 1) samples = strtol(argv[1], NULL, 10);
    RUN(trigonometric_functions);
    RUN(worst_cancellation_at_every_exponent);
    RUN(inverse_trigonometric_functions);
    RUN(exponentials_and_logarithms);
    RUN(roots);
    mpfr_free_cache();
    return check_report();
}
