#ifndef RETICK_COLUMNS_PATHS_H
#define RETICK_COLUMNS_PATHS_H

/* The two ways to do a job, which give the same bits. */

#include <retick/columns.h>
#include <stddef.h>

/* Works in the columns' own type. False, with nothing done, unless it has an exact loop for the job. */
bool rt_columns_apply_directly(const rt_column_job *job, const rt_rows *rows);

/* Works on copies of the values as doubles, so it takes any job. */
void rt_columns_apply_widened(const rt_column_job *job, const rt_rows *rows);

/* The elements that a run of rows has in each of a job's columns. */
static inline rt_run rt_job_elements(const rt_column_job *job, rt_run rows) {
    return (rt_run){rows.first * job->length, rows.count * job->length};
}

#endif
