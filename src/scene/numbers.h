#ifndef RETICK_SCENE_NUMBERS_H
#define RETICK_SCENE_NUMBERS_H

#include <stdint.h>

#include "retick/number_column.h"

double rt_number_convert(const rt_number_column *column, uint32_t row);

// Only float32, float64 and fix16 columns can be written; fix16 rounds to nearest and saturates.
void rt_number_write(const rt_number_column *column, uint32_t row, double value);

// The gap between neighbouring values of a fix16 column, and 0 for any other.
double rt_number_fixed_step(const rt_number_column *column);

static inline double rt_number_read(const rt_number_column *column, uint32_t row) {
    if (!column->data) {
        return column->constant;
    }
    return column->type == RT_FLOAT32 ? ((const float *)column->data)[row] : rt_number_convert(column, row);
}

#endif
