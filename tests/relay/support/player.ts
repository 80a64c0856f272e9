import assert from 'node:assert/strict';
import type { TestContext } from 'node:test';
import { ECSRunner } from 'retick';
import { RelayConnection, type RelayConnectionOptions, RelayInputProvider } from 'retick/client';
import { game, Move, Tap } from '../../client/game/game.js';

/** A real client in a real game loop, who taps 1, 2, 3… and remembers every hash that it verified. */
export class Player {
  readonly hashes = new Map<number, string>();
  longestPauseMs = 0;
  tapping = true;
  taps = 0;
  runner!: ECSRunner;

  private constructor(readonly connection: RelayConnection) {}

  static async join(t: TestContext, options: RelayConnectionOptions): Promise<Player> {
    const player = new Player(new RelayConnection({ ...options, resume: false, connectTimeoutMs: 60_000 }));
    player.runner = await ECSRunner.create({
      ...game,
      inputProvider: new RelayInputProvider(player.connection),
      drainInputs(tick, addRPC) {
        addRPC(Move, { x: tick % 40 < 20 ? 1 : -0.5 });
        if (player.tapping && tick % 7 === 0) addRPC(Tap, { count: ++player.taps });
      },
    });
    player.run(t);
    return player;
  }

  get tick(): number {
    return this.runner.Simulation.verifiedTick;
  }

  private run(t: TestContext): void {
    const { runner } = this;
    let verifiedAtMs: number | undefined;
    runner.Simulation.onVerified.subscribe((tick) => {
      const hash = runner.Simulation.hashAt(tick);
      assert.equal(this.hashes.get(tick) ?? hash, hash, `Tick ${tick} changed after it was verified`);
      this.hashes.set(tick, hash);
      this.longestPauseMs = Math.max(this.longestPauseMs, performance.now() - (verifiedAtMs ?? Infinity));
      verifiedAtMs = performance.now();
    });
    runner.start();
    let frameAtMs = performance.now();
    const loop = setInterval(() => {
      const lastFrameAtMs = frameAtMs;
      frameAtMs = performance.now();
      runner.update(frameAtMs - lastFrameAtMs);
    }, 16);
    t.after(() => {
      clearInterval(loop);
      runner.dispose();
    });
  }
}
