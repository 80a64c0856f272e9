#ifndef RETICK_PHYSICS2D_CHARACTERS_SURROUNDINGS_H
#define RETICK_PHYSICS2D_CHARACTERS_SURROUNDINGS_H

/*
 * What a character meets as it moves. It keeps a thin skin of air round itself, and a sweep stops only for
 * what would come within half of that. So it passes over every seam of a surface that it is sliding along.
 */

#include "physics2d/geometry/gap.h"
#include "physics2d/world/placement.h"

typedef struct walker {
    rt_physics *physics;
    proxy_span own;
    vec2 position;
    vec2 up; /* Zero with no gravity, where everything is a wall. */
    float skin, least_cosine, step_height;
    bool drops;
    uint32_t obstacle_count; /* In `found`, in the state's order. */
    float clearance;         /* From the nearest of them that cannot be pushed, and at most the skin. */
} walker;

typedef enum footing {
    RT_NO_FOOTING,
    RT_LEDGE, /* A rounded foot on the corner of a step. It holds the character up, and has to be climbed. */
    RT_SLOPE,
} footing;

typedef struct surface {
    const proxy *of;
    vec2 normal, point; /* The point is relative to the character. */
    float distance;
    footing footing;
} surface;

enum { RT_MAX_SURFACES = 12 };

typedef struct surfaces {
    uint32_t count;
    surface list[RT_MAX_SURFACES];
} surfaces;

/* Finds all that the character could touch within `reach` of where it is. */
void rt_walker_look(walker *walking, float reach, bool only_static);

/* The surfaces within the skin, or a little more. It also measures `clearance`. */
void rt_walker_feel(walker *walking, surfaces *out);

/* Moves until something is in the way. Gives the share that it moved, and below 1 what stopped it. */
float rt_walker_advance(walker *walking, vec2 move, surface *stop);

/* How to get out of what it is inside, or too near: a static body if `of_static`, or else a kinematic one. */
vec2 rt_walker_way_out(const walker *walking, bool of_static);

/* From its position down to its lowest point. */
float rt_walker_depth(const walker *walking);

#endif
