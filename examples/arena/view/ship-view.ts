import { Container, Sprite, Texture } from 'pixi.js';
import { ItemKind, SHIP } from '../game/rules.js';
import type { Art } from './art.js';
import { centred, luminous } from './paint.js';
import { ITEMS, PILOTS } from './palette.js';

export interface ShipStatus {
  readonly name: string;
  readonly isBot: boolean;
  readonly speed: number;
  readonly health: number;
  readonly isProtected: boolean;
  readonly hasCrown: boolean;
  readonly power: number | undefined;
}

const PIP_PITCH = 9;

/** A hull that turns, under badges that stay upright. */
export class ShipView extends Container {
  private readonly hull = centred(Texture.EMPTY);
  private readonly tag: Sprite;
  private readonly flame: Sprite;
  private readonly bubble: Sprite;
  private readonly halo: Sprite;
  private readonly crown: Sprite;
  private readonly drone: Sprite;
  private readonly pips: Sprite[];
  private readonly upright = new Container();
  private ageMs = 0;

  constructor(
    private readonly art: Art,
    readonly seat: number,
    isMine: boolean,
  ) {
    super();
    const { color } = PILOTS[seat];
    this.halo = luminous(art.glow, color);
    this.halo.alpha = 0.45;
    this.flame = luminous(art.streak, color);
    this.flame.anchor.x = 0.8;
    this.flame.x = -16;
    this.bubble = luminous(art.bubble, ITEMS[ItemKind.Shield].color);
    this.crown = centred(art.items[ItemKind.Crown]);
    this.crown.scale = 0.8;
    this.drone = centred(Texture.EMPTY);
    this.drone.scale = 0.55;
    this.pips = Array.from({ length: SHIP.health }, (_, i) => {
      const x = (i - SHIP.health / 2) * PIP_PITCH + 1;
      return new Sprite({ texture: Texture.WHITE, tint: color, x, y: 31, width: PIP_PITCH - 2, height: 4 });
    });
    this.tag = centred(Texture.EMPTY, isMine ? '#ffffff' : color);
    this.tag.y = 47;
    this.upright.addChild(this.bubble, this.drone, this.crown, this.tag, ...this.pips);
    this.addChild(this.halo, this.flame, this.hull, this.upright);
  }

  show({ name, isBot, speed, health, isProtected, hasCrown, power }: ShipStatus, elapsedMs: number): void {
    const seconds = (this.ageMs += elapsedMs) / 1000;
    this.hull.texture = (isBot ? this.art.botHulls : this.art.hulls)[this.seat];
    this.tag.texture = this.art.nameTag(name);
    this.upright.rotation = -this.rotation;
    this.flame.scale.set(0.15 + speed * (0.1 + Math.random() * 0.03), 1.3);
    this.bubble.visible = isProtected;
    this.bubble.alpha = 0.7 + 0.2 * Math.sin(seconds * 12);
    this.halo.tint = hasCrown ? ITEMS[ItemKind.Crown].color : PILOTS[this.seat].color;
    this.halo.scale = hasCrown ? 3.4 : 1.9;
    this.crown.visible = hasCrown;
    this.crown.y = -38 + 2 * Math.sin(seconds * 5);
    this.drone.texture = power === undefined ? Texture.EMPTY : this.art.items[power];
    this.drone.position.set(38 * Math.cos(seconds * 3), 38 * Math.sin(seconds * 3));
    this.pips.forEach((pip, i) => (pip.alpha = i < health ? 1 : 0.2));
  }
}
