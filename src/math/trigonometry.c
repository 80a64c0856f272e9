#include "retick/math.h"
#include "sine_kernel.h"

// 192 bits of 1/pi leave 130 good bits in the remainder. No double is within 2^-62 of a multiple of pi/2.
enum { WINDOW_WORDS = 6 };

// The 32 bits of rt_inverse_pi_words from `position` on.
static uint64_t inverse_pi_bits(uint32_t position) {
    const uint32_t *words = rt_inverse_pi_words + position / 32;
    return (uint32_t)(((uint64_t)words[0] << 32 | words[1]) >> (32 - position % 32));
}

// The fractional part of angle / 2pi, highest word first. The angle is an integer times 2^exponent, so the
// bits of 1/pi before a certain place give whole turns and can be skipped (Payne and Hanek's method).
static void fraction_of_turn(double angle, uint32_t fraction[WINDOW_WORDS]) {
    uint64_t bits = bits_of(angle);
    int32_t exponent = (int32_t)(bits >> 52) - 1075;
    uint32_t start = (uint32_t)(exponent + 3 * 32 - 1);
    uint64_t low = (uint32_t)bits;
    uint64_t high = (bits >> 32 & 0xfffff) | 0x100000;
    uint64_t carry = 0;
    KEEP_ROLLED
    for (uint32_t i = WINDOW_WORDS; i-- > 0;) {
        uint64_t word = inverse_pi_bits(start + 32 * i);
        uint64_t sum = word * low + (uint32_t)carry;
        fraction[i] = (uint32_t)sum;
        carry = (carry >> 32) + (sum >> 32) + word * high;
    }
}

// Reduces any finite angle of 1 or more.
static reduced_angle reduce_fully(double angle, sine_phase phase) {
    uint32_t fraction[WINDOW_WORDS];
    fraction_of_turn(angle, fraction);
    // The top seven bits count steps. Rounding them to nearest leaves a signed rest.
    uint64_t steps = ((uint64_t)fraction[0] + (1U << 24)) >> 25;
    extended rest = {(double)((int64_t)fraction[0] - (int64_t)(steps << 25)) * 0x1p-25, 0};
    double weight = 0x1p-25;
    KEEP_ROLLED
    for (uint32_t i = 1; i < WINDOW_WORDS; i++) {
        weight *= 0x1p-32;
        extended sum = ordered_sum(rest.head, fraction[i] * weight);
        rest = (extended){sum.head, rest.tail + sum.tail};
    }
    extended step = ordered_sum(HALF_TURN_HEAD / SINE_STEPS, HALF_TURN_TAIL / SINE_STEPS);
    extended radians = wide_product(rest.head, step.head);
    radians.tail += rest.head * step.tail + rest.tail * step.head;
    return (reduced_angle){steps + phase, radians};
}

// The unrounded sine or cosine of any finite x.
OUT_OF_LINE static extended extended_sine(double x, sine_phase phase) {
    double angle = magnitude(x);
    reduced_angle reduced = reduce_quickly(angle, phase);
    if (!quick_reduction_suffices(angle, reduced)) reduced = reduce_fully(angle, phase);
    extended result = sine_within_half_turn(reduced, false);
    result = ordered_sum(result.head, result.tail);
    uint64_t sign = sine_sign(x, reduced, phase);
    return (extended){flip_sign(result.head, sign), flip_sign(result.tail, sign)};
}

OUT_OF_LINE static double slow_sine(double x, sine_phase phase) {
    return magnitude(x) < INFINITE ? extended_sine(x, phase).head : CANONICAL_NAN;
}

KERNEL double sine(double x, sine_phase phase) {
    reduced_angle reduced = reduce_quickly(magnitude(x), phase);
    return quick_reduction_suffices(magnitude(x), reduced) ? quick_sine(x, reduced, phase)
                                                           : slow_sine(x, phase);
}

OUT_OF_LINE double rt_sin(double angle) {
    return sine(angle, PHASE_SINE);
}

OUT_OF_LINE double rt_cos(double angle) {
    return sine(angle, PHASE_COSINE);
}

double rt_tan(double angle) {
    if (!(magnitude(angle) < INFINITE)) return CANONICAL_NAN;
    if (angle == 0) return angle;
    extended y = extended_sine(angle, PHASE_SINE);
    extended x = extended_sine(angle, PHASE_COSINE);
    extended quotient = wide_quotient(y.head, x.head, x.tail);
    return quotient.head + (quotient.tail + y.tail / x.head);
}
