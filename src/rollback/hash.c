#include "hash.h"

#define XXH_NO_STREAM
#include <xxhash.h>

/* One copy of XXH3 in the module is enough. */
__attribute__((noinline)) uint64_t rt_hash_bytes(const void *bytes, size_t count) {
    return XXH3_64bits(bytes, count);
}
