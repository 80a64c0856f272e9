#include "numbers.h"

#include <math.h>

#include "retick/fix16.h"

__attribute__((noinline)) void rt_number_write(const rt_number_column *column, uint32_t row, double value) {
    if (!column->data) {
        return;
    }
    if (column->type == RT_FLOAT32) {
        ((float *)column->data)[row] = (float)value;
    } else if (column->type == RT_FLOAT64) {
        rt_value_write(rt_number_cell(column, row), RT_FLOAT64, value);
    } else if (column->type == RT_FIX16) {
        const double raw = floor(value * RT_FIX16_ONE + 0.5);
        const double saturated = raw >= INT32_MAX ? INT32_MAX : raw > INT32_MIN ? raw : INT32_MIN;
        rt_value_write(rt_number_cell(column, row), RT_FIX16, saturated);
    }
}

double rt_number_fixed_step(const rt_number_column *column) {
    return column->type == RT_FIX16 ? 1.0 / RT_FIX16_ONE : 0;
}
