#ifndef RETICK_RELATIONS_H
#define RETICK_RELATIONS_H

/* Sorts the holders of a reference field by whether their target points back. Every list ascends. */

#include <retick/world.h>

typedef struct rt_relation {
    int32_t *pairs;     /* Two rows each, the lower first. An entity that names itself is a pair. */
    int32_t *unmatched; /* Holders whose target is none, dead or without the component. */
    int32_t *conflicts; /* Three rows each: the holder, its target, and what the target names or -1. */
    uint32_t pair_count, unmatched_count, conflict_count;
    uint32_t component, field;
} rt_relation;

/* NULL unless the field is a single reference, or when scratch is full. */
RT_EXPORT rt_relation *rt_relation_create(rt_world *world, uint32_t component, uint32_t field);

/* Replaces the lists with those of the present state. */
RT_EXPORT void rt_relation_build(const rt_world *world, rt_relation *relation);

#endif
