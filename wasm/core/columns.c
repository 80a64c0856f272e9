/* The layout that bindings/world/column-job.ts writes. */

#include <retick/columns.h>
#include <stddef.h>

#ifdef __wasm32__
_Static_assert(offsetof(rt_number_column, constant) == 8 && offsetof(rt_column_job, operation) == 64 &&
                   sizeof(rt_column_job) == 72,
               "column-job.ts");
#endif
