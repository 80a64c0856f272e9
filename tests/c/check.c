#include "check.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// A check inside a loop can fail a million times.
enum { MAX_PRINTED_FAILURES = 20 };

static uint64_t check_count;
static uint64_t failure_count;

static bool record(bool held, const char *file, int line, const char *format, ...) {
    check_count++;
    if (held || ++failure_count > MAX_PRINTED_FAILURES) return held;
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return false;
}

bool check_true(bool held, const char *text, const char *file, int line) {
    return record(held, file, line, "%s is false", text);
}

bool check_equal(int64_t actual, int64_t expected, const char *text, const char *file, int line) {
    return record(actual == expected, file, line,
                  "%s is %" PRId64 " (0x%" PRIx64 "), not %" PRId64 " (0x%" PRIx64 ")", text, actual,
                  (uint64_t)actual, expected, (uint64_t)expected);
}

bool check_same(double actual, double expected, const char *text, const char *file, int line) {
    bool same =
        isnan(expected) ? isnan(actual) != 0 : actual == expected && !signbit(actual) == !signbit(expected);
    return record(same, file, line, "%s is %.17g (%a), not %.17g (%a)", text, actual, actual, expected,
                  expected);
}

bool check_near(double actual, double expected, double tolerance, const char *text, const char *file,
                int line) {
    return record(fabs(actual - expected) <= tolerance, file, line, "%s is %.17g, not within %g of %.17g",
                  text, actual, tolerance, expected);
}

bool check_bytes(const void *actual, const void *expected, size_t size, const char *text, const char *file,
                 int line) {
    const uint8_t *actual_bytes = actual;
    const uint8_t *expected_bytes = expected;
    size_t offset = 0;
    while (offset < size && actual_bytes[offset] == expected_bytes[offset]) offset++;
    return record(offset == size, file, line, "%s differs at byte %zu of %zu", text, offset, size);
}

void check_abort(const char *text, const char *file, int line) {
    check_true(false, text, file, line);
    exit(EXIT_FAILURE);
}

void check_run(void (*test)(void), const char *name) {
    uint64_t failures_before = failure_count;
    test();
    fprintf(stderr, "%s %s\n", failure_count == failures_before ? "ok  " : "FAIL", name);
}

int check_report(void) {
    fprintf(stderr, "%" PRIu64 " checks, %" PRIu64 " failed\n", check_count, failure_count);
    return check_count > 0 && failure_count == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
