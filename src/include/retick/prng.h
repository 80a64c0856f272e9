#ifndef RETICK_PRNG_H
#define RETICK_PRNG_H

/* xoshiro128**, by David Blackman and Sebastiano Vigna. */

#include <retick/export.h>
#include <stdint.h>

typedef struct rt_prng {
    uint32_t state[4];
} rt_prng;

/* The seed is the state, as four little-endian words. All zeros, which would never move, stand for another.
 */
void rt_prng_seed(rt_prng *prng, const uint8_t seed[16]);

RT_EXPORT uint32_t rt_prng_next(rt_prng *prng);

/* A multiple of 2^-32 in [0, 1). */
RT_EXPORT double rt_prng_float(rt_prng *prng);

/* An integer in [0, max], each equally likely. */
RT_EXPORT uint32_t rt_prng_up_to(rt_prng *prng, uint32_t max);

#endif
