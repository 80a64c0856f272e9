#ifndef RETICK_SCENE_NUMBERS_H
#define RETICK_SCENE_NUMBERS_H

// The scene's view of a column: a fix16 is the number that it stands for, and float32, the usual type, needs
// no call.

#include <stddef.h>

#include "world/conversion.h"

static inline uint8_t *rt_number_cell(const rt_number_column *column, uint32_t row) {
    return (uint8_t *)column->data + (size_t)row * rt_type_bytes(column->type);
}

// Only float32, float64 and fix16 columns can be written; fix16 rounds to nearest and saturates.
void rt_number_write(const rt_number_column *column, uint32_t row, double value);

// The gap between neighbouring values of a fix16 column, and 0 for any other.
double rt_number_fixed_step(const rt_number_column *column);

static inline double rt_number_read(const rt_number_column *column, uint32_t row) {
    if (!column->data) {
        return column->constant;
    }
    return column->type == RT_FLOAT32 ? ((const float *)column->data)[row]
                                      : rt_value_meaning(rt_number_cell(column, row), column->type);
}

#endif
