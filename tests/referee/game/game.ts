/** Scouts among short-lived critters, with a field of every encoding and audience. Positions are whole numbers. */
import {
  AbstractInputProvider,
  type ECSRunner,
  EntitiesManager,
  type GameModule,
  Prefab,
  PRNG,
} from 'retick';
import { FieldWriteSystem, type OpaqueCodecs, type RefereeRules, Replication } from 'retick/replication';
import { Collision } from 'retick/scene';
import * as gen from './gen/core.js';

export const SIGHT = 30;
export const BEAT_TICKS = 10;
const WIDTH = 120;
const CRITTERS = 30;

const newTag = (prng: PRNG): number[] => [0, 1].map(() => Math.floor(prng.getFloat() * 2 ** 32));

function newBody(prng: PRNG, x: number, y: number): Prefab {
  const [publicTag, ownerTag, othersTag, serverTag, birthTag] = [0, 1, 2, 3, 4].map(() => newTag(prng));
  return Prefab.create().with(gen.Body, { x, y, publicTag, ownerTag, othersTag, serverTag, birthTag });
}

class ScoutSystem {
  static readonly inject = [AbstractInputProvider, EntitiesManager, PRNG, gen.Player, gen.Body];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly prng: PRNG,
    private readonly player: gen.Player,
    private readonly body: gen.Body,
  ) {}

  update(tick: number): void {
    const { inputs, player } = this;
    for (const { data } of inputs.collectTickRPCs(tick, gen.PlayerLeft))
      this.entities.removeEntity(player.scout.get(data.slot));
    for (const { data } of inputs.collectTickRPCs(tick, gen.PlayerJoined)) {
      const scout = newBody(this.prng, 40 + 10 * data.slot, 60).with(gen.Ownership, { slot: data.slot });
      player.scout.set(data.slot, this.entities.createEntity(scout.with(gen.Look)));
      player.lastTap[data.slot] = 0;
    }
    const { x, y } = this.body.unsafe;
    for (const { meta, data } of inputs.collectTickRPCs(tick, gen.Move)) {
      const scout = player.scout.get(meta.playerSlot);
      if (scout < 0) continue;
      x[scout] = (x[scout] + data.x + WIDTH) % WIDTH;
      y[scout] = (y[scout] + data.y + WIDTH) % WIDTH;
    }
    for (const { meta, data } of inputs.collectTickRPCs(tick, gen.Tap)) {
      const slot = meta.playerSlot;
      player.taps[slot]++;
      if (data.count !== player.lastTap[slot] + 1) player.outOfOrder[slot]++;
      player.lastTap[slot] = data.count;
    }
  }
}

class CritterSystem {
  static readonly inject = [EntitiesManager, PRNG, gen.Critters, gen.Critter, gen.Body, gen.Died];

  constructor(
    private readonly entities: EntitiesManager,
    private readonly prng: PRNG,
    private readonly critters: gen.Critters,
    private readonly critter: gen.Critter,
    private readonly body: gen.Body,
    private readonly died: gen.Died,
  ) {}

  update(tick: number): void {
    const { entities, prng } = this;
    const { x, y } = this.body.unsafe;
    for (const entity of this.critters) {
      x[entity] += prng.getRandomInt(-2, 3);
      y[entity] += prng.getRandomInt(-2, 3);
      if (--this.critter.unsafe.life[entity] > 0) continue;
      this.died.emit(tick, { victim: entity, tag: this.body.getCursor(entity).publicTag });
      entities.removeEntity(entity);
    }
    if (this.critters.length >= CRITTERS) return;
    const born = newBody(prng, prng.getRandomInt(0, WIDTH), prng.getRandomInt(0, WIDTH));
    entities.createEntity(born.with(gen.Critter, { life: prng.getRandomInt(20, 200) }));
  }
}

/** Changes one body's other fields and components on each tick. */
class ChurnSystem {
  static readonly inject = [EntitiesManager, PRNG, gen.Bodies, gen.Body, gen.Look, gen.Critter];

  constructor(
    private readonly entities: EntitiesManager,
    private readonly prng: PRNG,
    private readonly bodies: gen.Bodies,
    private readonly body: gen.Body,
    private readonly look: gen.Look,
    private readonly critter: gen.Critter,
  ) {}

  update(tick: number): void {
    const { entities, prng, bodies } = this;
    const [entity, rival] = [0, 1].map(() => bodies.entities[prng.getRandomInt(0, bodies.length)]);
    const [publicTag, ownerTag, othersTag, serverTag] = [0, 1, 2, 3].map(() => newTag(prng));
    this.body.set(entity, { publicTag, ownerTag, othersTag, serverTag, rival });
    if (!this.critter.has(entity)) return;
    const trail = [1, 2, 3, 4].map((step) => (tick * step) % 256).slice(tick % 5);
    this.look.set(entity, {
      angle: (tick % 180) * 2,
      trail: [...trail, 0, 0, 0, 0].slice(0, 4),
      trailLength: trail.length,
    });
    if (tick % 4 === 0) entities.removeComponent(entity, gen.Look);
    if (tick % 3 === 0) entities.addComponent(entity, gen.Glowing);
    else entities.removeComponent(entity, gen.Glowing);
  }
}

class BeatSystem {
  static readonly inject = [Replication, PRNG, gen.Match, gen.Player, gen.Beat, gen.Audit];
  private readonly whisper;

  constructor(
    replication: Replication,
    private readonly prng: PRNG,
    private readonly match: gen.Match,
    private readonly player: gen.Player,
    private readonly beat: gen.Beat,
    private readonly audit: gen.Audit,
  ) {
    this.whisper = replication.event(gen.Body, 'onWhisper', gen.Whisper);
  }

  update(tick: number): void {
    if (tick % BEAT_TICKS !== 0) return;
    this.beat.emit(tick, { count: ++this.match.beats });
    this.audit.emit(tick, { tag: Uint32Array.from(newTag(this.prng)) });
    const scout = this.player.scout.get(0);
    if (scout >= 0) this.whisper.emit(tick, scout, { tag: Uint32Array.from(newTag(this.prng)) }, 0);
  }
}

export const codecs: OpaqueCodecs = {
  'Look.angle': { encode: (value) => Uint8Array.of(value[0] / 2), decode: (bytes) => [bytes[0] * 2] },
};

export const referee = {
  codecs,
  serverSignals: [gen.Audit],
  relevance(runner) {
    const { x, y } = runner.get(gen.Body).unsafe;
    const index = runner.get(Collision).createIndex({ filter: runner.get(gen.Bodies), x, y });
    const { scout } = runner.get(gen.Player);
    return (slot, relevant) => {
      const eye = scout.get(slot);
      if (eye >= 0) relevant.addAll(index.hits, index.queryCircle(x[eye], y[eye], SIGHT + 0.001));
    };
  },
  result: (runner: ECSRunner) => ({ beats: runner.get(gen.Match).beats }),
} satisfies RefereeRules;

export const { schema } = gen;
export const systems = [ScoutSystem, FieldWriteSystem, CritterSystem, ChurnSystem, BeatSystem];
export const config = { maxEntities: 64, maxPlayers: 4 };
export const game: GameModule = { schema, systems, config };

/** A build whose state goes wrong on one tick. */
export function gameThatSlips(slipTick: number): GameModule {
  class SlipSystem {
    static readonly inject = [gen.Match];
    constructor(private readonly match: gen.Match) {}

    update(tick: number): void {
      if (tick === slipTick) this.match.noise++;
    }
  }
  return { ...game, systems: [...systems, SlipSystem] };
}
