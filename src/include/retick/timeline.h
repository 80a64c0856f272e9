#ifndef RETICK_TIMELINE_H
#define RETICK_TIMELINE_H

/* Moving a world through time. The caller runs its systems between `rt_tick_begin` and `rt_tick_end`. */

#include <retick/world.h>

enum { RT_MAX_TICK = INT32_MAX - 1 };

/* Ends setup. What it built is tick 0, which is verified. */
RT_EXPORT void rt_world_start(rt_world *world);

/* Starts the next tick and applies its held inputs. Its new signals are marked `late` if this is. */
RT_EXPORT rt_error rt_tick_begin(rt_world *world, bool late);

/* Despawns what has lost its last owner, for a caller with work to do between that and the rest. */
RT_EXPORT void rt_tick_retire(rt_world *world);

/* The boundary: retires, frees rows, stamps changes and saves the tick. */
RT_EXPORT void rt_tick_end(rt_world *world);

/* Undoes the tick in progress, with its signals. */
RT_EXPORT void rt_tick_abort(rt_world *world);

/* The newest tick that the changes to the input log have left right. */
RT_EXPORT uint32_t rt_rollback_target(rt_world *world);

/* Goes back to a tick in history. Signals after it are cancelled unless they are emitted again nearby. */
RT_EXPORT rt_error rt_roll_back(rt_world *world, uint32_t tick);

/* Declares a simulated tick final, and forgets what came before it. */
RT_EXPORT rt_error rt_verify(rt_world *world, uint32_t tick);

RT_EXPORT uint32_t rt_verified_tick(const rt_world *world);

#endif
