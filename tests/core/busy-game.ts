// A game that uses every feature of the entity model, driven by its inputs and its generator.
import {
  AbstractInputProvider,
  EntitiesManager,
  Prefab,
  PRNG,
  Relations,
  Signal,
  type GameModule,
  type Harvest,
  type RelationIndex,
  type Subsystem,
  type Tracks,
} from 'retick';
import {
  Fire,
  Frozen,
  Health,
  Hit,
  Holder,
  Link,
  Match,
  Move,
  Moving,
  Placed,
  Player,
  Position,
  Push,
  schema,
  Velocity,
} from './gen/core.js';

export class Shout extends Signal<{ words: string }> {}

class Steering {
  static readonly inject = [AbstractInputProvider, EntitiesManager, Player, Velocity];
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly player: Player,
    private readonly velocity: Velocity,
  ) {}

  update(tick: number): void {
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Move)) {
      if (this.player.avatar.get(meta.playerSlot) < 0) {
        const avatar = this.entities.tryCreateEntity(
          Prefab.create().with(Position).with(Health).with(Holder),
        );
        this.player.avatar.set(meta.playerSlot, avatar);
      }
      const avatar = this.player.avatar.get(meta.playerSlot);
      if (avatar >= 0) this.velocity.set(avatar, { x: data.x, y: data.running ? 1 : 0 });
    }
  }
}

class Firing {
  static readonly inject = [AbstractInputProvider, EntitiesManager, PRNG, Player, Holder, Placed];
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly prng: PRNG,
    private readonly player: Player,
    private readonly holder: Holder,
    private readonly placed: Placed,
  ) {}

  update(tick: number): void {
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Fire)) {
      const target = this.placed.entities[this.prng.getRandomInt(0, this.placed.length)] ?? -1;
      const prefab = Prefab.create()
        .with(Position)
        .with(Velocity, { x: data.angle })
        .with(Link, { target })
        .with(Health, { points: data.power });
      const shot = this.entities.tryCreateEntity(prefab, 1 + (meta.playerSlot % 2));
      const avatar = this.player.avatar.get(meta.playerSlot);
      if (shot >= 0 && avatar >= 0 && data.power % 2) this.holder.refs.pockets.set(avatar, shot, tick % 2);
    }
  }
}

class Wear {
  static readonly inject = [EntitiesManager, Moving, Position, Velocity, Health, Hit];
  private readonly changes: Tracks;
  constructor(
    private readonly entities: EntitiesManager,
    private readonly moving: Moving,
    private readonly position: Position,
    private readonly velocity: Velocity,
    private readonly health: Health,
    private readonly hit: Hit,
  ) {
    this.changes = health.tracks();
  }

  update(tick: number): void {
    const { points } = this.health.unsafe;
    for (const entity of this.moving) {
      this.position.unsafe.x[entity] += this.velocity.unsafe.x[entity];
      if (this.velocity.unsafe.x[entity] > 0) points[entity] -= 7;
      if (points[entity] > 0) continue;
      if (this.entities.strongCount(entity) === 0) this.entities.removeEntity(entity);
      else this.entities.addComponent(entity, Frozen);
    }
    if (tick % 3 !== 0) return;
    for (const entity of this.changes.read().modified)
      this.hit.emit(tick, { victim: -1, damage: points[entity] % 2 });
  }
}

class Pairing implements Subsystem {
  static readonly inject = [Relations, Link, Match, Shout];
  static readonly methods = { push: { input: Push } };
  readonly name = 'pairing';
  harvestedRound = 0;
  private readonly index: RelationIndex;
  constructor(
    relations: Relations,
    private readonly link: Link,
    private readonly match: Match,
    private readonly shout: Shout,
  ) {
    this.index = relations.index(Link, 'target');
  }

  push({ force }: { force: number }): void {
    this.match.round += force;
  }

  simulateB({ tick }: { tick: number }): void {
    const [source, target] = this.index.build().conflicts;
    if (source === undefined || tick % 4 !== 0) return;
    this.link.refs.target.set(target, source);
    this.shout.emit(tick, { words: `${this.index.build().pairs.length / 2} pairs` });
  }

  harvest(phase: Harvest): void {
    this.harvestedRound = phase.get(Match).round;
  }
}

export const busyGame = {
  schema,
  systems: [Steering, Firing, Wear],
  subsystems: [Pairing],
  signals: [Shout],
  config: { shards: [10, 13, 40], maxPlayers: 4, predictionWindow: 12 },
} satisfies GameModule;
