#ifndef RETICK_WORLD_TRACKING_H
#define RETICK_WORLD_TRACKING_H

#include "arena.h"

/* Stamps what differs from the last boundary with the next tick, which is the first to see it. */
void rt_trackers_stamp(rt_world *world);

/* Takes the arena as the last boundary, after it has been replaced. */
void rt_trackers_reset(rt_world *world);

#endif
