import { ECSRunner, ReplayInputProvider, type GameModule, type ReplayOptions } from '../../../index.js';

/** A frame after a longer pause, as of a hidden tab, plays only this much. */
const LONGEST_FRAME_MS = 250;

/** One replay, on a runner of its own. */
export class Playback {
  /** The first sign that the game's rules do not give the recorded match. */
  fault = '';
  /** A dragged seek bar names many ticks in one frame, and only the last is worth going to. */
  private wantedTick: number | undefined;

  static async open(file: Uint8Array, game: GameModule, options?: ReplayOptions): Promise<Playback> {
    const provider = new ReplayInputProvider(file, options);
    const runner = await ECSRunner.create({ ...game, inputProvider: provider, onError: () => undefined });
    return new Playback(file, runner, provider);
  }

  private constructor(
    readonly file: Uint8Array,
    readonly runner: ECSRunner,
    readonly provider: ReplayInputProvider,
  ) {
    provider.onMismatch.subscribe(({ tick }) => {
      this.fault ||= `By tick ${tick}, these rules give another state than was recorded.`;
    });
    runner.Simulation.onError.subscribe(({ system, tick, error }) => {
      this.fault ||= `${system} failed on tick ${tick}: ${String(error)}`;
    });
    runner.start();
  }

  get tick(): number {
    return this.wantedTick ?? this.runner.Simulation.tick;
  }

  get playing(): boolean {
    return !this.provider.paused && !this.ended;
  }

  private get ended(): boolean {
    const { provider, wantedTick } = this;
    return wantedTick === undefined ? provider.ended : wantedTick >= provider.replay.lastTick;
  }

  toggle(): void {
    const { provider } = this;
    provider.paused = this.playing;
    if (this.ended) this.seek(provider.replay.firstTick);
  }

  seek(tick: number): void {
    this.wantedTick = tick;
  }

  /** Gives the milliseconds of the match that have passed. With `isHeld` it only seeks. */
  update(elapsedMs: number, isHeld: boolean): number {
    const { provider, wantedTick } = this;
    const frameMs = this.playing && !isHeld ? Math.min(Math.max(elapsedMs, 0), LONGEST_FRAME_MS) : 0;
    this.wantedTick = undefined;
    try {
      if (wantedTick !== undefined) provider.seek(wantedTick);
      this.runner.update(frameMs);
    } catch (error) {
      // A checkpoint is unpacked only when playback needs it, so damage can show this late.
      provider.paused = true;
      this.fault = error instanceof Error ? error.message : String(error);
    }
    return frameMs * provider.speed;
  }
}
