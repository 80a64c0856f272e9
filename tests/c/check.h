// The C tests' assertions. A failed check prints its place and values, and the test goes on.
//
//   static void adds(void) { CHECK_EQ(1 + 1, 2); }
//   int main(void) { RUN(adds); return check_report(); }
#ifndef RETICK_TESTS_CHECK_H
#define RETICK_TESTS_CHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each CHECK evaluates its arguments once and gives whether it held.
#define CHECK(condition) check_true((condition), #condition, __FILE__, __LINE__)
// Integers and enums of any width.
#define CHECK_EQ(actual, expected) \
    check_equal((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
// Floating-point values with the same bits; any NaN equals any other.
#define CHECK_SAME(actual, expected) check_same((actual), (expected), #actual, __FILE__, __LINE__)
#define CHECK_NEAR(actual, expected, tolerance) \
    check_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)
#define CHECK_BYTES(actual, expected, size) \
    check_bytes((actual), (expected), (size), #actual, __FILE__, __LINE__)

// Ends the program if the condition fails, for what the rest of a test cannot do without.
#define REQUIRE(condition) ((condition) ? (void)0 : check_abort(#condition, __FILE__, __LINE__))

#define RUN(test) check_run((test), #test)

// The exit code for main: zero if at least one check ran and none failed.
int check_report(void);

bool check_true(bool held, const char *text, const char *file, int line);
bool check_equal(int64_t actual, int64_t expected, const char *text, const char *file, int line);
bool check_same(double actual, double expected, const char *text, const char *file, int line);
bool check_near(double actual, double expected, double tolerance, const char *text, const char *file,
                int line);
bool check_bytes(const void *actual, const void *expected, size_t size, const char *text, const char *file,
                 int line);
_Noreturn void check_abort(const char *text, const char *file, int line);
void check_run(void (*test)(void), const char *name);

#endif
