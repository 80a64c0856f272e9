#ifndef RETICK_EXPORT_H
#define RETICK_EXPORT_H

/*
 * Marks the functions that TypeScript calls, by the module that exports them. Only `npm run build:wasm` sees
 * the marks, when it has the compiler list them.
 */
#ifdef RT_LISTING_EXPORTS
#define RT_EXPORT __attribute__((section("core")))
#define RT_EXPORT_MATH __attribute__((section("math")))
#define RT_EXPORT_HOST __attribute__((section("host"))) /* Only a module with a game's systems has these. */
#else
#define RT_EXPORT
#define RT_EXPORT_MATH
#define RT_EXPORT_HOST
#endif

#endif
