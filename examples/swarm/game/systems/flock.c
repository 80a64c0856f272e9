#include "core.h"

#include <math.h>

static const float LURE_RANGE = 260;
static const float CRUISE_SPEED = 2.5F;
static const float PULL = 0.06F;
static const float MAX_APPROACH_SPEED = 5;
static const float AGILITY = 0.12F;

typedef struct offset {
    float x, y;
} offset;

static float squared(offset of) {
    return of.x * of.x + of.y * of.y;
}

/* From a drone to the nearest beacon in range, or else to its nest. */
static offset towards_centre(const rt_game *game, const rt_rows *beacons, int32_t drone) {
    const float *x = game->Position.x;
    const float *y = game->Position.y;
    offset towards = {game->Drone.nestX[drone] - x[drone], game->Drone.nestY[drone] - y[drone]};
    float nearest_squared = LURE_RANGE * LURE_RANGE;
    RT_EACH_ROW(beacons, beacon) {
        const offset lure = {x[beacon] - x[drone], y[beacon] - y[drone]};
        if (squared(lure) >= nearest_squared) continue;
        nearest_squared = squared(lure);
        towards = lure;
    }
    return towards;
}

/* Steers each drone into an orbit around its centre. */
RT_SYSTEM(FlockSystem, .writes = "Velocity") {
    const RT_FIELDS(Velocity) velocity = game->Velocity;
    const rt_rows *beacons = RT_MEMBERS(game, Beacons);
    RT_EACH(game, AwakeDrones, drone) {
        const offset towards = towards_centre(game, beacons, drone);
        const float orbit = game->Drone.orbit[drone];
        const float distance = sqrtf(squared(towards) + 1);
        const float approach = (distance - fabsf(orbit)) * PULL;
        const float inwards = (approach < MAX_APPROACH_SPEED ? approach : MAX_APPROACH_SPEED) / distance;
        const float around = (orbit < 0 ? -CRUISE_SPEED : CRUISE_SPEED) / distance;
        velocity.x[drone] += (towards.x * inwards - towards.y * around - velocity.x[drone]) * AGILITY;
        velocity.y[drone] += (towards.y * inwards + towards.x * around - velocity.y[drone]) * AGILITY;
    }
}
