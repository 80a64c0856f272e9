import { Container, type Sprite, type Texture } from 'pixi.js';
import type { Point } from '../game/level.js';
import { luminous } from './paint.js';

export interface Burst {
  readonly texture: Texture;
  readonly color: string;
  readonly lifeMs: number;
  readonly scale: readonly [from: number, to: number];
  readonly count?: number;
  /** How far the fastest particle flies. Each takes a random direction. */
  readonly reach?: number;
  readonly rise?: number;
}

interface Particle {
  readonly sprite: Sprite;
  readonly burst: Burst;
  readonly origin: Point;
  readonly reach: number;
  ageMs: number;
}

/** Past this many, new bursts are skipped: nobody would see them. */
const MAX_PARTICLES = 600;

export class Particles extends Container {
  private readonly live = new Set<Particle>();

  /** Returns a function that takes the bursts back. */
  spray({ x, y }: Point, bursts: readonly Burst[]): () => void {
    const sprayed: Particle[] = [];
    for (const burst of bursts) {
      for (let i = 0; i < (burst.count ?? 1) && this.live.size < MAX_PARTICLES; i++) {
        const sprite = this.addChild(luminous(burst.texture, burst.color));
        const reach = (burst.reach ?? 0) * (0.3 + 0.7 * Math.random());
        if (reach > 0) sprite.rotation = Math.random() * 2 * Math.PI;
        const particle = { sprite, burst, origin: { x, y }, reach, ageMs: 0 };
        this.live.add(particle);
        sprayed.push(particle);
      }
    }
    return () => sprayed.forEach((particle) => this.remove(particle));
  }

  update(elapsedMs: number): void {
    for (const particle of this.live) {
      const { sprite, burst, origin, reach } = particle;
      const progress = Math.max(particle.ageMs / burst.lifeMs, 0);
      particle.ageMs += elapsedMs;
      if (progress >= 1) {
        this.remove(particle);
        continue;
      }
      const eased = 1 - (1 - progress) ** 3;
      sprite.x = origin.x + Math.cos(sprite.rotation) * reach * eased;
      sprite.y = origin.y + (Math.sin(sprite.rotation) * reach - (burst.rise ?? 0)) * eased;
      sprite.scale = burst.scale[0] + (burst.scale[1] - burst.scale[0]) * eased;
      sprite.alpha = 1 - progress ** 2;
    }
  }

  private remove(particle: Particle): void {
    if (this.live.delete(particle)) particle.sprite.destroy();
  }
}
