// Heroes that walk and shoot, among moths that keep taking the rows which a replica would give its bolts.
import { AbstractInputProvider, EntitiesManager, type GameModule, Prefab, PRNG } from 'retick';
import type { RefereeRules } from 'retick/replication';
import * as gen from './gen/core.js';

export const BOLT_TICKS = 40;
export const RELOAD_TICKS = 5;
const SIGHT = 400;

class JoinSystem {
  static readonly inject = [AbstractInputProvider, EntitiesManager, gen.Player];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly player: gen.Player,
  ) {}

  update(tick: number): void {
    const { inputs, entities, player } = this;
    for (const { data } of inputs.collectTickRPCs(tick, gen.PlayerLeft))
      entities.removeEntity(player.hero.get(data.slot));
    for (const { data } of inputs.collectTickRPCs(tick, gen.PlayerJoined)) {
      const hero = Prefab.create().with(gen.Position).with(gen.Hero).with(gen.Ownership, data);
      player.hero.set(data.slot, entities.createEntity(hero));
    }
  }
}

export class WalkSystem {
  static readonly predicted = true;
  static readonly inject = [AbstractInputProvider, gen.Player, gen.Position, gen.Waved, gen.Counted];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly player: gen.Player,
    private readonly position: gen.Position,
    private readonly waved: gen.Waved,
    private readonly counted: gen.Counted,
  ) {}

  update(tick: number): void {
    const { x, y } = this.position.unsafe;
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, gen.Walk)) {
      const hero = this.player.hero.get(meta.playerSlot);
      if (hero < 0) continue;
      x[hero] += data.x;
      y[hero] += data.y;
    }
    for (const { meta } of this.inputs.collectTickRPCs(tick, gen.Wave)) {
      this.waved.emit(tick, { slot: meta.playerSlot });
      this.counted.emit(tick, { slot: meta.playerSlot });
    }
  }
}

export class GunSystem {
  static readonly predicted = true;
  static readonly inject = [
    AbstractInputProvider,
    EntitiesManager,
    gen.Player,
    gen.Hero,
    gen.Position,
    gen.Fired,
  ];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly player: gen.Player,
    private readonly hero: gen.Hero,
    private readonly position: gen.Position,
    private readonly fired: gen.Fired,
  ) {}

  update(tick: number): void {
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, gen.Fire)) {
      const shooter = this.player.hero.get(meta.playerSlot);
      if (shooter < 0 || tick < this.hero.unsafe.readyTick[shooter]) continue;
      const hero = this.hero.getCursor(shooter);
      const { x, y } = this.position.getCursor(shooter);
      hero.readyTick = tick + RELOAD_TICKS;
      hero.bolts = [];
      this.player.shots[meta.playerSlot]++;
      for (let place = 0; place < data.count; place++) {
        hero.lastBolt = this.entities.createEntity(
          Prefab.create()
            .with(gen.Position, { x, y })
            .with(gen.Bolt, { speed: 2 + place, lastTick: tick + BOLT_TICKS })
            .with(gen.Ownership, { slot: meta.playerSlot }),
        );
        hero.bolts.push(hero.lastBolt);
        this.fired.emit(tick, { bolt: hero.lastBolt, x });
      }
    }
  }
}

/** It visits every bolt, whoever owns it. */
export class BoltSystem {
  static readonly predicted = true;
  static readonly inject = [
    EntitiesManager,
    gen.Bolts,
    gen.Bolt,
    gen.Position,
    gen.Ownership,
    gen.Player,
    gen.Faded,
  ];

  constructor(
    private readonly entities: EntitiesManager,
    private readonly bolts: gen.Bolts,
    private readonly bolt: gen.Bolt,
    private readonly position: gen.Position,
    private readonly ownership: gen.Ownership,
    private readonly player: gen.Player,
    private readonly faded: gen.Faded,
  ) {}

  update(tick: number): void {
    const { speed, lastTick } = this.bolt.unsafe;
    for (const bolt of this.bolts) {
      this.position.unsafe.x[bolt] += speed[bolt];
      if (tick < lastTick[bolt]) continue;
      this.faded.emit(tick, { hero: this.player.hero.get(this.ownership.unsafe.slot[bolt]) });
      this.entities.removeEntity(bolt);
    }
  }
}

/** All that a replica cannot foresee. */
class WorldSystem {
  static readonly inject = [
    AbstractInputProvider,
    EntitiesManager,
    PRNG,
    gen.Player,
    gen.Hero,
    gen.Position,
    gen.Moths,
    gen.Moth,
  ];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly prng: PRNG,
    private readonly player: gen.Player,
    private readonly hero: gen.Hero,
    private readonly position: gen.Position,
    private readonly moths: gen.Moths,
    private readonly moth: gen.Moth,
  ) {}

  update(tick: number): void {
    const { inputs, entities, player, prng } = this;
    const { x } = this.position.unsafe;
    for (const { data } of inputs.collectTickRPCs(tick, gen.Shove))
      if (player.hero.get(data.slot) >= 0) x[player.hero.get(data.slot)] += data.x;
    for (const { data } of inputs.collectTickRPCs(tick, gen.Jam))
      if (player.hero.get(data.slot) >= 0) this.hero.unsafe.readyTick[player.hero.get(data.slot)] = tick + 30;
    for (const moth of this.moths) {
      x[moth]++;
      if (tick >= this.moth.unsafe.lastTick[moth]) entities.removeEntity(moth);
    }
    if (prng.getFloat() > 0.3) return;
    const lastTick = tick + prng.getRandomInt(5, 40);
    entities.createEntity(Prefab.create().with(gen.Position, { y: 5 }).with(gen.Moth, { lastTick }));
  }
}

const referee: RefereeRules = {
  relevance(runner) {
    const [{ x }, things, player] = [
      runner.get(gen.Position).unsafe,
      runner.get(gen.Things),
      runner.get(gen.Player),
    ];
    return (slot, relevant) => {
      const eye = player.hero.get(slot);
      if (eye < 0) return;
      for (const thing of things) if (Math.abs(x[thing] - x[eye]) < SIGHT) relevant.add(thing);
    };
  },
};

export const game: GameModule & { referee: RefereeRules } = {
  schema: gen.schema,
  config: { maxEntities: 256, maxPlayers: 4 },
  systems: [JoinSystem, WalkSystem, GunSystem, BoltSystem, WorldSystem],
  referee,
};
