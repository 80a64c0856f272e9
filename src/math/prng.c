#include <retick/prng.h>

#include <string.h>

static uint32_t rotate_left(uint32_t value, int bits) {
    return (value << bits) | (value >> (32 - bits));
}

void rt_prng_seed(rt_prng *prng, const uint8_t seed[16]) {
    /* The fractional digits of pi. */
    static const rt_prng instead_of_zero = {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}};
    memcpy(prng->state, seed, sizeof prng->state);
    if ((prng->state[0] | prng->state[1] | prng->state[2] | prng->state[3]) == 0) *prng = instead_of_zero;
}

uint32_t rt_prng_next(rt_prng *prng) {
    const uint32_t a = prng->state[0];
    const uint32_t b = prng->state[1];
    const uint32_t c = prng->state[2] ^ a;
    const uint32_t d = prng->state[3] ^ b;
    *prng = (rt_prng){{a ^ d, b ^ c, c ^ (b << 9), rotate_left(d, 11)}};
    return rotate_left(b * 5, 7) * 9;
}

double rt_prng_float(rt_prng *prng) {
    return rt_prng_next(prng) * 0x1p-32;
}

/* Lemire's method: scale by multiplying, and draw again in the few cases that would favour a result. */
uint32_t rt_prng_up_to(rt_prng *prng, uint32_t max) {
    if (max == UINT32_MAX) return rt_prng_next(prng);
    const uint32_t outcomes = max + 1;
    for (;;) {
        const uint64_t scaled = (uint64_t)rt_prng_next(prng) * outcomes;
        const uint32_t fraction = (uint32_t)scaled;
        if (fraction >= outcomes || fraction >= (0 - outcomes) % outcomes) return (uint32_t)(scaled >> 32);
    }
}
