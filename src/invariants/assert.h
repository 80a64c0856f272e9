#ifndef RETICK_INVARIANTS_ASSERT_H
#define RETICK_INVARIANTS_ASSERT_H

/*
 * Asserts state what only a bug in the core can break; bad input gets an `rt_error`. They are compiled only
 * with RETICK_ASSERTS, which the C tests and the fuzzers have. Elsewhere the condition is not evaluated.
 */

/* The core does no I/O, so a program that has asserts defines this. */
_Noreturn void rt_assert_failed(const char *condition, const char *file, int line);

#ifdef RETICK_ASSERTS
#define RT_ASSERT(condition) ((condition) ? (void)0 : rt_assert_failed(#condition, __FILE__, __LINE__))
#else
#define RT_ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif
