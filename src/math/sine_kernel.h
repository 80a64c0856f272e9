// Sine and cosine: the angle becomes a count of steps of pi/64 and a remainder r. With the step's sine S and
// cosine C from a table,
//   sin(step + r) = (S + r) + r (C - 1) + S (cos r - 1) + C (sin r - r).
// The first sum is kept exactly and the rest is small, so only the last addition rounds to any effect.
#ifndef RETICK_MATH_SINE_KERNEL_H
#define RETICK_MATH_SINE_KERNEL_H

#include "coefficients.h"
#include "extended.h"

// What to add to a count of steps to find its row in the table, which starts at -pi/2.
typedef enum { PHASE_SINE = SINE_STEPS / 2, PHASE_COSINE = SINE_STEPS } sine_phase;

typedef struct {
    real_bits position; // steps plus phase: six bits of row, and above them one that is set in odd half turns
    extended remainder;
} reduced_angle;

// Reduces a non-negative angle. Ask quick_reduction_suffices before using the result.
KERNEL reduced_angle reduce_quickly(real angle, sine_phase phase) {
    const double rounder = (ROUNDER + phase) / SINE_STEPS;
    real biased = angle * INVERSE_PI + rounder;
    real half_turns = biased - rounder;
    return (reduced_angle){bits_of(biased),
                           {angle - half_turns * HALF_TURN_HEAD, half_turns * -HALF_TURN_TAIL}};
}

KERNEL extended step_sine(reduced_angle angle) {
    return look_up(rt_sine_table, 3, angle.position & (SINE_STEPS - 1), 0);
}

KERNEL real step_cosine_less_one(reduced_angle angle) {
    return look_up(rt_sine_table, 3, angle.position & (SINE_STEPS - 1), 1).tail;
}

// The quick remainder is off by up to angle * 2^-82, which a result close to zero cannot absorb. Since no
// sine exceeds 1, this also refuses the angles from 2^22 on, for which the reduction is wrong, and NaN.
KERNEL bool quick_reduction_suffices(real angle, reduced_angle reduced) {
    return in_every_lane(magnitude(step_sine(reduced).head + reduced.remainder.head) >= angle * 0x1p-21);
}

// The sine, but for the sign of its half turn. `sum_is_exact` promises that S + r does not round.
KERNEL extended sine_within_half_turn(reduced_angle angle, bool sum_is_exact) {
    extended sine = step_sine(angle);
    real cosine_less_one = step_cosine_less_one(angle);
    real r = rounded(angle.remainder);
    real z = r * r;
    real even = (sine.head * z) * (COS_0 + z * (COS_1 + z * COS_2));
    real odd = ((cosine_less_one * r + r) * z) * (SIN_0 + z * (SIN_1 + z * SIN_2));
    extended sum = ordered_sum(sine.head, angle.remainder.head);
    real tails = sine.tail + angle.remainder.tail;
    if (!sum_is_exact) tails += sum.tail;
    return (extended){sum.head, (tails + cosine_less_one * r + even) + odd};
}

// The sign of the half turn, and of x for a sine. Working on |x| keeps both functions exactly symmetric.
KERNEL real_bits sine_sign(real x, reduced_angle angle, sine_phase phase) {
    real_bits sign = angle.position << 57;
    return phase == PHASE_SINE ? sign ^ bits_of(x) : sign;
}

// sin x or cos x, given |x| reduced quickly. A sine is no larger than its angle, so S + r has no more bits.
KERNEL real quick_sine(real x, reduced_angle angle, sine_phase phase) {
    return flip_sign(rounded(sine_within_half_turn(angle, phase == PHASE_SINE)), sine_sign(x, angle, phase));
}

#endif
