import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AbstractInputProvider, Signal } from 'retick';
import { idle, schema, Tap } from './game/game.js';
import { forSeeds, scenario } from './scenario.js';

class Hit extends Signal<{ damage: number }> {}

class PunchSystem {
  static readonly inject = [AbstractInputProvider, Hit];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly hit: Hit,
  ) {}

  update(tick: number): void {
    this.inputs.collectTickRPCs(tick, Tap).forEach(() => this.hit.emit(tick, { damage: 1 }));
  }
}

const game = { schema, systems: [PunchSystem], signals: [Hit] };

for (const punches of [1, 2]) {
  test(`a stall moves ${punches} punches to later ticks, and each is heard once`, async () => {
    let moved = 0;
    await forSeeds(10, (seed) =>
      scenario({ game, seed, inputs: idle, roundTripMs: 60, jitterMs: 0 }, async (match) => {
        const client = await match.join();
        await match.run(2000);
        const heard = { Predicted: [], Verified: [], Cancelled: [] } as Record<
          'Predicted' | 'Verified' | 'Cancelled',
          { id: number; tick: number }[]
        >;
        for (const stream of ['Predicted', 'Verified', 'Cancelled'] as const)
          client.runner.get(Hit)[stream].subscribe((event) => heard[stream].push(event));

        client.stall(100);
        for (let punch = 0; punch < punches; punch++) {
          client.runner.addRPC(Tap, {});
          await match.run(20);
        }
        await match.run(1000);
        const { Predicted, Verified, Cancelled } = heard;
        assert.deepEqual([Predicted.length, Cancelled.length], [punches, 0]);
        assert.deepEqual(Verified.map(({ id }) => id).sort(), Predicted.map(({ id }) => id).sort());
        if (Verified[0].tick > Predicted[0].tick) moved++;
      }),
    );
    assert.ok(moved >= 5, `${moved} moved`);
  });
}
