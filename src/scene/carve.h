// Lays arrays out in a caller's block. Carving from address 0 measures the block.
#ifndef RETICK_SCENE_CARVE_H
#define RETICK_SCENE_CARVE_H

#include <stddef.h>
#include <stdint.h>

static inline void *rt_carve(uintptr_t *cursor, size_t count, size_t element_bytes) {
    const uintptr_t start = *cursor;
    *cursor += (count * element_bytes + 15) & ~(size_t)15;
    return (void *)start; // NOLINT(performance-no-int-to-ptr): arithmetic on a null pointer is undefined.
}

#endif
