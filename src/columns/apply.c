#include "paths.h"

static bool agrees_on_fix16(const rt_column_job *job, const rt_number_column *operand) {
    return operand->data == NULL || (operand->type == RT_FIX16) == (job->out.type == RT_FIX16);
}

static bool types_fit(const rt_column_job *job) {
    if (job->operation == RT_OP_SWAP) return job->a.data != NULL && job->a.type == job->out.type;
    if (job->operation == RT_OP_LENGTH && job->out.type == RT_FIX16) return false;
    return agrees_on_fix16(job, &job->a) && agrees_on_fix16(job, &job->b) && agrees_on_fix16(job, &job->c);
}

rt_error rt_columns_apply(const rt_column_job *job, const rt_rows *rows) {
    if (job->out.data == NULL || !types_fit(job)) return RT_ERROR_COLUMN_TYPES;
    if (!rt_columns_apply_directly(job, rows)) rt_columns_apply_widened(job, rows);
    return RT_OK;
}
