/* The one conversion between a stored number and a double: for one value, and in loops that vectorise. */

#include "conversion.h"

#include <retick/fix16.h>
#include <string.h>

/* Each does `USE` with the C type that an `rt_type` is read or written as, and for a write with what
 * fits a double to it. `USE` must return. */
// clang-format off
#define AS_READ(type, USE)                      \
    switch (type) {                             \
    case RT_FLOAT32: USE(float);                \
    case RT_FLOAT64: USE(double);               \
    case RT_INT8: USE(int8_t);                  \
    case RT_INT16: USE(int16_t);                \
    case RT_INT32: case RT_FIX16: USE(int32_t); \
    case RT_UINT16: USE(uint16_t);              \
    case RT_UINT32: USE(uint32_t);              \
    default: USE(uint8_t);                      \
    }

#define AS_WRITTEN(type, USE)                                             \
    switch (type) {                                                       \
    case RT_FLOAT32: USE(float, (float));                                 \
    case RT_FLOAT64: USE(double, (double));                               \
    case RT_INT16: case RT_UINT16: USE(uint16_t, rt_wrap);                \
    case RT_INT32: case RT_UINT32: case RT_FIX16: USE(uint32_t, rt_wrap); \
    default: USE(uint8_t, rt_wrap);                                       \
    }
// clang-format on

#define READ_ONE(c_type)                    \
    {                                       \
        c_type stored;                      \
        memcpy(&stored, at, sizeof stored); \
        return stored;                      \
    }

#define WRITE_ONE(c_type, fit)                    \
    {                                             \
        const c_type stored = (c_type)fit(value); \
        memcpy(at, &stored, sizeof stored);       \
        return;                                   \
    }

static inline double read_one(const uint8_t *at, uint32_t type) {
    AS_READ(type, READ_ONE)
}

__attribute__((noinline)) double rt_value_read(const uint8_t *at, uint32_t type) {
    return read_one(at, type);
}

__attribute__((noinline)) double rt_value_meaning(const uint8_t *at, uint32_t type) {
    return type == RT_FIX16 ? read_one(at, RT_FIX16) / RT_FIX16_ONE : read_one(at, type);
}

__attribute__((noinline)) void rt_value_write(uint8_t *at, uint32_t type, double value) {
    AS_WRITTEN(type, WRITE_ONE)
}

/* Runs `statement` with `cells` and `values` at each run in turn, and `i` at each of its elements. */
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define EACH_CELL(c_type, statement)                                  \
    for (const rt_run *run = runs; run < runs + run_count; run++) {   \
        c_type *restrict cells = (c_type *)column->data + run->first; \
        const size_t count = run->count;                              \
        for (size_t i = 0; i < count; i++) (statement);               \
        values += count;                                              \
    }                                                                 \
    return
// NOLINTEND(bugprone-macro-parentheses)

#define READ_RUNS(c_type) EACH_CELL(c_type, values[i] = cells[i])
#define WRITE_RUNS(c_type, fit) EACH_CELL(c_type, cells[i] = (c_type)fit(values[i]))

__attribute__((noinline)) void rt_values_gather(double *restrict values, const rt_number_column *column,
                                                const rt_run *runs, uint32_t run_count) {
    AS_READ(column->type, READ_RUNS)
}

__attribute__((noinline)) void rt_values_scatter(const double *restrict values,
                                                 const rt_number_column *column, const rt_run *runs,
                                                 uint32_t run_count) {
    AS_WRITTEN(column->type, WRITE_RUNS)
}
