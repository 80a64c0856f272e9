import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { concatBytes } from '@noble/hashes/utils.js';
import fc from 'fast-check';
import {
  type ECSRunner,
  EntitiesManager,
  type GameModule,
  Prefab,
  ReplayRecorder,
  RetickError,
  verifyReplay,
} from 'retick';
import type { RoomHooks } from 'retick/server';
import { MAX_INQUIRIES_PER_ROOM } from '../../relay-server/room/desync/desync-inquiry.js';
import { forPlayers } from '../../relay-server/room/desync/players-copy.js';
import {
  encodeDesyncReport,
  parseDesyncReport,
  REPORT_FORMAT,
} from '../../ts/network/desync/desync-report.js';
import { explainDesync, type Explanation } from '../../ts/network/desync/explain.js';
import { packDesyncMessage, unpackDesyncMessage } from '../../ts/network/protocol/desync-messages.js';
import { pack, ProtocolError, type Transfer, unpack } from '../../ts/network/protocol/index.js';
import { encodeRecord, type FileRecord, readRecords } from '../../ts/network/replay/record-file.js';
import { system } from '../core/harness.js';
import * as game from '../replay/game.js';
import { Position, Velocity } from '../replay/gen/core.js';
import { gameWith } from './broken-games.js';
import { FAULT_TICK, reportsOf, skewedGame, soundGame, windyGame } from './desync-match.js';

const [file] = await reportsOf({ game: skewedGame });

function headlineOf({ system, basis, comparedTick, differences }: Explanation): unknown[] {
  const { record, field, index } = differences[0];
  return [comparedTick, system, basis, index, `${record}.${field}`];
}

/** As a careless view would. Gives the first tick that it spoils. */
function writeFromView(runner: ECSRunner): number {
  runner.get(Position).unsafe.y[4] += 1;
  return runner.Simulation.tick + 1;
}

