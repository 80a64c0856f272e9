import { ECSSystem, StaticData } from 'retick';
import { MathOps, Vector3 } from 'retick/math';
import { Platforms, RigidBody } from '../gen/core.js';
import { markers, type data } from '../level.js';
import { Places } from '../places.js';
import { FPS, PLATFORM_ROUND_TRIP_TICKS } from '../rules.js';

/** Flies the platform between the level's two docks. It is moved by its velocity, so that it carries crates. */
@ECSSystem()
export class PlatformSystem {
  private readonly docks: Vector3[];

  constructor(
    items: StaticData<typeof data>,
    private readonly platforms: Platforms,
    private readonly body: RigidBody,
    private readonly places: Places,
  ) {
    this.docks = markers(items.get('level'), 'dock');
  }

  update(tick: number): void {
    const { velocityX, velocityY, velocityZ } = this.body.unsafe;
    const [from, to] = this.docks;
    // The wave overshoots both ends, and the platform waits at a dock meanwhile.
    const share = MathOps.clamp01(
      0.5 - 0.56 * MathOps.cos((MathOps.PI_2 * tick) / PLATFORM_ROUND_TRIP_TICKS),
    );
    for (const platform of this.platforms) {
      const step = from.clone().lerp(to, share).sub(this.places.of(platform));
      step.scale(FPS).write(velocityX, velocityY, velocityZ, platform);
    }
  }
}
