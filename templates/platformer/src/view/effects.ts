import { Container, Graphics, GraphicsContext } from 'pixi.js';
import { EffectKind } from '../game/gen/core.js';
import { FEET } from './fighter.js';
import { colorOf } from './players.js';
import { chirp } from './sound.js';

const DOT = new GraphicsContext().circle(0, 0, 8).fill('white');

/** `tone` slides from one pitch to another, in hertz, over the effect's life. */
const LOOKS = {
  [EffectKind.Jump]: { dots: 6, size: 0.5, reach: 22, flat: true, ms: 260, shake: 0, tone: [260, 620] },
  [EffectKind.Land]: { dots: 8, size: 0.55, reach: 32, flat: true, ms: 280, shake: 0, tone: [120, 60] },
  [EffectKind.Kick]: { dots: 7, size: 0.5, reach: 36, flat: false, ms: 220, shake: 2, tone: [340, 140] },
  [EffectKind.Hit]: { dots: 14, size: 0.8, reach: 64, flat: false, ms: 320, shake: 6, tone: [220, 45] },
  [EffectKind.KnockOut]: { dots: 44, size: 2, reach: 300, flat: false, ms: 800, shake: 16, tone: [700, 40] },
} as const;

/** Dots that fly out and shrink. */
class Burst extends Container {
  private ageMs = 0;
  private readonly ends: { x: number; y: number }[] = [];

  constructor(
    private readonly look: (typeof LOOKS)[EffectKind],
    color: string,
  ) {
    super();
    for (let i = 0; i < look.dots; i++) {
      const [angle, distance] = [Math.random() * 2 * Math.PI, (0.4 + 0.6 * Math.random()) * look.reach];
      const y = Math.sin(angle) * distance;
      this.ends.push({ x: Math.cos(angle) * distance, y: look.flat ? -Math.abs(y) / 3 : y });
      this.addChild(new Graphics(DOT)).tint = look.flat || i % 3 === 0 ? 'white' : color;
    }
  }

  age(elapsedMs: number): void {
    const left = 1 - (this.ageMs += elapsedMs) / this.look.ms;
    if (left <= 0) return this.remove();
    this.children.forEach((dot, i) => {
      dot.position.set(this.ends[i].x * (1 - left ** 3), this.ends[i].y * (1 - left ** 3));
      dot.scale.set(this.look.size * left);
    });
  }

  remove(): void {
    if (!this.destroyed) this.destroy({ children: true, context: false });
  }
}

export class Effects extends Container<Burst> {
  /** How far the camera may jolt, in pixels. */
  shake = 0;

  play({ kind, slot, x, y }: { kind: EffectKind; slot: number; x: number; y: number }): Burst {
    const look = LOOKS[kind];
    const burst = this.addChild(new Burst(look, colorOf(slot)));
    burst.position.set(x, look.flat ? y + FEET : y);
    this.shake = Math.max(this.shake, look.shake);
    chirp(look.tone, look.ms / 2000, look.flat ? 0.04 : 0.14);
    return burst;
  }

  update(elapsedMs: number): void {
    this.shake *= 0.5 ** (elapsedMs / 70);
    for (const burst of [...this.children]) burst.age(elapsedMs);
  }
}
