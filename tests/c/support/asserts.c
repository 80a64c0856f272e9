#include "invariants/assert.h"

#include <stdio.h>
#include <stdlib.h>

void rt_assert_failed(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: the core asserts %s\n", file, line, condition);
    abort();
}
