/** 10,000 entities that all move on every tick, by the cheapest of rules. A player sees about 100. */
import { AbstractInputProvider, EntitiesManager, type GameModule, Prefab, PRNG } from 'retick';
import type { RefereeRules } from 'retick/replication';
import {
  Drifters,
  Ownership,
  Player,
  PlayerJoined,
  Position,
  schema,
  Things,
  Velocity,
  Walk,
} from './gen/core.js';

export const ENTITIES = 10_000;
export const SEEN = 100;
const WIDTH = 4000;
/** The crowd turns round this often, or it would thin out. */
const TURN_TICKS = 1800;
const SIGHT = WIDTH * Math.sqrt(SEEN / ENTITIES / Math.PI);

class JoinSystem {
  static readonly inject = [AbstractInputProvider, EntitiesManager, Player];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly player: Player,
  ) {}

  update(tick: number): void {
    for (const { data } of this.inputs.collectTickRPCs(tick, PlayerJoined)) {
      const hero = Prefab.create()
        .with(Position, { x: WIDTH / 2, y: WIDTH / 2 })
        .with(Ownership, data);
      this.player.hero.set(data.slot, this.entities.createEntity(hero));
    }
  }
}

export class WalkSystem {
  static readonly predicted = true;
  static readonly inject = [AbstractInputProvider, Player, Position];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly player: Player,
    private readonly position: Position,
  ) {}

  update(tick: number): void {
    const { x, y } = this.position.unsafe;
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Walk)) {
      const hero = this.player.hero.get(meta.playerSlot);
      if (hero < 0) continue;
      x[hero] += data.x;
      y[hero] += data.y;
    }
  }
}

class DriftSystem {
  static readonly inject = [Drifters, Position, Velocity];

  constructor(
    private readonly drifters: Drifters,
    private readonly position: Position,
    private readonly velocity: Velocity,
  ) {}

  update(tick: number): void {
    const { x, y } = this.position.unsafe;
    const { x: dx, y: dy } = this.velocity.unsafe;
    for (const drifter of this.drifters) {
      x[drifter] += dx[drifter];
      y[drifter] += dy[drifter];
    }
    if (tick % TURN_TICKS !== 0) return;
    for (const drifter of this.drifters) [dx[drifter], dy[drifter]] = [-dx[drifter], -dy[drifter]];
  }
}

const referee: RefereeRules = {
  relevance(runner) {
    const [things, player] = [runner.get(Things), runner.get(Player)];
    const { x, y } = runner.get(Position).unsafe;
    return (slot, relevant) => {
      const eye = player.hero.get(slot);
      if (eye < 0) return;
      for (const thing of things.entities) {
        const dx = x[thing] - x[eye];
        const dy = y[thing] - y[eye];
        if (dx * dx + dy * dy < SIGHT * SIGHT) relevant.add(thing);
      }
    };
  },
};

export const game: GameModule & { referee: RefereeRules } = {
  schema,
  config: { maxEntities: ENTITIES + 8, maxPlayers: 8 },
  systems: [JoinSystem, WalkSystem, DriftSystem],
  setup(runner) {
    const prng = runner.get(PRNG);
    const drifter = Prefab.create()
      .with(Position, () => ({ x: WIDTH * prng.getFloat(), y: WIDTH * prng.getFloat() }))
      .with(Velocity, () => ({ x: prng.getFloat() - 0.5, y: prng.getFloat() - 0.5 }));
    runner.get(EntitiesManager).spawn(drifter, ENTITIES);
  },
  referee,
};