describe('a desync in a live match', () => {
  it('is narrowed to its first tick, with the state before it, the inputs and both results', () => {
    const { tick, narrowed, agreedState, inputs, here, there } = parseDesyncReport(file);
    assert.deepEqual([tick, narrowed, agreedState?.tick], [FAULT_TICK, true, FAULT_TICK - 1]);
    assert.ok(inputs.every((entry) => entry.tick === FAULT_TICK));
    assert.deepEqual([here.slot, there.slot, here.reproduced, there.reproduced], [0, 2, true, true]);
    assert.deepEqual([here.results[0].tick, there.results[0].tick], [FAULT_TICK, FAULT_TICK]);
  });

  it('is blamed on the system where the clients part, though another writes the field later', async () => {
    const explanation = await explainDesync(parseDesyncReport(file), soundGame);
    assert.deepEqual(headlineOf(explanation), [FAULT_TICK, 'WindSystem', 'rerun', 3, 'Velocity.x']);
    const { here, there, writers } = explanation.differences[0];
    assert.deepEqual([here, there, writers], [0.5, Math.fround(0.50000006), ['WindSystem', 'DragSystem']]);
    assert.equal(explanation.moduleMatches, 'here');
  });

  it("is blamed on that system without the game's module too", async () => {
    assert.equal((await explainDesync(parseDesyncReport(file))).system, 'WindSystem');
  });

  it('is blamed on a system that gives another value each time', async () => {
    let calls = 0;
    const [bytes] = await reportsOf({ game: windyGame(() => 2 + calls++) });
    const report = parseDesyncReport(bytes);
    assert.deepEqual([report.here.reproduced, report.there.reproduced], [true, false]);
    assert.deepEqual(headlineOf(await explainDesync(report, soundGame)), [
      FAULT_TICK,
      'WindSystem',
      'rerun',
      3,
      'Velocity.x',
    ]);
  });

  it('is blamed on no system when the view wrote the state', async () => {
    let tick = 0;
    const [bytes] = await reportsOf({}, { inputs: () => undefined }, async (match) => {
      await match.run(1500);
      tick = writeFromView(match.clients[2].runner);
      await match.run(3000);
    });
    const explanation = await explainDesync(parseDesyncReport(bytes), soundGame);
    assert.deepEqual(headlineOf(explanation), [tick, undefined, undefined, 4, 'Position.y']);
    assert.equal(explanation.differences.length, 1);
  });

  it('is found when the state is too large to keep on every tick', async () => {
    const setup = (runner: ECSRunner): void => {
      const rock = Prefab.create().with(Position).with(Velocity, { y: 1 });
      for (let count = 0; count < 9000; count++) runner.get(EntitiesManager).createEntity(rock);
    };
    const base = { setup, config: { maxEntities: 10_000, maxPlayers: 4 } };
    const sound = windyGame(() => 1, base);
    const [bytes] = await reportsOf({ game: windyGame(() => 2, base) }, { game: sound });
    const report = parseDesyncReport(bytes);
    assert.deepEqual(
      [report.agreedState?.tick, report.there.results.map(({ tick }) => tick)],
      [96, [100, 112]],
    );
    const explanation = await explainDesync(report, sound);
    assert.deepEqual(headlineOf(explanation), [FAULT_TICK, 'WindSystem', 'rerun', 3, 'Velocity.x']);
    assert.equal(explanation.moduleMatches, 'here');
  });

  it('is traced to tick 0 when setup differs', async () => {
    const setup = (runner: ECSRunner): void => {
      game.setup(runner);
      runner.get(Velocity).unsafe.y[1] = 3;
    };
    const report = parseDesyncReport((await reportsOf({ game: { ...soundGame, setup } }))[0]);
    assert.deepEqual(headlineOf(await explainDesync(report, soundGame)), [
      0,
      undefined,
      undefined,
      1,
      'Velocity.y',
    ]);
  });

  it('is reported when only a vote on a checkpoint finds it', async () => {
    const room = { hashIntervalTicks: 0, checkpointIntervalTicks: 120 };
    assert.equal(parseDesyncReport((await reportsOf({ game: skewedGame }, { room }))[0]).tick, FAULT_TICK);
  });

  it('is announced to every client, which can fetch the file, and plays on repaired', async () => {
    const announced: number[] = [];
    const fetched: (Uint8Array | undefined)[] = [];
    const reports = await reportsOf({ game: skewedGame }, {}, async (match) => {
      const [first, , odd] = match.clients;
      const recorder = new ReplayRecorder(odd.runner);
      for (const { provider } of match.clients)
        provider.onDesyncReport.subscribe((tick) => announced.push(tick));
      for (const waitMs of [4000, 500, 500]) {
        void first.provider.fetchDesyncReport().then((bytes) => fetched.push(bytes));
        await match.run(waitMs);
      }
      assert.equal(odd.provider.stats.repairs, 1);
      assert.equal((await verifyReplay(recorder.bytes(), skewedGame)).ok, true);
      assert.equal((await verifyReplay(recorder.bytes(), soundGame)).mismatch?.tick, 120);

      const refusal = odd.provider.fetchDesyncReport().catch((error: unknown) => error);
      odd.drop();
      await match.run(500);
      assert.match(String(await refusal), /only while the relay is connected/);
    });
    assert.deepEqual(announced, [FAULT_TICK, FAULT_TICK, FAULT_TICK]);
    const copy = encodeDesyncReport(forPlayers(parseDesyncReport(reports[0])));
    assert.deepEqual(fetched, [undefined, copy, copy]);
  });

  it('is reported only a few times, however often it comes back', async () => {
    // Often enough to fill the room's inquiries, and seldom enough for each repair to hold.
    const gust = (speed: number, tick: number, runner: ECSRunner): unknown =>
      tick % 700 === FAULT_TICK && (runner.get(Velocity).unsafe.x[3] = speed);
    const broken = (speed: number): GameModule => gameWith(system(gust.bind(null, speed), 'WindSystem'));
    const options = { game: broken(1), inputs: () => undefined, frameRate: 20 };
    const reports = await reportsOf({ game: broken(2) }, options, (match) => match.run(60_000));
    assert.equal(reports.length, MAX_INQUIRIES_PER_ROOM);
    for (const bytes of reports)
      assert.equal((await explainDesync(parseDesyncReport(bytes))).system, 'WindSystem');
  });
});

describe('a client that gives no usable evidence', () => {
  /** Replaces the odd client's answer to the relay's second question. */
  async function reportAfter(answer: (tick: number) => Transfer | undefined): Promise<Uint8Array[]> {
    return reportsOf({ game: skewedGame }, { inputs: () => undefined, frameRate: 20 }, async (match) => {
      const { client } = match.clients[2].provider;
      const upload = client.upload.bind(client);
      let answers = 0;
      client.upload = (honest, heldBytes) => {
        const transfer = honest.kind === 'report' && ++answers > 1 ? answer(honest.tick) : honest;
        if (transfer) upload(transfer, heldBytes);
      };
      await match.run(25_000);
    });
  }

  const answers: Record<string, (tick: number) => Transfer | undefined> = {
    silence: () => undefined,
    noise: (tick) => pack('report', tick, Uint8Array.of(3, 200, 200)),
    'a broken state': (tick) =>
      packDesyncMessage(tick, {
        type: 'Evidence',
        rerun: [],
        reproduced: false,
        results: [Uint8Array.of(1)],
      }),
  };
  for (const [name, answer] of Object.entries(answers)) {
    it(`leaves a report with the tick and the other side, after ${name}`, async () => {
      const report = parseDesyncReport((await reportAfter(answer))[0]);
      assert.deepEqual(
        [report.tick, report.here.results.length, report.there.results.length],
        [FAULT_TICK, 1, 0],
      );
      assert.deepEqual((await explainDesync(report, soundGame)).differences, []);
    });
  }

  it('leaves none if it has opted out', async () => {
    assert.deepEqual(await reportsOf({ game: skewedGame, desyncEvidence: false }), []);
  });
});

