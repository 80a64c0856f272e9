#ifndef RETICK_ROLLBACK_TIMELINE_H
#define RETICK_ROLLBACK_TIMELINE_H

#include <retick/timeline.h>

/* Puts the arena back to a saved tick, with everything that is derived from it. */
void rt_timeline_restore(rt_world *world, uint32_t tick);

/* Takes the arena, which has been replaced, as a verified tick with no past. */
void rt_timeline_restart(rt_world *world);

#endif
