#ifndef RETICK_ROLLBACK_PLAYERS_H
#define RETICK_ROLLBACK_PLAYERS_H

/* The players plane: who is present, and the value of each of their held inputs. */

#include "input_log.h"

/* Applies the joins, held inputs, releases and leaves of a tick. False if it has none. */
bool rt_players_apply(const rt_world *world, uint8_t *players, uint32_t tick);

/* Whether a saved tick's players are still what the log makes them. */
bool rt_players_as_predicted(const rt_world *world, uint32_t tick);

/* Whether the plane holds only what `rt_players_apply` could have put there. */
bool rt_players_valid(const rt_world *world);

#endif
