import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AbstractInputProvider, EntitiesManager, InputCodec, Prefab } from 'retick';
import { simulateMatch } from 'retick/testing';
import { parseSchema } from '../../schema/index.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import { system } from './harness.js';
import { Board, Chat, createRunner, Lines, Player, schema, Sign, Spoke } from './text/gen/core.js';

const echo = system((tick, runner) => {
  for (const { meta, data } of runner.get(AbstractInputProvider).collectTickRPCs(tick, Chat)) {
    runner.get(Board).words = data.words;
    runner.get(Board).lines++;
    runner.get(Player).name.set(meta.playerSlot, data.words);
    runner.get(Spoke).emit(tick, { words: data.words });
  }
});
const game = { systems: [echo], signals: [Spoke], config: { maxEntities: 8 } };

test('a string goes from an input through the state to a signal, and a shorter one leaves no trace', async () => {
  const runner = await createRunner(game);
  const spoken: object[] = [];
  runner.get(Spoke).Verified.subscribe(({ data }) => spoken.push(data));
  const texts = ['é語gg!', '🙂🙂', '🙂g', '\ufeff\0', 'gg', 'g', ''];
  for (const words of texts) {
    runner.addRPC(Chat, { words });
    runner.step();
    assert.deepEqual([runner.get(Board).words, runner.get(Player).name.get(0)], [words, words]);
  }
  assert.deepEqual(
    spoken,
    texts.map((words) => ({ words })),
  );

  const entities = runner.get(EntitiesManager);
  const [signs, lines] = [runner.get(Sign), runner.get(Lines)];
  const sign = signs.getCursor(
    entities.createEntity(Prefab.create().with(Sign, { words: '12345678', raw: 'é' })),
  );
  sign.words = 'ß';
  assert.deepEqual([...signs.unsafe.words.subarray(0, 8)], [0xc3, 0x9f, 0, 0, 0, 0, 0, 0]);
  signs.set(entities.createEntity(), sign);
  assert.deepEqual([signs.getCursor(1).words, signs.getCursor(1).rawLength], ['ß', 2]);
  lines.push({ words: 'one' });
  lines.push({ words: 'two' });
  lines.insert(0, lines.getCursor(1));
  assert.deepEqual(
    [0, 1, 2].map((row) => lines.getCursor(row).words),
    ['two', 'one', 'two'],
  );
});

test('text that is too long, cut or no string is refused where it is given, and changes nothing', async () => {
  const runner = await createRunner(game);
  const board = runner.get(Board);
  board.words = 'kept';
  const routes = [
    (words: string) => runner.addRPC(Chat, { words }),
    (words: string) => (board.words = words),
    (words: string) => runner.get(Player).name.set(0, words),
  ];
  for (const give of routes) {
    assert.throws(() => give('12345🙂'), {
      code: 'BadValue',
      message: /takes at most 8 bytes of UTF-8, not 9/,
    });
    assert.throws(() => give('a\ud83d'), /half of a character at index 1/);
    assert.throws(() => give([103] as never), /takes a string, not object/);
  }
  assert.throws(() => runner.get(Player).name.get(-1), /Player.name has no slot -1/);
  // @ts-expect-error Only text takes a string.
  void (() => runner.addRPC(Chat, { after: 'gg' }));
  runner.step();
  assert.deepEqual([board.words, board.lines], ['kept', 0]);
});

test('any bytes read as text that fits its field again, and valid ones as the platform reads them', async () => {
  const codec = await InputCodec.create(schema);
  const read = (bytes: number[], length = bytes.length): string => {
    const payload = new Uint8Array(11);
    payload.set(bytes);
    payload[8] = length;
    return codec.decode(0, payload).words as string;
  };
  assert.equal(read([0xc0, 0x80, 0xed, 0xa0, 0x80, 0x67, 0xff]), '?????g?');
  assert.equal(read([0xf4, 0x90, 0x80, 0x80, 0xc3, 0xa9], 5), '?????');
  assert.equal(read([0x67], 200).length, 8);

  const random = new SeededRandom(1);
  const edges = [
    0, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf8,
  ];
  const platform = new TextDecoder('utf-8', { ignoreBOM: true });
  for (let round = 0; round < 5000; round++) {
    const bytes = Array.from({ length: 8 }, () => random.pick(edges));
    const words = read(bytes);
    assert.equal(words.replaceAll('?', ''), platform.decode(Uint8Array.from(bytes)).replaceAll('\ufffd', ''));
    assert.equal(Buffer.byteLength(words), 8);
  }
});

test('text and string have one hash', () => {
  const hashOf = (type: string) =>
    parseSchema(`inputs: { Chat: { a: { type: ${type}, maxLength: 4 } } }`).hash;
  assert.equal(hashOf('text'), hashOf('string'));
});

test('random text keeps players, the referee and a replica in step through rollbacks', async () => {
  const report = await simulateMatch({
    game: { ...game, schema },
    players: 3,
    replicas: 1,
    seconds: 4,
    room: { replicasOnly: false },
  });
  assert.ok(report.activity.rollbacks > 0 && report.activity.predictedSignals > 0);
});

test('listing a text field in `writes` lists its length too', async () => {
  class Namer {
    static readonly inject = [Player];
    static readonly writes = [[Player, 'name']];
    constructor(private readonly player: Player) {}

    update(tick: number): void {
      this.player.name.set(0, 'a'.repeat(tick));
    }
  }
  const runner = await createRunner({ systems: [Namer], config: game.config, development: true });
  runner.step(4);
  assert.equal(runner.get(Player).name.get(0), 'aaaa');
});
