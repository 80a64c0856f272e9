/* Any job: gather a batch of each operand as doubles, work on those, and scatter the results. */

#include "paths.h"
#include "world/bits.h"
#include "world/conversion.h"

#include <retick/fix16.h>
#include <retick/math.h>

enum { BATCH_VALUES = 256 };

/* Pieces of runs, in elements. Short runs share a batch, so that they too are worked on in SIMD. */
typedef struct batch {
    rt_run pieces[BATCH_VALUES];
    uint32_t piece_count, value_count;
} batch;

static void gather(double *values, const rt_number_column *column, const batch *work) {
    rt_values_gather(values, column, work->pieces, work->piece_count);
}

static void scatter(const double *values, const rt_number_column *column, const batch *work) {
    rt_values_scatter(values, column, work->pieces, work->piece_count);
}

/* As JavaScript's Math.min and Math.max do, these keep NaN and put -0 below 0. */
static double clamp(double value, double lowest, double highest) {
#ifdef __wasm__
    return __builtin_wasm_min_f64(__builtin_wasm_max_f64(value, lowest), highest);
#else
    if (__builtin_isnan(value) || __builtin_isnan(lowest) || __builtin_isnan(highest))
        return __builtin_nan("");
    if (lowest > value || (lowest == value && __builtin_signbit(value))) value = lowest;
    return highest < value || (highest == value && __builtin_signbit(highest)) ? highest : value;
#endif
}

#define EACH_VALUE(result)                                \
    for (size_t i = 0; i < count; i++) out[i] = (result); \
    break

static void compute(rt_operation operation, double *restrict out, const double *a, const double *b,
                    const double *c, size_t count) {
    switch (operation) {
    case RT_OP_ADD:
        EACH_VALUE(a[i] + b[i]);
    case RT_OP_SUBTRACT:
        EACH_VALUE(a[i] - b[i]);
    case RT_OP_MULTIPLY:
        EACH_VALUE(a[i] * b[i]);
    case RT_OP_DIVIDE:
        EACH_VALUE(a[i] / b[i]);
    case RT_OP_MULTIPLY_ADD:
        EACH_VALUE(a[i] * b[i] + c[i]);
    case RT_OP_CLAMP:
        EACH_VALUE(clamp(a[i], b[i], c[i]));
    case RT_OP_SIN:
    case RT_OP_COS:
        (operation == RT_OP_SIN ? rt_sin_f64 : rt_cos_f64)(out, a, count);
        break;
    case RT_OP_ATAN2:
    case RT_OP_LENGTH:
        (operation == RT_OP_ATAN2 ? rt_atan2_f64 : rt_length_f64)(out, a, b, count);
        break;
    default:
        EACH_VALUE(a[i]);
    }
}

static rt_fix16 compute_fix16(rt_operation operation, rt_fix16 a, rt_fix16 b, rt_fix16 c) {
    switch (operation) {
    case RT_OP_ADD:
        return rt_fix16_add(a, b);
    case RT_OP_SUBTRACT:
        return rt_fix16_sub(a, b);
    case RT_OP_MULTIPLY:
        return rt_fix16_mul(a, b);
    case RT_OP_DIVIDE:
        return rt_fix16_div(a, b);
    case RT_OP_MULTIPLY_ADD:
        return rt_fix16_add(rt_fix16_mul(a, b), c);
    case RT_OP_CLAMP:
        return (rt_fix16)clamp(a, b, c);
    case RT_OP_SIN:
        return rt_fix16_sin(a);
    case RT_OP_COS:
        return rt_fix16_cos(a);
    case RT_OP_ATAN2:
        return rt_fix16_atan2(a, b);
    default:
        return a;
    }
}

static void load(double *values, const rt_number_column *operand, const batch *work) {
    const double constant = operand->constant;
    if (operand->data != NULL) gather(values, operand, work);
    for (size_t i = 0; operand->data == NULL && i < work->value_count; i++) values[i] = constant;
}

// NOLINTBEGIN(clang-analyzer-core.*): it cannot see that the pieces add up to `value_count`
__attribute__((noinline)) static void run_batch(const rt_column_job *job, const batch *work) {
    double a[BATCH_VALUES], b[BATCH_VALUES], c[BATCH_VALUES], out[BATCH_VALUES];
    if (job->operation == RT_OP_SWAP) {
        gather(a, &job->a, work);
        gather(out, &job->out, work);
        scatter(a, &job->out, work);
        scatter(out, &job->a, work);
        return;
    }
    load(a, &job->a, work);
    load(b, &job->b, work);
    load(c, &job->c, work);
    if (job->out.type != RT_FIX16) compute(job->operation, out, a, b, c, work->value_count);
    for (size_t i = 0; job->out.type == RT_FIX16 && i < work->value_count; i++) {
        out[i] = compute_fix16(job->operation, (rt_fix16)rt_wrap(a[i]), (rt_fix16)rt_wrap(b[i]),
                               (rt_fix16)rt_wrap(c[i]));
    }
    scatter(out, &job->out, work);
}
// NOLINTEND(clang-analyzer-core.*)

void rt_columns_apply_widened(const rt_column_job *job, const rt_rows *rows) {
    batch work;
    work.piece_count = work.value_count = 0;
    for (uint32_t run = 0; run < rows->run_count; run++) {
        for (rt_run left = rt_job_elements(job, rows->runs[run]); left.count > 0;) {
            const uint32_t taken = rt_min(left.count, BATCH_VALUES - work.value_count);
            work.pieces[work.piece_count++] = (rt_run){left.first, taken};
            work.value_count += taken;
            left = (rt_run){left.first + taken, left.count - taken};
            if (work.value_count < BATCH_VALUES) continue;
            run_batch(job, &work);
            work.piece_count = work.value_count = 0;
        }
    }
    if (work.value_count > 0) run_batch(job, &work);
}
