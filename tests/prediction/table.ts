import { EntitiesManager } from 'retick';
import { simulateMatch } from 'retick/testing';
import { game } from './game/game.js';
import { Player, Position, Walk } from './game/gen/core.js';

/** Plays `script` with one replica on a steady 200 ms link, whose player does what the script says. */
export function withReplica(script, { join = {}, ...options } = {}) {
  let room;
  const hooks = { onRoomCreated: (ctx) => void (room = ctx), ...options.hooks };
  return simulateMatch({
    game,
    referee: true,
    ...options,
    hooks,
    script: async (match) => {
      const stick = { x: 0, y: 0 };
      const inputs = (_tick, addRPC) => addRPC(Walk, stick);
      const client = await match.join({ replica: true, roundTripMs: 200, jitterMs: 0, inputs, ...join });
      await match.run(1500);
      const { runner } = client;
      const hero = () => runner.get(Player).hero.get(client.replica.playerSlot);
      await script({
        match,
        client,
        runner,
        room,
        stick,
        hero,
        entities: runner.get(EntitiesManager),
        x: runner.get(Position).unsafe.x,
        corrections: () => runner.Simulation.stats.rollbacks,
        /** Runs `each` after every frame of the replica's for a while. */
        async watch(durationMs, each) {
          const update = runner.update.bind(runner);
          runner.update = (elapsedMs) => (update(elapsedMs), each(elapsedMs));
          await match.run(durationMs);
          runner.update = update;
        },
      });
    },
  });
}

/** Each delivery of a signal, as `[stream, event]`. */
export function hear(signal) {
  const heard = [];
  for (const stream of ['Predicted', 'Verified', 'Cancelled'])
    signal[stream].subscribe((event) => heard.push([stream, event]));
  return heard;
}
