#ifndef RETICK_PHYSICS2D_GEOMETRY_MANIFOLD_H
#define RETICK_PHYSICS2D_GEOMETRY_MANIFOLD_H

/* Where two hulls touch, or are about to. */

#include "hull.h"

/* In slops, the length below which nothing matters: points are kept while they are nearer than this. */
enum { RT_CONTACT_SLOPS = 4 };

typedef struct manifold {
    uint32_t count;
    vec2 normal;    /* From `a` to `b`. */
    vec2 points[2]; /* Halfway between the surfaces. The second is to the left of the first, facing the
                       normal. */
    float gaps[2];
} manifold;

static inline float least_gap(const manifold *touch) {
    return touch->count > 1 ? smaller(touch->gaps[0], touch->gaps[1]) : touch->gaps[0];
}

/* As seen from `b`, for a manifold that had `b` at `offset`. */
static inline void rt_manifold_flip(manifold *touch, vec2 offset) {
    const uint32_t last = touch->count > 1;
    *touch = (manifold){touch->count,
                        negated(touch->normal),
                        {sub(touch->points[last], offset), sub(touch->points[0], offset)},
                        {touch->gaps[last], touch->gaps[0]}};
}

void rt_manifold(manifold *out, const hull *a, const hull *b, vec2 offset, float slop);

/* From each end of a chain's link to the far end of the next one. Zero where the chain stops. */
typedef struct neighbours {
    vec2 beyond[2];
} neighbours;

/* The same, less what only a seam between two links could touch. */
void rt_link_manifold(manifold *out, const hull *link, const neighbours *next, const hull *b, vec2 offset,
                      float slop);

#endif
