import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { DrainInputs } from 'retick';
import { decodeRelayMessage, toHex, TransferReceiver, unpack } from '../../ts/network/protocol/index.js';
import { game } from './game/game.js';
import { Audit, Died, Move, Tap, Whisper } from './game/gen/core.js';
import { type LabClient, RefereeLab } from './lab.js';
import { filteredFor, hexOf, tagsIn } from './views.js';

const SEEDS = Number(process.env.RETICK_REPLICA_SEEDS ?? 8);

interface Roamer {
  readonly client: LabClient;
  /** The tag of each tap that it sent. */
  readonly taps: string[];
  tapping: boolean;
}

async function addRoamer(lab: RefereeLab): Promise<Roamer> {
  const random = lab.random.fork();
  const taps: string[] = [];
  let roamer: Roamer | undefined = undefined;
  const drainInputs: DrainInputs = (_tick, addRPC) => {
    if (random.chance(0.05)) addRPC(Move, { x: random.integer(-1, 1), y: random.integer(-1, 1) });
    if (!roamer?.tapping || !random.chance(0.2)) return;
    const tag = new Uint32Array(random.bytes(8).buffer);
    addRPC(Tap, { count: taps.push(hexOf(tag)), tag });
  };
  const client = await lab.join({ drainInputs });
  Object.assign(client.link.quality, {
    roundTripMs: random.between(10, 250),
    jitterMs: random.between(0, 60),
  });
  return (roamer = { client, taps, tapping: true });
}

function injure(lab: RefereeLab, client: LabClient, crashes: boolean): void {
  const { random } = lab;
  const { link } = client;
  const durationMs = random.between(100, 2500);
  random.pick([
    () => link.stall(random.pick(['up', 'down', 'both']), durationMs),
    () => link.addLatency(random.between(100, 600), durationMs),
    () => link.drop(durationMs, false),
    () => link.drop(durationMs, true),
    () => crashes && lab.crashReferees(),
    () => {
      client.hidden = true;
      lab.clock.schedule(() => (client.hidden = false), 3 * durationMs);
    },
  ])();
}

/** Three replicas roam and tap for 20 s of faults, and then the network is left in peace. */
async function playThroughFaults(lab: RefereeLab, crashes = true): Promise<Roamer[]> {
  const { random } = lab;
  const roamers: Roamer[] = [];
  for (let round = 0; round < 20; round++) {
    if (round % 3 === 0 && roamers.length < 3) roamers.push(await addRoamer(lab));
    await lab.run(random.between(200, 1800));
    injure(lab, random.pick(roamers).client, crashes);
  }
  for (const roamer of roamers) roamer.tapping = false;
  await lab.run(15_000);
  return roamers;
}

test("through network faults and crashes, each replica equals the referee's state filtered for it", async () => {
  let snapshots = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const lab = new RefereeLab({ room: { checkpointIntervalTicks: 120, graceMs: 60_000 } }, seed);
    if (seed % 2 === 0) await lab.join({ lockstep: game });
    const crashes = seed % 4 >= 2;
    const roamers = await playThroughFaults(lab, crashes).catch((cause: unknown) => {
      throw new Error(`Seed ${seed} failed`, { cause });
    });
    const newestTick = Math.max(...lab.truth.keys());
    for (const { client, taps } of roamers) {
      const { runner, connection, beats, checkedTicks, stats } = client;
      const where = `seed ${seed}, slot ${connection.playerSlot}`;
      assert.ok(
        checkedTicks > 300 && newestTick - runner.Simulation.tick < 30,
        `${where}: ${checkedTicks} ticks, up to ${runner.Simulation.tick} of ${newestTick}; ${connection.state}`,
      );
      const player = lab.truth.get(newestTick)?.players[connection.playerSlot];
      assert.deepEqual([player?.taps, player?.outOfOrder], [taps.length, 0], `the inputs of ${where}`);
      // A crash in the middle of a gap loses the signals from before the referee's checkpoint, and repeats none.
      const steps = beats.slice(1).map((count, index) => count - beats[index]);
      assert.ok(
        steps.every((step) => (crashes ? step >= 1 : step === 1)),
        `the signals of ${where}: ${beats.join()}`,
      );
      assert.equal(stats.refusedDeltas, 0, where);
      snapshots += stats.snapshots;
    }
  }
  assert.ok(snapshots > 10 * SEEDS, `Only ${snapshots} gaps had to heal`);
});

/** Every run of 8 bytes in the messages, and in what their transfers unpack to. */
function tagsSentTo({ received }: LabClient): Set<string> {
  const tags = new Set<string>();
  const scan = (bytes: Uint8Array): void => {
    const hex = toHex(bytes);
    for (let at = 0; at + 16 <= hex.length; at += 2) tags.add(hex.slice(at, at + 16));
  };
  const transfers = new TransferReceiver({ packedBytes: 2 ** 20, unpackedBytes: 2 ** 20 });
  for (const bytes of received) {
    scan(bytes);
    const message = decodeRelayMessage(bytes);
    const transfer = message.type === 'Chunk' && transfers.push(message);
    if (transfer) scan(unpack(transfer));
  }
  return tags;
}

test('the bytes sent hold no hidden field, entity or event, no seed and no input of another player', async () => {
  for (let seed = 1; seed <= 3; seed++) {
    const matchSeed = Uint8Array.from({ length: 16 }, (_, index) => 17 * seed + 11 * index);
    const lab = new RefereeLab({ room: { seed: matchSeed, replicasOnly: true, graceMs: 60_000 } }, seed);
    const [audits, whispers, deaths] = [Audit, Whisper, Died].map(() => new Set<string>());
    lab.onRefereeOpened = (runner) => {
      runner.get(Audit).Verified.subscribe(({ data }) => audits.add(hexOf(data.tag)));
      runner.get(Whisper).Verified.subscribe(({ data }) => whispers.add(hexOf(data.tag)));
      runner.get(Died).Verified.subscribe(({ data }) => deaths.add(hexOf(data.tag)));
    };
    const roamers = await playThroughFaults(lab);
    const worlds = [...lab.truth.values()];
    for (const { client } of roamers) {
      const slot = client.connection.playerSlot;
      const sent = tagsSentTo(client);
      const allowed = new Set(worlds.flatMap((world) => tagsIn(filteredFor(slot, world))));
      const secrets = {
        fields: [...new Set(worlds.flatMap(tagsIn))].filter((tag) => !allowed.has(tag)),
        unseenDeaths: [...deaths].filter((tag) => !allowed.has(tag)),
        audits: [...audits],
        inputs: roamers.flatMap(({ taps }) => taps),
        seed: [toHex(matchSeed.subarray(0, 8)), toHex(matchSeed.subarray(8))],
        ...(slot === 0 ? {} : { whispers: [...whispers] }),
      };
      for (const [kind, tags] of Object.entries(secrets)) {
        assert.ok(tags.length > 1, `There are no ${kind} to hide`);
        assert.deepEqual(
          tags.filter((tag) => sent.has(tag)),
          [],
          `${kind}, to slot ${slot}, with seed ${seed}`,
        );
      }
      // The same search does find what may be seen.
      const found = [...allowed, ...(slot === 0 ? whispers : [])].filter((tag) => sent.has(tag));
      assert.ok(found.length > allowed.size / 2, `Found ${found.length} of ${allowed.size}`);
      const types = new Set(client.received.map((bytes) => decodeRelayMessage(bytes).type));
      // Only those who came before the referee's setup had run are told of the start.
      types.delete('Start');
      assert.deepEqual([...types].sort(), ['Chunk', 'Extension', 'Pong', 'Welcome']);
    }
  }
});