describe('damaged bytes', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const edit = (bytes: Uint8Array, changes: [number, number][]): Uint8Array => {
    const altered = bytes.slice();
    for (const [offset, byte] of changes) altered[offset % altered.length] = byte;
    return altered;
  };

  it('of a report are refused, whether cut or altered', () => {
    const refused = (offset: number, mask: number): void => {
      assert.throws(() => parseDesyncReport(file.subarray(0, offset)), { code: 'BadFile' });
      assert.throws(() => parseDesyncReport(file.with(offset, file[offset] ^ mask)), { code: 'BadFile' });
    };
    fc.assert(fc.property(fc.nat(file.length - 1), fc.integer({ min: 1, max: 255 }), refused), {
      seed: 3,
      numRuns: 500,
    });
  });

  it('behind good checksums give an explanation or a named error', async () => {
    const records: FileRecord[] = [];
    readRecords(REPORT_FORMAT, file, (record) => records.push(record));
    const survives = async (target: number, changes: [number, number][]): Promise<void> => {
      const forged = records.map(({ kind, body }, index) =>
        encodeRecord(kind, index === target ? edit(body, changes) : body),
      );
      try {
        await explainDesync(parseDesyncReport(concatBytes(file.subarray(0, 14), ...forged)));
      } catch (error) {
        assert.ok(error instanceof RetickError, String(error));
      }
    };
    await fc.assert(fc.asyncProperty(fc.nat(records.length - 2), edits, survives), { seed: 3, numRuns: 200 });
  });

  it('of a message give a message or a protocol error', () => {
    const { here } = parseDesyncReport(file);
    const samples = [
      packDesyncMessage(1, {
        type: 'Trail',
        platform: 'Node',
        firstTick: 7,
        hashes: [here.hash],
        keptTicks: [7],
      }),
      packDesyncMessage(1, {
        type: 'Evidence',
        rerun: here.rerun,
        reproduced: true,
        results: [Uint8Array.of(1)],
      }),
      packDesyncMessage(1, {
        type: 'EvidenceRequest',
        tick: 9,
        sendBase: true,
        log: { sealedTick: 9, entries: [] },
      }),
    ].map(unpack);
    const survives = (sample: Uint8Array, changes: [number, number][], cutBytes: number): void => {
      try {
        unpackDesyncMessage(pack('report', 1, edit(sample, changes).subarray(0, sample.length - cutBytes)));
      } catch (error) {
        assert.ok(error instanceof ProtocolError, String(error));
      }
    };
    fc.assert(fc.property(fc.constantFrom(...samples), edits, fc.nat(3), survives), {
      seed: 3,
      numRuns: 1000,
    });
  });
});

describe("a player's copy of a report", () => {
  it('names each engine and no more, while the operator keeps all', async () => {
    let operators: Uint8Array = new Uint8Array(0);
    const hooks: RoomHooks = { onDesyncReport: (_ctx, { bytes }) => (operators = bytes) };
    let fetching: Promise<Uint8Array | undefined> | undefined;
    await reportsOf({ game: skewedGame }, { hooks }, async (match) => {
      await match.run(4000);
      fetching = match.clients[1].provider.fetchDesyncReport();
      await match.run(500);
    });
    const players = parseDesyncReport((await fetching) as Uint8Array);
    const engine = `Node ${parseInt(process.versions.node)}`;
    assert.deepEqual([players.here.platform, players.there.platform], [engine, engine]);
    assert.match(parseDesyncReport(operators).here.platform, new RegExp(process.arch));
  });

  it('keeps nothing else of a user agent', () => {
    const webKit = 'AppleWebKit/605.1.15 (KHTML, like Gecko)';
    const platforms = {
      'Mozilla/5.0 (Linux; Android 14; Pixel 8) AppleWebKit/537.36 Chrome/156.0.8078.73 Mobile Safari/537.36':
        'Chromium 156',
      'Mozilla/5.0 (X11; Linux x86_64; rv:153.0) Gecko/20100101 Firefox/153.0': 'Firefox 153',
      [`Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) ${webKit} Version/18.2 Safari/605.1.15`]: 'Safari 18',
      [`Mozilla/5.0 (iPhone; CPU iPhone OS 18_2 like Mac OS X) ${webKit} CriOS/156.0 Mobile/15E148`]:
        'WebKit 605',
      'My own client, at 10 High Street': 'an unknown engine',
    };
    const report = parseDesyncReport(file);
    for (const [platform, engine] of Object.entries(platforms))
      assert.equal(forPlayers({ ...report, there: { ...report.there, platform } }).there.platform, engine);
  });
});
