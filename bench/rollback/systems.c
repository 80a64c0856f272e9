#include "core.h"

#define XXH_NO_STREAM
#include <xxhash.h>

RT_SYSTEM(Move, .writes = "Transform2d") {
    const RT_FIELDS(Transform2d) transform = game->Transform2d;
    const RT_FIELDS(Velocity2d) velocity = game->Velocity2d;
    RT_EACH(game, Moving, e) {
        transform.previousX[e] = transform.positionX[e];
        transform.previousY[e] = transform.positionY[e];
        transform.positionX[e] += velocity.velocityX[e];
        transform.positionY[e] += velocity.velocityY[e];
    }
}

#ifdef __wasm__
/* What the state's hash is measured against. */
__attribute__((export_name("raw_xxh3"))) uint32_t raw_xxh3(const void *bytes, size_t count) {
    return (uint32_t)XXH3_64bits(bytes, count);
}
#endif
