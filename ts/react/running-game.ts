import { Emitter } from '../core/events/emitter.js';
import type { ECSRunner } from '../core/index.js';

/** A runner driven by animation frames. */
export class RunningGame {
  /** The milliseconds since the last frame, after the runner has been updated. */
  readonly frames = new Emitter<number>();
  frame = 0;
  private request = 0;
  private lastFrameMs: number | undefined;

  constructor(
    readonly runner: ECSRunner,
    private readonly fail: (error: unknown) => void,
  ) {}

  start(): void {
    this.runner.start();
    this.request = requestAnimationFrame(this.onFrame);
  }

  dispose(): void {
    cancelAnimationFrame(this.request);
    this.runner.dispose();
  }

  private readonly onFrame = (nowMs: number): void => {
    const elapsedMs = nowMs - (this.lastFrameMs ?? nowMs);
    this.lastFrameMs = nowMs;
    this.request = requestAnimationFrame(this.onFrame);
    try {
      this.runner.update(elapsedMs);
      this.frame++;
      this.frames.emit(elapsedMs);
    } catch (error) {
      this.dispose();
      this.fail(error);
    }
  };
}
