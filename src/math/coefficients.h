// Written by scripts/derive-coefficients.ts; do not edit.
// clang-format off
#ifndef RETICK_MATH_COEFFICIENTS_H
#define RETICK_MATH_COEFFICIENTS_H

#include <stdint.h>

#define SINE_STEPS 64
#define INVERSE_PI (0x1.45f306dc9c883p-2)
// The head has 27 bits, so its product with a count of steps under 2^26 is exact.
#define HALF_TURN_HEAD (0x1.921fb54000000p1)
#define HALF_TURN_TAIL (0x1.10b4611a62633p-29)
// sin r = r + r^3 SIN(r^2) and cos r = 1 + r^2 COS(r^2), within half a step of zero.
#define SIN_0 (-0x1.5555555555555p-3)
#define SIN_1 (0x1.11111110c1e73p-7)
#define SIN_2 (-0x1.a018ab65cd835p-13)
#define COS_0 (-0x1.ffffffffffffdp-2)
#define COS_1 (0x1.55555554a3373p-5)
#define COS_2 (-0x1.6c15406aa33eap-10)
// sin r is r ESTIMATE(r^2) to 43 bits, within a quarter turn of zero.
#define ESTIMATE_0 (0x1.ffffffffffe3ap-1)
#define ESTIMATE_1 (-0x1.5555555543bdep-3)
#define ESTIMATE_2 (0x1.11111109ef000p-7)
#define ESTIMATE_3 (-0x1.a019fd48ee1e6p-13)
#define ESTIMATE_4 (0x1.71dcf81f7d9dep-19)
#define ESTIMATE_5 (-0x1.ae04489f3e1c3p-26)
#define ESTIMATE_6 (0x1.52e574529a459p-33)

#define ARCTANGENT_STEPS 16
#define QUARTER_TURN_HEAD (0x1.921fb54442d18p0)
#define QUARTER_TURN_TAIL (0x1.1a62633145c07p-54)
// atan u = u + u^3 ATAN(u^2), within half a step of zero.
#define ATAN_0 (-0x1.555555555554ap-2)
#define ATAN_1 (0x1.99999998dfb88p-3)
#define ATAN_2 (-0x1.24923a9e77a75p-3)
#define ATAN_3 (0x1.c662795501790p-4)

#define EXP_STEPS 32
#define EXP_STEPS_PER_UNIT (0x1.71547652b82fep5)
// The head has 37 bits, so its product with a count under 2^16 is exact.
#define EXP_STEP_HEAD (0x1.62e42fefa0000p-6)
#define EXP_STEP_TAIL (0x1.cf79abc9e3b3ap-45)
// exp r = 1 + r + r^2 EXP(r), within half a step of zero.
#define EXP_0 (0x1.0000000000000p-1)
#define EXP_1 (0x1.555555554dd45p-3)
#define EXP_2 (0x1.555555555194dp-5)
#define EXP_3 (0x1.11114f8a7941cp-7)
#define EXP_4 (0x1.6c16ffe57d9c9p-10)

#define LOG_STEPS 64
#define LOG_FIRST_STEP 45
#define LN2_HEAD (0x1.62e42fefa3800p-1)
#define LN2_TAIL (0x1.ef35793c76730p-45)
#define INVERSE_LN2_HEAD (0x1.71547652b82fep0)
#define INVERSE_LN2_TAIL (0x1.777d0ffda0d24p-56)
// log((1 + s) / (1 - s)) = 2s + s^3 LOG(s^2), for the s that half a step can give.
#define LOG_0 (0x1.5555555555555p-1)
#define LOG_1 (0x1.99999999999b2p-2)
#define LOG_2 (0x1.24924920c49b6p-2)
#define LOG_3 (0x1.c722651537c16p-3)

// Head and tail of sin a, then cos a - 1, for each step a from -pi/2.
extern const double rt_sine_table[64][3];

// Head and tail of atan(i / ARCTANGENT_STEPS).
extern const double rt_arctangent_table[17][2];

// Head and tail of 2^(i / EXP_STEPS).
extern const double rt_exp_table[32][2];

// Head and tail of log((LOG_FIRST_STEP + i) / LOG_STEPS).
extern const double rt_log_table[47][2];

// The bits of 1/pi, highest first, with the binary point after the third word.
extern const uint32_t rt_inverse_pi_words[40];

#endif
