// Left to itself, -O3 copies the kernels into every caller, and the math module outgrows its size budget.
#ifndef RETICK_MATH_INLINING_H
#define RETICK_MATH_INLINING_H

#define KERNEL static inline __attribute__((always_inline))
// For a rare path, or code that a module should hold only once.
#define OUT_OF_LINE __attribute__((noinline))
#define KEEP_ROLLED _Pragma("GCC unroll 1")

#endif
