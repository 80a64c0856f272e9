#include "asserts.h"

#include "invariants/assert.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf escape;
static bool expected;
static const char *failure;

void rt_assert_failed(const char *condition, const char *file, int line) {
    failure = condition;
    if (expected) longjmp(escape, 1);
    fprintf(stderr, "%s:%d: the core asserts %s\n", file, line, condition);
    abort();
}

const char *failed_assert(void (*work)(rt_world *world), rt_world *world) {
    failure = "";
    expected = true;
    if (setjmp(escape) == 0) work(world);
    expected = false;
    return failure;
}
