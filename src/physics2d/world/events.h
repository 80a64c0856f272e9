#ifndef RETICK_PHYSICS2D_WORLD_EVENTS_H
#define RETICK_PHYSICS2D_WORLD_EVENTS_H

/* A step's events stay in the state until the next, so that the systems before it see them as those after it
 * do. */

#include "physics.h"

rt_error rt_events_add(rt_physics *physics, rt_physics_event_type type, const rt_handle bodies[2],
                       uint32_t subject, event_place place);

/* Compares the step's contacts with those that are stored. The links of a chain count as one shape. */
rt_error rt_events_of_contacts(rt_physics *physics);

#endif
