import type { RefereeRules } from 'retick/replication';
import { Collision } from 'retick/scene';
import { Explorer, Ownership, Player, Position, Sparks, Things } from './gen/core.js';
import { Maze } from './maze.js';

/** The fog of war. */
export const referee: RefereeRules = {
  relevance(runner) {
    const [maze, player] = [runner.get(Maze), runner.get(Player)];
    const { light } = runner.get(Explorer).unsafe;
    const { x, y } = runner.get(Position).unsafe;
    const [sparks, owners] = [runner.get(Sparks), runner.get(Ownership).unsafe.slot];
    const things = runner.get(Collision).createIndex({ filter: runner.get(Things), x, y });

    return (slot, relevant) => {
      const eye = player.explorer.get(slot);
      if (eye < 0) return;
      // The page casts its shadows from every wall that the light reaches towards.
      relevant.addAll(maze.index.hits, maze.index.queryCircle(x[eye], y[eye], light[eye]));
      const count = things.queryCircle(x[eye], y[eye], light[eye]);
      for (const thing of things.hits.subarray(0, count)) {
        if (maze.isInSight(eye, thing, light[eye])) relevant.add(thing);
      }
      // A page would take back a spark that it had predicted and was not sent.
      for (const spark of sparks) if (owners[spark] === slot) relevant.add(spark);
    };
  },
};
