// A game's column of numbers, as the scene queries read it.
#ifndef RETICK_NUMBER_COLUMN_H
#define RETICK_NUMBER_COLUMN_H

#include "retick/description.h"

// One number per row. With no `data`, every row has the value `constant`.
typedef struct rt_number_column {
    void *data;
    rt_type type;
    double constant;
} rt_number_column;

#endif
