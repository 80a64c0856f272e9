#include "retick/mirror.h"

#include <stddef.h>

#include "retick/components.h"
#include "retick/diff.h"
#include "retick/entities.h"
#include "world/bits.h"

void rt_mirror_diff_versions(const rt_world *world, uint32_t component, uint32_t *shadow, uint32_t first_row,
                             uint32_t row_count, uint32_t *changed) {
    const uint32_t *presence = rt_component_presence(world, component);
    const uint32_t *versions = rt_entity_versions(world);
    for (uint32_t row = first_row; row < first_row + row_count; row++) {
        const uint32_t version = versions[row] & -((presence[row / 32] >> row % 32) & 1);
        if (version == shadow[row]) continue;
        shadow[row] = version;
        changed[row / 32] |= 1U << row % 32;
    }
}

// The run of set bits that follows `previous`; an empty one at the end.
static rt_run next_run(const uint32_t *bits, rt_run previous, uint32_t end_row) {
    return rt_bits_find_run(bits, rt_run_end(previous), end_row, true);
}

void rt_mirror_diff_marked(const void *column, void *shadow, uint32_t type, uint32_t length,
                           const uint32_t *marked, uint32_t end_row, uint32_t *changed) {
    for (rt_run run = {0}; (run = next_run(marked, run, end_row)).count > 0;) {
        rt_diff_rows(column, shadow, type, length, run.first, run.count, changed);
    }
}

void rt_mirror_pack(const void *shadow, uint32_t field_bytes, void *first_record_field, uint32_t stride_bytes,
                    const uint32_t *dirty, uint32_t end_row) {
    const size_t field_words = field_bytes / 4;
    const size_t stride_words = stride_bytes / 4;
    for (rt_run run = {0}; (run = next_run(dirty, run, end_row)).count > 0;) {
        for (size_t word = 0; word < field_words; word++) {
            for (size_t row = run.first; row < run.first + run.count; row++) {
                ((uint32_t *)first_record_field)[row * stride_words + word] =
                    ((const uint32_t *)shadow)[row * field_words + word];
            }
        }
    }
}

static uint32_t bridge_gaps(rt_run *ranges, uint32_t count, uint32_t gap_rows) {
    rt_run *last = ranges;
    for (const rt_run *next = ranges + 1; next < ranges + count; next++) {
        if (next->first - (last->first + last->count) <= gap_rows) {
            last->count = next->first + next->count - last->first;
        } else {
            *++last = *next;
        }
    }
    return (uint32_t)(last - ranges) + 1;
}

void rt_mirror_plan(uint32_t *dirty, uint32_t end_row, uint32_t gap_rows, rt_upload_plan *plan) {
    uint32_t count = 0;
    plan->dirty_rows = 0;
    for (rt_run run = {0}; (run = next_run(dirty, run, end_row)).count > 0;) {
        plan->ranges[count++] = run;
        plan->dirty_rows += run.count;
    }
    plan->range_count = count > RT_MIRROR_EXACT_RUNS ? bridge_gaps(plan->ranges, count, gap_rows) : count;
    for (uint32_t word = 0; word * 32 < end_row; word++) dirty[word] = 0;
}
