#ifndef RETICK_PHYSICS2D_CHARACTERS_MOVER_H
#define RETICK_PHYSICS2D_CHARACTERS_MOVER_H

#include "physics2d/world/physics.h"

/* After a step: takes each character along with what it stands on. */
void rt_characters_carry(rt_physics *physics);

#endif
