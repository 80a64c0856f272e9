#include "bits.h"

void rt_bits_fill(uint32_t *bits, rt_run run, bool value) {
    const uint32_t end = rt_run_end(run);
    for (uint32_t word = run.first / 32; word < rt_words_for(end); word++) {
        const uint32_t mask = rt_word_mask(word, run.first, end);
        bits[word] = value ? bits[word] | mask : bits[word] & ~mask;
    }
}

uint32_t rt_bits_find(const uint32_t *bits, uint32_t first, uint32_t end, bool value) {
    const uint32_t flip = value ? 0 : UINT32_MAX;
    for (uint32_t at = first; at < end; at = (at | 31) + 1) {
        const uint32_t wanted = (bits[at / 32] ^ flip) >> (at % 32);
        if (wanted != 0) return rt_min(at + rt_lowest_bit(wanted), end);
    }
    return end;
}

rt_run rt_bits_find_run(const uint32_t *bits, uint32_t first, uint32_t end, bool value) {
    const uint32_t start = rt_bits_find(bits, first, end, value);
    return (rt_run){start, rt_bits_find(bits, start, end, !value) - start};
}

rt_run rt_bits_trim(const uint32_t *bits, rt_run run) {
    const uint32_t end = rt_run_end(run);
    for (uint32_t word = rt_words_for(end); word-- > run.first / 32;) {
        const uint32_t set = bits[word] & rt_word_mask(word, run.first, end);
        if (set != 0) return (rt_run){run.first, word * 32 + 32 - (uint32_t)__builtin_clz(set) - run.first};
    }
    return (rt_run){run.first, 0};
}

void rt_rows_list(const rt_rows *rows, int32_t *out) {
    for (uint32_t i = 0; i < rows->run_count; i++) {
        const rt_run run = rows->runs[i];
        for (uint32_t offset = 0; offset < run.count; offset++) out[offset] = (int32_t)(run.first + offset);
        out += run.count;
    }
}
