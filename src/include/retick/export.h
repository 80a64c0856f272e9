#ifndef RETICK_EXPORT_H
#define RETICK_EXPORT_H

/*
 * Marks the functions that TypeScript calls, by the module that exports them. Only `npm run build:wasm` sees
 * the marks, when it has the compiler list them.
 */
#ifdef RT_LISTING_EXPORTS
#define RT_EXPORT_FROM(module) __attribute__((section(#module)))
#else
#define RT_EXPORT_FROM(module)
#endif

#define RT_EXPORT RT_EXPORT_FROM(core)
#define RT_EXPORT_MATH RT_EXPORT_FROM(math)
#define RT_EXPORT_HOST RT_EXPORT_FROM(host) /* Only a module with a game's systems has these. */
#define RT_EXPORT_SCENE RT_EXPORT_FROM(scene)
#define RT_EXPORT_PHYSICS2D RT_EXPORT_FROM(physics2d)
#define RT_EXPORT_NAVIGATION RT_EXPORT_FROM(navigation)

#endif
