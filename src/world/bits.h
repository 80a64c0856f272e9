#ifndef RETICK_WORLD_BITS_H
#define RETICK_WORLD_BITS_H

/* Sets of rows, one bit each, in 32-bit words so that JavaScript can read them too. */

#include <retick/world.h>

static inline uint32_t rt_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}
static inline uint32_t rt_max(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline uint32_t rt_words_for(uint32_t bit_count) {
    return (bit_count + 31) / 32;
}

static inline bool rt_bit(const uint32_t *bits, uint32_t at) {
    return (bits[at / 32] >> (at % 32)) & 1;
}
static inline void rt_bit_set(uint32_t *bits, uint32_t at) {
    bits[at / 32] |= 1U << (at % 32);
}
static inline void rt_bit_clear(uint32_t *bits, uint32_t at) {
    bits[at / 32] &= ~(1U << (at % 32));
}

static inline uint32_t rt_lowest_bit(uint32_t word) {
    return (uint32_t)__builtin_ctz(word);
}

/* The bits of a word that lie in [first, end), which must touch it. */
static inline uint32_t rt_word_mask(uint32_t word, uint32_t first, uint32_t end) {
    const uint32_t from_first = first > word * 32 ? UINT32_MAX << (first % 32) : UINT32_MAX;
    return end < (word + 1) * 32 ? from_first & ((1U << (end % 32)) - 1) : from_first;
}

void rt_bits_fill(uint32_t *bits, rt_run run, bool value);

/* The first bit in [first, end) that has the value, or else `end`. */
uint32_t rt_bits_find(const uint32_t *bits, uint32_t first, uint32_t end, bool value);

/* The first run of bits in [first, end) that have the value. It is empty if there is none. */
rt_run rt_bits_find_run(const uint32_t *bits, uint32_t first, uint32_t end, bool value);

/* The run, less the clear bits at its end. */
rt_run rt_bits_trim(const uint32_t *bits, rt_run run);

static inline uint32_t rt_run_end(rt_run run) {
    return run.first + run.count;
}

/* Adds rows above all that the set has. */
static inline void rt_rows_append(rt_rows *rows, rt_run run) {
    if (rows->run_count > 0 && rt_run_end(rows->runs[rows->run_count - 1]) == run.first) {
        rows->runs[rows->run_count - 1].count += run.count;
    } else {
        rows->runs[rows->run_count++] = run;
    }
    rows->row_count += run.count;
}

/* Runs are never adjacent, so there is at most one for every two rows. */
static inline uint32_t rt_runs_bytes(uint32_t row_count) {
    return (row_count / 2 + 1) * (uint32_t)sizeof(rt_run);
}

#endif
