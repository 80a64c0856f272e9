import { ECSSystem, EntitiesManager, Prefab, PRNG, type IECSSystem } from 'retick';
import { Bodies } from '../bodies.js';
import { Health, Item, Match, Pad, Pads, PickedUp, Ship, Ships, Transform } from '../gen/core.js';
import { playing } from '../playing.js';
import { ITEM, ItemKind, Layer, SHIP } from '../rules.js';

const NEW_ITEM = Prefab.create().with(Item);

/** Stocks the pads, and hands their items to ships. Nothing here removes an item: it goes with its last owner. */
@ECSSystem()
export class PickupSystem implements IECSSystem {
  static readonly runIf = playing;

  constructor(
    private readonly entities: EntitiesManager,
    private readonly random: PRNG,
    private readonly bodies: Bodies,
    private readonly match: Match,
    private readonly pad: Pad,
    private readonly item: Item,
    private readonly ship: Ship,
    private readonly health: Health,
    private readonly transform: Transform,
    private readonly pads: Pads,
    private readonly ships: Ships,
    private readonly pickedUp: PickedUp,
  ) {}

  update(tick: number): void {
    for (const pad of this.pads) {
      if (this.pad.refs.item.get(pad) >= 0) this.offer(pad, tick);
      else if (pad !== this.match.crownPad && tick >= this.pad.unsafe.refillTick[pad]) this.stock(pad);
    }
    for (const ship of this.ships) {
      const power = this.ship.refs.power.get(ship);
      if (power >= 0 && tick >= this.item.unsafe.expiryTick[power]) this.ship.refs.power.set(ship, -1);
    }
  }

  private stock(pad: number): void {
    const item = this.entities.createEntity(NEW_ITEM);
    this.item.unsafe.kind[item] = this.random.getRandomIntInclusive(ItemKind.Repair, ItemKind.Shield);
    this.pad.refs.item.set(pad, item);
  }

  private offer(pad: number, tick: number): void {
    const x = this.transform.unsafe.x[pad];
    const y = this.transform.unsafe.y[pad];
    const ship = this.bodies.index.nearest(x, y, ITEM.reach - SHIP.radius, Layer.Ship)?.entity;
    if (ship === undefined || this.health.unsafe.points[ship] === 0) return;

    const item = this.pad.refs.item.get(pad);
    const kind = this.item.unsafe.kind[item];
    if (kind === ItemKind.Crown) {
      this.ship.refs.crown.set(ship, item);
    } else if (kind === ItemKind.Repair) {
      this.health.unsafe.points[ship] = SHIP.health;
    } else {
      this.ship.refs.power.set(ship, item);
      this.item.unsafe.expiryTick[item] =
        tick + (kind === ItemKind.Shield ? ITEM.shieldTicks : ITEM.powerTicks);
    }
    this.pad.refs.item.set(pad, -1);
    this.pad.unsafe.refillTick[pad] = tick + ITEM.refillTicks;
    this.pickedUp.emit(tick, { seat: this.ship.unsafe.seat[ship], kind, x, y });
  }
}
