#ifndef RETICK_PHYSICS2D_WORLD_SLEEP_H
#define RETICK_PHYSICS2D_WORLD_SLEEP_H

/*
 * Dynamic bodies that touch or are jointed form an island, which sleeps and wakes as one. A static body, or a
 * kinematic one with no velocity, rests by itself after one step.
 */

#include "physics.h"

/* Asks for a body to wake in the next step, or to stay awake. */
void rt_sleep_stir(rt_physics *physics, uint32_t row);

/* If the body sleeps, marks its island for `rt_sleep_wake_marked`. */
void rt_sleep_mark(rt_physics *physics, uint32_t row);

/* Wakes the resting bodies that have been written or stirred, and marks all that this or a removal concerns.
 */
void rt_sleep_find_disturbed(rt_physics *physics);

/* Marks the islands that the step's pairs touch. */
void rt_sleep_mark_touched(rt_physics *physics);

rt_error rt_sleep_wake_marked(rt_physics *physics);

/* Starts every awake body on an island of its own. False if none could sleep, so that there is nothing to
 * join. */
bool rt_sleep_begin_islands(rt_physics *physics);
void rt_sleep_join(rt_physics *physics, uint32_t slot_a, uint32_t slot_b);

/* Adds a step to the time for which a body has been still, or starts it again. */
void rt_sleep_count_time(rt_physics *physics, const body *of, rt_f32x4 velocity, rt_f32x4 move);

/* Ends the step: every body is then awake or resting. `joined` is what `rt_sleep_begin_islands` gave. */
rt_error rt_sleep_rest(rt_physics *physics, bool joined);

#endif
