// Sine and cosine: the angle becomes a count of steps of pi/64 and a remainder r, and with S and C from a
// table
//   sin(step + r) = (S + r) + r (C - 1) + S (cos r - 1) + C (sin r - r).
// The first sum is kept exactly and the rest is small, so only the last addition rounds to any effect.
#ifndef RETICK_MATH_SINE_KERNEL_H
#define RETICK_MATH_SINE_KERNEL_H

#include "coefficients.h"
#include "extended.h"

// What to add to a count of steps to find its row in the table, which starts at -pi/2.
typedef enum { PHASE_SINE = SINE_STEPS / 2, PHASE_COSINE = SINE_STEPS } sine_phase;

typedef struct {
    real_bits steps; // only the low seven bits count: they make a full turn
    extended remainder;
} reduced_angle;

// Reduces a non-negative angle. Ask quick_reduction_suffices before trusting the result.
KERNEL reduced_angle reduce_quickly(real angle) {
    real biased = angle * SINE_STEPS_PER_RADIAN + ROUNDER;
    real steps = biased - ROUNDER;
    return (reduced_angle){bits_of(biased), {angle - steps * SINE_STEP_HEAD, steps * -SINE_STEP_TAIL}};
}

// The quick remainder is off by up to angle * 2^-82, which a result close to zero cannot absorb.
KERNEL bool quick_reduction_suffices(real angle, real result) {
    return in_every_lane((angle < 0x1p18) & (magnitude(result) >= angle * 0x1p-24));
}

// The sine or cosine, but for the sign of its half turn.
KERNEL extended sine_within_half_turn(reduced_angle angle, sine_phase phase) {
    real_bits row = (angle.steps + (uint64_t)phase) & (SINE_STEPS - 1);
    real sine = look_up(rt_sine_table, 3, row, 0);
    real sine_tail = look_up(rt_sine_table, 3, row, 1);
    real cosine_less_one = look_up(rt_sine_table, 3, row, 2);

    real r = rounded(angle.remainder);
    real z = r * r;
    real even = (sine * r) * (COS_0 + z * (COS_1 + z * COS_2));
    real odd = ((cosine_less_one + 1.0) * z) * (SIN_0 + z * (SIN_1 + z * SIN_2));
    extended sum = ordered_sum(sine, angle.remainder.head);
    real tails = sum.tail + (sine_tail + angle.remainder.tail);
    return (extended){sum.head, tails + r * (cosine_less_one + (even + odd))};
}

// The top bit is set in odd half turns.
KERNEL real_bits half_turn_sign(reduced_angle angle, sine_phase phase) {
    return (angle.steps + (uint64_t)phase) << 57;
}

// sin x or cos x, given |x| reduced. Working on |x| makes the one exactly odd and the other exactly even.
KERNEL real sine_of_reduced(real x, reduced_angle angle, sine_phase phase) {
    real_bits sign = half_turn_sign(angle, phase);
    return flip_sign(rounded(sine_within_half_turn(angle, phase)),
                     phase == PHASE_SINE ? sign ^ bits_of(x) : sign);
}

#endif
