// The steps, beside rt_diff_rows, that turn a component's columns into ranges to upload to a GPU.
//
// A mirror keeps a shadow of each column, which is what the GPU holds, and compares. Nothing has to report a
// write, so a rollback or a loaded state dirties exactly what it changed. Sets of rows are bitsets of 32-bit
// words.
#ifndef RETICK_MIRROR_H
#define RETICK_MIRROR_H

#include <stdint.h>

#include "retick/world.h"

// Up to this many runs of dirty rows are uploaded exactly. With more, a write costs more than a small gap.
enum { RT_MIRROR_EXACT_RUNS = 4 };

typedef struct rt_upload_plan {
    uint32_t dirty_rows;
    uint32_t range_count;
    rt_run ranges[]; // room for half the rows, rounded up
} rt_upload_plan;

// Like rt_diff_rows, for a column that holds the entity's version where a row has the component and 0
// elsewhere.
RT_EXPORT void rt_mirror_diff_versions(const rt_world *world, uint32_t component, uint32_t *shadow,
                                       uint32_t first_row, uint32_t row_count, uint32_t *changed);

// rt_diff_rows for the `marked` rows below `end_row`.
RT_EXPORT void rt_mirror_diff_marked(const void *column, void *shadow, uint32_t type, uint32_t length,
                                     const uint32_t *marked, uint32_t end_row, uint32_t *changed);

// Copies a field's `dirty` rows into interleaved records. Both sizes are multiples of 4.
RT_EXPORT void rt_mirror_pack(const void *shadow, uint32_t field_bytes, void *first_record_field,
                              uint32_t stride_bytes, const uint32_t *dirty, uint32_t end_row);

// Empties `dirty` into ascending ranges, bridging gaps of up to `gap_rows` if there are many.
RT_EXPORT void rt_mirror_plan(uint32_t *dirty, uint32_t end_row, uint32_t gap_rows, rt_upload_plan *plan);

#endif
