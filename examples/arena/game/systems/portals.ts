import { ECSSystem, Relations, type IECSSystem, type RelationIndex } from 'retick';
import { MathOps } from 'retick/math';
import { Bodies } from '../bodies.js';
import { Portal, Portals, Ship, Transform, Velocity, Warped } from '../gen/core.js';
import { playing } from '../playing.js';
import { Layer, PORTAL, SHIP } from '../rules.js';

/** The three ways to pair four portals: `i ^ mask` is the twin of portal `i`. */
const WIRINGS = [3, 1, 2];

/** Sends ships between portals that name each other, and pairs the portals anew from time to time. */
@ECSSystem()
export class PortalSystem implements IECSSystem {
  static readonly runIf = playing;

  private readonly twins: RelationIndex;

  constructor(
    relations: Relations,
    private readonly bodies: Bodies,
    private readonly portal: Portal,
    private readonly ship: Ship,
    private readonly transform: Transform,
    private readonly velocity: Velocity,
    private readonly portals: Portals,
    private readonly warped: Warped,
  ) {
    this.twins = relations.index(Portal, 'twin');
  }

  update(tick: number): void {
    if (tick % PORTAL.rewireTicks === 1) this.rewire(Math.floor(tick / PORTAL.rewireTicks));
    this.twins.build();
    const { pairs } = this.twins;
    for (let i = 0; i < pairs.length; i += 2) {
      this.send(pairs[i], pairs[i + 1], tick);
      this.send(pairs[i + 1], pairs[i], tick);
    }
  }

  private rewire(turn: number): void {
    const rows = this.portals.entities;
    const mask = WIRINGS[turn % WIRINGS.length];
    for (let i = 0; i < rows.length; i++) this.portal.refs.twin.set(rows[i], rows[i ^ mask]);
  }

  private send(entrance: number, exit: number, tick: number): void {
    const { x, y, teleports } = this.transform.unsafe;
    const { index } = this.bodies;
    const count = index.queryCircle(x[entrance], y[entrance], PORTAL.radius - SHIP.radius / 2, Layer.Ship);
    for (let i = 0; i < count; i++) {
      const ship = index.hits[i];
      const distance = MathOps.hypot(x[exit], y[exit]);
      const inwardX = -x[exit] / distance;
      const inwardY = -y[exit] / distance;
      x[ship] = x[exit] + inwardX * PORTAL.exitDistance;
      y[ship] = y[exit] + inwardY * PORTAL.exitDistance;
      teleports[ship]++;
      this.velocity.set(ship, { x: inwardX * PORTAL.exitSpeed, y: inwardY * PORTAL.exitSpeed });
      this.warped.emit(tick, { seat: this.ship.unsafe.seat[ship], x: x[ship], y: y[ship] });
    }
  }
}
