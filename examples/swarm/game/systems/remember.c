#include "core.h"

/* Keeps last tick's positions for the view to blend from. It runs before bodies fall asleep, so they rest
 * still. */
RT_SYSTEM(RememberSystem, .writes = "Position.previousX Position.previousY") {
    const RT_FIELDS(Position) position = game->Position;
    RT_EACH(game, AwakeBodies, body) {
        position.previousX[body] = position.x[body];
        position.previousY[body] = position.y[body];
    }
}
