#include "numbers.h"

#include <math.h>

static const double FIX16_ONE = 65536;

__attribute__((noinline)) double rt_number_convert(const rt_number_column *column, uint32_t row) {
    const void *data = column->data;
    switch (column->type) {
    case RT_INT8:
        return ((const int8_t *)data)[row];
    case RT_INT16:
        return ((const int16_t *)data)[row];
    case RT_INT32:
        return ((const int32_t *)data)[row];
    case RT_UINT16:
        return ((const uint16_t *)data)[row];
    case RT_UINT32:
        return ((const uint32_t *)data)[row];
    case RT_FLOAT32:
        return ((const float *)data)[row];
    case RT_FLOAT64:
        return ((const double *)data)[row];
    case RT_FIX16:
        return ((const int32_t *)data)[row] / FIX16_ONE;
    default:
        return ((const uint8_t *)data)[row];
    }
}

__attribute__((noinline)) void rt_number_write(const rt_number_column *column, uint32_t row, double value) {
    if (!column->data) {
        return;
    }
    if (column->type == RT_FLOAT32) {
        ((float *)column->data)[row] = (float)value;
    } else if (column->type == RT_FLOAT64) {
        ((double *)column->data)[row] = value;
    } else if (column->type == RT_FIX16) {
        const double raw = floor(value * FIX16_ONE + 0.5);
        ((int32_t *)column->data)[row] = raw >= INT32_MAX  ? INT32_MAX
                                         : raw > INT32_MIN ? (int32_t)raw
                                                           : INT32_MIN;
    }
}

double rt_number_fixed_step(const rt_number_column *column) {
    return column->type == RT_FIX16 ? 1 / FIX16_ONE : 0;
}
