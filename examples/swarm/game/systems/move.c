#include "core.h"

/* Wider than any push, since a drone pushed off the grid would have no cell to wake it. */
static const float BORDER = 60;

static float clamp(float value, float min, float max) {
    const float raised = value < min ? min : value;
    return raised > max ? max : raised;
}

RT_SYSTEM(MoveSystem, .writes = "Position.x Position.y") {
    const RT_FIELDS(Position) position = game->Position;
    const RT_FIELDS(Velocity) velocity = game->Velocity;
    const float far_edge = *game->Bounds.width - BORDER;
    RT_EACH(game, AwakeBodies, body) {
        position.x[body] = clamp(position.x[body] + velocity.x[body], BORDER, far_edge);
        position.y[body] = clamp(position.y[body] + velocity.y[body], BORDER, far_edge);
    }
}
