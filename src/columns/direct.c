/* The commonest jobs, on columns of one four-byte type, four values at a time. */

#include "paths.h"

#include <retick/math.h>
#include <string.h>

typedef float f32x4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef uint32_t u32x4 __attribute__((vector_size(16), aligned(4), may_alias));
typedef double f64x4 __attribute__((vector_size(32)));

enum {
    LANES = 4,
    /* In shorter runs, a call for each costs more than it saves. */
    LONG_RUN_ROWS = 64,
    /* Up to this, a product with any 32-bit integer is exact in a double. */
    MAX_EXACT_FACTOR = 1 << 21,
};

/* Runs `four` at `i` for each four elements of the job, and `one` for each that is left at the end of a run.
 */
#define EACH_ELEMENT(four, one)                                        \
    for (uint32_t run = 0; run < rows->run_count; run++) {             \
        const rt_run elements = rt_job_elements(job, rows->runs[run]); \
        const size_t end = (size_t)elements.first + elements.count;    \
        size_t i = elements.first;                                     \
        for (; i + LANES <= end; i += LANES) {                         \
            four;                                                      \
        }                                                              \
        _Pragma("GCC unroll 1") for (; i < end; i++) {                 \
            one;                                                       \
        }                                                              \
    }

#define FOUR(vector, column) (*(vector *)((column) + i))

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators
#define DEFINE_ARITHMETIC(name, scalar, vector, sign, constant)                                              \
    static void name(const rt_column_job *job, const rt_rows *rows) {                                        \
        scalar *out = job->out.data;                                                                         \
        scalar *a = job->a.data;                                                                             \
        scalar *b = job->b.data;                                                                             \
        if (b != NULL) {                                                                                     \
            EACH_ELEMENT(FOUR(vector, out) = FOUR(vector, a) sign FOUR(vector, b), out[i] = a[i] sign b[i]); \
        } else {                                                                                             \
            const scalar value = constant;                                                                   \
            EACH_ELEMENT(FOUR(vector, out) = FOUR(vector, a) sign value, out[i] = a[i] sign value);          \
        }                                                                                                    \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* A double has so many more bits than a float that rounding to one first changes none of these results. */
DEFINE_ARITHMETIC(add_floats, float, f32x4, +, (float)job->b.constant)
DEFINE_ARITHMETIC(multiply_floats, float, f32x4, *, (float)job->b.constant)
DEFINE_ARITHMETIC(subtract_floats, float, f32x4, -, (float)job->b.constant)
DEFINE_ARITHMETIC(add_words, uint32_t, u32x4, +, (uint32_t)(int32_t)job->b.constant)
DEFINE_ARITHMETIC(multiply_words, uint32_t, u32x4, *, (uint32_t)(int32_t)job->b.constant)

#define WIDE_FOUR(column) __builtin_convertvector(FOUR(f32x4, column), f64x4)

/* As in `x += velocity * seconds`. The product must not be rounded to a float. */
static void multiply_add_floats(const rt_column_job *job, const rt_rows *rows) {
    float *out = job->out.data;
    float *a = job->a.data;
    float *c = job->c.data;
    const double b = job->b.constant;
    EACH_ELEMENT(FOUR(f32x4, out) = __builtin_convertvector(WIDE_FOUR(a) * b + WIDE_FOUR(c), f32x4),
                 out[i] = (float)((double)a[i] * b + (double)c[i]));
}

/* As in `velocity *= 0.98`, where the factor is not a float. */
static void scale_floats(const rt_column_job *job, const rt_rows *rows) {
    float *out = job->out.data;
    float *a = job->a.data;
    const double b = job->b.constant;
    EACH_ELEMENT(FOUR(f32x4, out) = __builtin_convertvector(WIDE_FOUR(a) * b, f32x4),
                 out[i] = (float)((double)a[i] * b));
}

static bool has_long_runs(const rt_rows *rows) {
    return rows->row_count / LONG_RUN_ROWS >= rows->run_count;
}

static void copy_words(const rt_column_job *job, const rt_rows *rows) {
    uint32_t *out = job->out.data;
    uint32_t *a = job->a.data;
    if (!has_long_runs(rows)) {
        EACH_ELEMENT(FOUR(u32x4, out) = FOUR(u32x4, a), out[i] = a[i]);
        return;
    }
    for (uint32_t run = 0; run < rows->run_count; run++) {
        const rt_run elements = rt_job_elements(job, rows->runs[run]);
        memmove(out + elements.first, a + elements.first, elements.count * sizeof *out);
    }
}

#define SWAP(type, left, right) \
    const type kept = (left);   \
    (left) = (right);           \
    (right) = kept

static void swap_words(const rt_column_job *job, const rt_rows *rows) {
    uint32_t *out = job->out.data;
    uint32_t *a = job->a.data;
    EACH_ELEMENT(SWAP(u32x4, FOUR(u32x4, out), FOUR(u32x4, a)), SWAP(uint32_t, out[i], a[i]));
}

static void take_sines(const rt_column_job *job, const rt_rows *rows) {
    for (uint32_t run = 0; run < rows->run_count; run++) {
        const rt_run elements = rt_job_elements(job, rows->runs[run]);
        (job->operation == RT_OP_SIN ? rt_sin_f32 : rt_cos_f32)(
            (float *)job->out.data + elements.first, (float *)job->a.data + elements.first, elements.count);
    }
}

typedef void loop(const rt_column_job *job, const rt_rows *rows);

static loop *float_loop(const rt_column_job *job, const rt_rows *rows) {
    const bool b_is_float = job->b.data != NULL || (double)(float)job->b.constant == job->b.constant;
    switch (job->operation) {
    case RT_OP_ADD:
        return b_is_float ? add_floats : NULL;
    case RT_OP_SUBTRACT:
        return b_is_float ? subtract_floats : NULL;
    case RT_OP_MULTIPLY:
        return b_is_float ? multiply_floats : scale_floats;
    case RT_OP_MULTIPLY_ADD:
        return job->b.data == NULL && job->c.data != NULL ? multiply_add_floats : NULL;
    case RT_OP_SIN:
    case RT_OP_COS:
        return has_long_runs(rows) ? take_sines : NULL;
    default:
        return NULL;
    }
}

static loop *integer_loop(const rt_column_job *job) {
    const double constant = job->b.constant;
    const bool b_is_small =
        job->b.data == NULL && __builtin_fabs(constant) <= MAX_EXACT_FACTOR && (int32_t)constant == constant;
    if (job->operation == RT_OP_ADD && (b_is_small || job->b.data != NULL)) return add_words;
    return job->operation == RT_OP_MULTIPLY && b_is_small ? multiply_words : NULL;
}

static bool fits(const rt_number_column *operand, rt_type type) {
    return operand->data == NULL || operand->type == type;
}

static loop *find_loop(const rt_column_job *job, const rt_rows *rows) {
    const rt_type type = job->out.type;
    if (rt_type_bytes(type) != sizeof(uint32_t) || job->a.data == NULL) return NULL;
    if (!fits(&job->a, type) || !fits(&job->b, type) || !fits(&job->c, type)) return NULL;
    if (job->operation == RT_OP_COPY) return copy_words;
    if (job->operation == RT_OP_SWAP) return swap_words;
    if (type == RT_FLOAT32) return float_loop(job, rows);
    return type == RT_FIX16 ? NULL : integer_loop(job);
}

bool rt_columns_apply_directly(const rt_column_job *job, const rt_rows *rows) {
    loop *found = find_loop(job, rows);
    if (found != NULL) found(job, rows);
    return found != NULL;
}
