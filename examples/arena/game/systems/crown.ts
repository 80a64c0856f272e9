import { ECSSystem, EntitiesManager, Prefab, type IECSSystem } from 'retick';
import { Item, Match, Pad, Pilot, Pilots, Score, Ship, Transform } from '../gen/core.js';
import { playing } from '../playing.js';
import { ITEM, ItemKind, MATCH } from '../rules.js';

const NEW_CROWN = Prefab.create().with(Item, { kind: ItemKind.Crown });

/** Pays the crown's bearer, and puts a crown in the centre when there is none. */
@ECSSystem()
export class CrownSystem implements IECSSystem {
  static readonly runIf = playing;

  constructor(
    private readonly entities: EntitiesManager,
    private readonly match: Match,
    private readonly pilot: Pilot,
    private readonly score: Score,
    private readonly ship: Ship,
    private readonly pad: Pad,
    private readonly transform: Transform,
    private readonly pilots: Pilots,
  ) {}

  update(tick: number): void {
    const { match } = this;
    const { x, y } = this.transform.unsafe;
    // `match.crown` is a weak reference, so it reads as -1 once the crown has despawned.
    if (match.crown < 0) {
      x[match.crownPad] = y[match.crownPad] = 0;
      if (tick < MATCH.crownDelayTicks) return;
      match.crown = this.entities.createEntity(NEW_CROWN);
      this.pad.refs.item.set(match.crownPad, match.crown);
    }

    for (const pilot of this.pilots) {
      const ship = this.pilot.refs.ship.get(pilot);
      if (ship < 0 || this.ship.refs.crown.get(ship) < 0) continue;
      // The empty pad follows the bearer: it is where bots look for the crown, and where the crown will drop.
      x[match.crownPad] = x[ship];
      y[match.crownPad] = y[ship];
      if (tick % ITEM.crownTicksPerPoint === 0) this.score.unsafe.points[pilot]++;
    }
  }
}
