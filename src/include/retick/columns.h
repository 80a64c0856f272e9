#ifndef RETICK_COLUMNS_H
#define RETICK_COLUMNS_H

/*
 * Arithmetic on whole columns. Each result has the bits that JavaScript gives for the same expression: it is
 * worked out in doubles, and then stored as a typed array would store it. If `out` is fix16, every column
 * must be, constants are raw, and the functions are those of `retick/fix16.h`.
 */

#include <retick/number_column.h>
#include <retick/world.h>

typedef enum rt_operation {
    RT_OP_COPY,         /* a */
    RT_OP_SWAP,         /* Exchanges `out` and `a`, which have one type. */
    RT_OP_ADD,          /* a + b */
    RT_OP_SUBTRACT,     /* a - b */
    RT_OP_MULTIPLY,     /* a * b */
    RT_OP_DIVIDE,       /* a / b */
    RT_OP_MULTIPLY_ADD, /* a * b + c */
    RT_OP_CLAMP,        /* min(max(a, b), c) */
    RT_OP_SIN,          /* sin(a) */
    RT_OP_COS,          /* cos(a) */
    RT_OP_ATAN2,        /* atan2(a, b) */
    RT_OP_LENGTH,       /* hypot(a, b), which fix16 lacks. */
} rt_operation;

/* Leave an operand that the operation does not use zero. `out` may be one of the operands. */
typedef struct rt_column_job {
    rt_number_column out, a, b, c;
    rt_operation operation;
    uint32_t length; /* The elements in a row of each column. */
} rt_column_job;

RT_EXPORT rt_error rt_columns_apply(const rt_column_job *job, const rt_rows *rows);

#endif
