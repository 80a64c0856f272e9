#ifndef RETICK_ROLLBACK_HASH_H
#define RETICK_ROLLBACK_HASH_H

#include <stddef.h>
#include <stdint.h>

/* The 64-bit XXH3, with no seed. */
uint64_t rt_hash_bytes(const void *bytes, size_t count);

#endif
