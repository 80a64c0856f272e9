// Units that a player sees, always the same, among others that it never does, which a seed decides.
import { AbstractInputProvider, EntitiesManager, Prefab } from 'retick';
import type { OpaqueCodecs, RefereeRules } from 'retick/replication';
import { SeededRandom } from '../../../ts/tools/testing/network/seeded-random.js';
import { Fell, Mark, Marked, schema, Spy, Unit, Units } from './gen/core.js';

export const SIGHT = 100;
const HIDDEN = 1000;

export const codecs: OpaqueCodecs = {
  'Unit.mood': { encode: ([mood]) => Uint8Array.of(mood >> 4), decode: ([coarse]) => [coarse << 4] },
};

const referee: RefereeRules = {
  codecs,
  relevance: (runner) => (_slot, relevant) => {
    for (const unit of runner.get(Units)) if (runner.get(Unit).unsafe.x[unit] < SIGHT) relevant.add(unit);
  },
};

/** With a seed of 0, nothing is hidden but the seen units' plans. */
export function gameWith(hiddenSeed: number) {
  class ShadowSystem {
    static readonly inject = [AbstractInputProvider, EntitiesManager, Units, Unit, Fell];

    constructor(
      private readonly inputs: AbstractInputProvider,
      private readonly entities: EntitiesManager,
      private readonly units: Units,
      private readonly unit: Unit,
      private readonly fell: Fell,
    ) {}

    update(tick: number): void {
      const secret = new SeededRandom(1e6 * hiddenSeed + tick);
      if (hiddenSeed > 0) this.stir(tick, secret);
      this.play(tick, new SeededRandom(tick), secret);
      for (const { data } of this.inputs.collectTickRPCs(tick, Mark))
        for (const unit of data.units) if (unit >= 0) this.entities.addComponent(unit, Marked);
    }

    private named(isWanted: (name: number) => boolean): number[] {
      const { name } = this.unit.unsafe;
      return [...this.units].filter((unit) => isWanted(name[unit])).sort((a, b) => name[a] - name[b]);
    }

    private stir(tick: number, secret: SeededRandom): void {
      const { entities } = this;
      for (let births = secret.integer(0, 3); births > 0 && entities.count < 100; births--) {
        const lurker = Prefab.create().with(Unit, { x: HIDDEN });
        entities.createEntity(secret.chance(0.02) ? Prefab.create().with(Spy) : lurker, secret.integer(0, 1));
      }
      for (const unit of this.named((name) => name === 0)) {
        this.unit.set(unit, { x: HIDDEN + secret.integer(0, 99) });
        if (!secret.chance(0.05)) continue;
        this.fell.emit(tick, { unit, name: 0 });
        entities.removeEntity(unit);
      }
    }

    private play(tick: number, random: SeededRandom, secret: SeededRandom): void {
      const [actors, lurkers] = [this.named((name) => name > 0), this.named((name) => name === 0)];
      const someone = () => (random.chance(0.3) ? (lurkers.at(0) ?? -1) : random.pick(actors));
      for (const unit of actors) {
        const mood = 16 * random.integer(0, 15);
        this.unit.set(unit, { plan: secret.integer(0, 999) });
        if (random.chance(0.2)) this.unit.set(unit, { x: random.integer(0, 1.3 * SIGHT), mood });
        if (random.chance(0.1)) this.unit.set(unit, { friend: someone(), foes: [someone(), someone()] });
      }
      for (const unit of actors.filter(() => random.chance(0.02))) {
        this.fell.emit(tick, { unit, name: this.unit.unsafe.name[unit] });
        this.entities.removeEntity(unit);
      }
      for (let birth = 0; tick % 10 === 0 && birth < 4; birth++)
        this.entities.createEntity(Prefab.create().with(Unit, { name: tick + birth }), birth % 2);
    }
  }
  return { schema, systems: [ShadowSystem], config: { shards: [160, 160], maxPlayers: 1 }, referee };
}
