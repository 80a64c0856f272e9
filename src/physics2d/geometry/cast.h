#ifndef RETICK_PHYSICS2D_GEOMETRY_CAST_H
#define RETICK_PHYSICS2D_GEOMETRY_CAST_H

/* When a ray or a moving hull first meets a hull. A fraction above 1 is a miss. */

#include "gap.h"

typedef struct impact {
    float fraction;
    gap gap; /* At that moment. */
} impact;

#define RT_MISS ((impact){.fraction = 2})

/* A ray that starts inside the hull misses it. */
impact rt_cast_ray(const hull *shape, vec2 from, vec2 path);

/* A hull's origin starts at `origin`. The point `arm` from there goes straight, and the hull turns about it.
 */
typedef struct motion {
    vec2 origin, arm, move;
    float angle;
} motion;

/* Where the origin of `b` is and how `b` has turned, in a frame that moves with `a` and has it at the origin.
 */
typedef struct placing {
    vec2 offset;
    turn turn;
} placing;

placing rt_relative_placing(const motion *a, const motion *b, float fraction);

/*
 * The first moment at which the distance has fallen to between `target` and `target + tolerance`, with the
 * gap in the frame of `a`. One that is there from the start has the fraction 0.
 */
impact rt_cast_hull(const hull *a, const motion *of_a, const hull *b, const motion *of_b, float target,
                    float tolerance);

#endif
