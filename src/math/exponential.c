// exp, log, log2 and pow. The two kernels work in extended precision, which pow needs: an exponent can
// magnify the logarithm's error a thousand times.
#include "coefficients.h"
#include "extended.h"
#include "retick/math.h"

static double power_of_two(int32_t exponent) {
    return from_bits((uint64_t)(exponent + 1023) << 52);
}

// e^x = 2^(steps / 32) e^r, with the first factor from a table.
OUT_OF_LINE static double exp_of_extended(double head, double tail) {
    if (head > 710) return INFINITE;
    if (head < -746) return 0;
    double steps = head * EXP_STEPS_PER_UNIT + ROUNDER - ROUNDER;
    double r = (head - steps * EXP_STEP_HEAD) + (tail - steps * EXP_STEP_TAIL);
    double z = r * r;
    double growth = r + z * ((EXP_0 + r * EXP_1) + z * ((EXP_2 + r * EXP_3) + z * EXP_4));

    uint32_t row = (uint32_t)(int32_t)steps % EXP_STEPS;
    int32_t doublings = ((int32_t)steps - (int32_t)row) / EXP_STEPS;
    const double *power = rt_exp_table[row];
    double significand = power[0] + (power[1] + power[0] * growth);
    // In two halves, since the whole factor may be out of range when the result is not.
    return significand * power_of_two(doublings / 2) * power_of_two(doublings - doublings / 2);
}

// For positive, finite x = 2^e m and c the nearest 64th to m, with s = (m - c) / (m + c):
//   log x = e log 2 + log c + log((1 + s) / (1 - s)).
OUT_OF_LINE static extended extended_log(double x) {
    int32_t exponent = -1023;
    if (x < DBL_MIN) {
        x *= 0x1p54;
        exponent -= 54;
    }
    // Keeping m between the square roots of 1/2 and 2 avoids cancellation for x just below 1.
    const uint64_t root_two_to_two = UINT64_C(0x96) << 44;
    uint64_t biased_exponent = (bits_of(x) + root_two_to_two) >> 52;
    double m = from_bits(bits_of(x) - ((biased_exponent - 1023) << 52));
    exponent += (int32_t)biased_exponent;

    const double rounder = ROUNDER / LOG_STEPS;
    double biased = m + rounder;
    double c = biased - rounder;
    const double *log_c = rt_log_table[(uint32_t)bits_of(biased) - LOG_FIRST_STEP];

    extended quotient = wide_quotient(m - c, c, m);
    double s = (m - c) / (c + m);
    double z = s * s;
    double curve = (s * z) * ((LOG_0 + z * LOG_1) + (z * z) * (LOG_2 + z * LOG_3));
    extended sum = ordered_sum(exponent * LN2_HEAD + log_c[0], 2 * quotient.head);
    return ordered_sum(sum.head, sum.tail + (exponent * LN2_TAIL + log_c[1]) + 2 * quotient.tail + curve);
}

static bool has_finite_log(double x) {
    return x > 0 && x < INFINITE;
}

static double log_at_limit(double x) {
    if (x == 0) return -INFINITE;
    return x > 0 ? INFINITE : CANONICAL_NAN;
}

double rt_exp(double x) {
    return is_nan(x) ? CANONICAL_NAN : exp_of_extended(x, 0);
}

double rt_log(double x) {
    return has_finite_log(x) ? extended_log(x).head : log_at_limit(x);
}

double rt_log2(double x) {
    if (!has_finite_log(x)) return log_at_limit(x);
    extended natural = extended_log(x);
    extended product = wide_product(natural.head, INVERSE_LN2_HEAD);
    return product.head +
           (product.tail + (natural.head * INVERSE_LN2_TAIL + natural.tail * INVERSE_LN2_HEAD));
}

// Infinities count as even integers.
static bool is_integer(double x) {
    return magnitude(x) >= 0x1p53 || (double)(int64_t)x == x;
}

static bool is_odd_integer(double x) {
    return is_integer(x) && !is_integer(x / 2);
}

static double power_of_magnitude(double base, double exponent) {
    if (!has_finite_log(base)) return (base == 0) == (exponent < 0) ? INFINITE : 0;
    extended log_base = extended_log(base);
    extended product = wide_product(exponent, log_base.head);
    return exp_of_extended(product.head, product.tail + exponent * log_base.tail);
}

double rt_pow(double base, double exponent) {
    if (exponent == 0) return 1;
    double size = magnitude(base);
    if (is_nan(base) || is_nan(exponent) || (size == 1 && magnitude(exponent) == INFINITE))
        return CANONICAL_NAN;
    if (base < 0 && size < INFINITE && !is_integer(exponent)) return CANONICAL_NAN;
    // One operation rounds these correctly, and they then equal what a game would write by hand.
    if (exponent == 2) return base * base;
    if (exponent == -1) return 1 / base;
    if (exponent == 0.5 && base > 0) return square_root(base);
    double result = power_of_magnitude(size, exponent);
    return (bits_of(base) & SIGN_BIT) != 0 && is_odd_integer(exponent) ? -result : result;
}
