import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  AbstractInputProvider,
  BotInputs,
  ECSRunner,
  type GameModule,
  ReplayRecorder,
  verifyReplay,
} from 'retick';
import { importGenerated } from '../support/generated.js';

const YAML = `
enums:
  Team: [Red, Blue]
singletons:
  Match: { winner: Team, turns: list<Team>, total: uint32 }
inputs:
  Cheer: { team: Team, times: { type: list<uint8>, maxLength: 4 } }
  Side: { $held: true, team: Team }
`;

async function gameWith(from = '', to = ''): Promise<GameModule & { Cheer: never }> {
  const { schema, Cheer, Match, Side } = await importGenerated<Record<string, never>>(YAML.replace(from, to));
  class Rules {
    static readonly inject = [AbstractInputProvider, BotInputs, Match];
    constructor(
      private readonly inputs: AbstractInputProvider,
      private readonly bots: BotInputs,
      private readonly match: { winner: number; turns: number[]; total: number },
    ) {}

    update(tick: number): void {
      const { inputs, bots, match } = this;
      for (const { data } of inputs.collectTickRPCs<{ team: number; times: number[] }>(tick, Cheer)) {
        match.turns.push((match.winner = data.team));
        for (const times of data.times) match.total += times;
      }
      for (const { data } of inputs.collectTickRPCs<{ team: number }>(tick, Side)) match.total += data.team;
      if (tick === 2) bots.addRPC(1, Side, { team: 1 });
      bots.addRPC(1, Cheer, { team: 1, times: [tick] });
    }
  }
  return { schema, systems: [Rules], config: { maxEntities: 8, maxPlayers: 2 }, Cheer };
}

const { Cheer, ...recorded } = await gameWith();
const runner = await ECSRunner.create({
  ...recorded,
  drainInputs: (tick, addRPC) => addRPC(Cheer, { team: tick % 2 }),
});
const fromStart = new ReplayRecorder(runner, { checkpointIntervalTicks: 50 });
runner.step(20);
const fromMidMatch = new ReplayRecorder(runner);
runner.step(100);

const GAINS = [
  ['Blue]', 'Blue, Green]', ['Team.Green']],
  ['enums:', 'enums:\n  Mood: [Calm]', ['Mood']],
  ['inputs:', 'inputs:\n  Aim: { $held: true, x: int8 }', ['Aim']],
  ['Cheer: {', 'Cheer: { note: { type: text, maxLength: 9 },', ['Cheer.note', 'Cheer.noteLength']],
] as const;

for (const [from, to, gains] of GAINS) {
  test(`a replay with bots verifies after the schema has gained ${gains[0]}`, async () => {
    const { schema, systems, config } = await gameWith(from, to);
    for (const recorder of [fromStart, fromMidMatch]) {
      const { ok, hashes, gained } = await verifyReplay(recorder.bytes(), { schema, systems, config });
      assert.deepEqual([ok, hashes > 0, gained], [true, true, gains]);
    }
  });
}

test('a member that has moved is refused by the field that holds it', async () => {
  const { schema, systems } = await gameWith('Red, Blue', 'Red, Green, Blue');
  await assert.rejects(verifyReplay(fromStart.bytes(), { schema, systems }), /Match.winner has changed/);
});
