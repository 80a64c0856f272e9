import { Emitter } from '../../simulation/emitter.js';
import { devHook } from '../../simulation/runner/dev-hook.js';
import type { ECSRunner } from '../../index.js';

/** A runner driven by animation frames. */
export class RunningGame {
  /** The milliseconds since the last frame, after the runner has been updated. */
  readonly frames = new Emitter<number>();
  frame = 0;
  private request = 0;
  private isStopped = false;
  private lastFrameMs: number | undefined;

  constructor(
    readonly runner: ECSRunner,
    private readonly fail: (error: unknown) => void,
    private readonly recover: () => void,
  ) {}

  start(): void {
    if (this.request) return;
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
      this.runFrame(elapsedMs);
    } catch (error) {
      // A runner that a system has stopped still needs its frames, to load the state that repairs it.
      this.isStopped = this.runner.Simulation.failure !== undefined;
      // In development the player keeps its seat, for when the view has been mended.
      if (!this.isStopped && devHook()) cancelAnimationFrame(this.request);
      else if (!this.isStopped) this.dispose();
      this.fail(error);
    }
  };

  private runFrame(elapsedMs: number): void {
    this.runner.update(elapsedMs);
    if (this.runner.Simulation.failure) return;
    if (this.isStopped) this.recover();
    this.isStopped = false;
    this.frame++;
    this.frames.emit(elapsedMs);
  }
}
