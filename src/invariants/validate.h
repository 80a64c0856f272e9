#ifndef RETICK_INVARIANTS_VALIDATE_H
#define RETICK_INVARIANTS_VALIDATE_H

/*
 * Each validator asserts all that must hold of one structure between calls to the core, in a tick or not.
 * None changes anything. Without RETICK_ASSERTS their files are left out of the library.
 */

#include "assert.h"

#include <retick/world.h>

void rt_validate_world(rt_world *world);
void rt_validate_history(rt_world *world);
void rt_validate_ledger(const rt_world *world);
void rt_validate_input_log(const rt_world *world);

/* For just after a save: the newest tick is the arena, whoever wrote it. */
void rt_validate_saved(const rt_world *world);

#ifdef RETICK_ASSERTS
#define RT_VALIDATE(validator, world) validator(world)
#else
#define RT_VALIDATE(validator, world) ((void)(world))
#endif

#endif
