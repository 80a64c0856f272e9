import { Container, Texture, type Sprite } from 'pixi.js';
import type { ECSRunner } from 'retick';
import { EntityViews } from 'retick/pixi';
import { Damage } from '../game/damage.js';
import {
  Bullet,
  Bullets,
  Driver,
  Health,
  Item,
  Pad,
  Pads,
  Portal,
  Portals,
  Ship,
  Ships,
  Transform,
  Velocity,
} from '../game/gen/core.js';
import { Seats } from '../game/seats.js';
import type { Art } from './art.js';
import { nameAt } from './names.js';
import { centred, luminous } from './paint.js';
import { PILOTS, PORTAL_COLORS } from './palette.js';
import { ShipView } from './ship-view.js';

/** One display object for each portal, pad, bullet and ship. */
export class Actors extends Container {
  readonly ships: EntityViews<ShipView>;
  private readonly layers: readonly Pick<EntityViews<Container>, 'update' | 'dispose'>[];
  private seconds = 0;

  constructor(
    private readonly runner: ECSRunner,
    private readonly art: Art,
  ) {
    super();
    const beneathShips = [this.viewPortals(), this.viewPads(), this.viewBullets()];
    this.ships = this.viewShips();
    this.layers = [...beneathShips, this.ships];
  }

  update(elapsedMs: number): void {
    this.seconds += elapsedMs / 1000;
    for (const layer of this.layers) layer.update(elapsedMs);
  }

  override destroy(): void {
    for (const layer of this.layers) layer.dispose();
    super.destroy({ children: true });
  }

  shipAt(seat: number): ShipView | undefined {
    return this.ships.get(this.runner.get(Seats).shipOf(seat));
  }

  private viewPortals(): EntityViews<Sprite> {
    const { x, y } = this.runner.get(Transform).unsafe;
    const { twin } = this.runner.get(Portal).refs;
    const filter = this.runner.get(Portals);
    return new EntityViews(this.runner, {
      filter,
      parent: this.addChild(new Container()),
      pose: { x, y },
      create: () => luminous(this.art.portal, '#ffffff'),
      update: (view, portal) => {
        const first = filter.entities[0];
        view.tint = PORTAL_COLORS[portal === first || twin.get(portal) === first ? 0 : 1];
        view.rotation = this.seconds * 2;
      },
    });
  }

  private viewPads(): EntityViews<Sprite> {
    const { x, y } = this.runner.get(Transform).unsafe;
    const { item } = this.runner.get(Pad).refs;
    const { kind } = this.runner.get(Item).unsafe;
    return new EntityViews(this.runner, {
      filter: this.runner.get(Pads),
      parent: this.addChild(new Container()),
      pose: { x, y },
      create: () => centred(Texture.EMPTY),
      update: (view, pad) => {
        const stock = item.get(pad);
        view.texture = stock < 0 ? Texture.EMPTY : this.art.items[kind[stock]];
        view.scale = 1.1 + 0.07 * Math.sin(this.seconds * 4 + pad);
      },
    });
  }

  private viewBullets(): EntityViews<Container> {
    const { x, y, angle } = this.runner.get(Transform).unsafe;
    const { seat, firedTick } = this.runner.get(Bullet).unsafe;
    return new EntityViews(this.runner, {
      filter: this.runner.get(Bullets),
      parent: this.addChild(new Container()),
      pose: { x, y, rotation: angle },
      // The shard fixes the shooter, so the tick is all that can tell two bullets with one handle apart.
      identity: (bullet) => firedTick[bullet],
      create: (bullet) => {
        const tail = luminous(this.art.streak, PILOTS[seat[bullet]].color);
        const core = luminous(this.art.glow, '#ffffff');
        tail.anchor.x = 0.78;
        core.scale = 0.3;
        return new Container<Container>({ children: [tail, core] });
      },
    });
  }

  private viewShips(): EntityViews<ShipView> {
    const { runner } = this;
    const { x, y, angle, teleports } = runner.get(Transform).unsafe;
    const { unsafe, refs } = runner.get(Ship);
    const velocity = runner.get(Velocity).unsafe;
    const { kind } = runner.get(Item).unsafe;
    const { points } = runner.get(Health).unsafe;
    const damage = runner.get(Damage);
    const seats = runner.get(Seats);
    const isMine = (ship: number): boolean => unsafe.seat[ship] === runner.InputProviderInstance.playerSlot;
    return new EntityViews(runner, {
      filter: runner.get(Ships),
      parent: this.addChild(new Container()),
      pose: { x, y, rotation: angle, teleports, teleportDistancePx: 200 },
      identity: (ship) => `${unsafe.seat[ship]} ${isMine(ship)}`,
      create: (ship) => new ShipView(this.art, unsafe.seat[ship], isMine(ship)),
      update: (view, ship, elapsedMs) => {
        const power = refs.power.get(ship);
        const seat = unsafe.seat[ship];
        const isBot = seats.driverOf(seat) !== Driver.Player;
        const status = {
          name: isMine(ship) && !isBot ? 'You' : nameAt(runner, seat),
          isBot,
          speed: Math.hypot(velocity.x[ship], velocity.y[ship]),
          health: points[ship],
          isProtected: damage.isProtected(ship, runner.Simulation.tick),
          hasCrown: refs.crown.get(ship) >= 0,
          power: power < 0 ? undefined : kind[power],
        };
        view.show(status, elapsedMs);
      },
    });
  }
}
