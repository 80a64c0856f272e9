/**
 * What a frame costs a client, with the messages that it reads and sends. The match is played once and taped. The tape
 * is then played to fresh clients, each alone in the process, as a page's is.
 */
import assert from 'node:assert/strict';
import { type AddRPC, ECSRunner, EntitiesManager } from 'retick';
import { RelayConnection, RelayInputProvider, ReplicaInputProvider } from 'retick/client';
import type { Clock, Transport } from '../../ts/network/protocol/index.js';
import { InputCodec } from '../../ts/simulation/inputs/input-codec.js';
import { VirtualMatch } from '../../ts/tools/testing/match/virtual-match.js';
import { rollLink } from '../../ts/tools/testing/match/link-options.js';
import type { LinkQuality } from '../../ts/tools/testing/network/direction.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import { VirtualClock } from '../../ts/tools/testing/network/virtual-clock.js';
import { VirtualLink } from '../../ts/tools/testing/network/virtual-link.js';
import { playEarlierMatch } from '../earlier-match/play.js';
import type { Measurement } from '../harness/suite.js';
import { ENTITIES, game, SEEN, WalkSystem } from './crowd.js';
import { Player, Position, Walk } from './gen/core.js';
import { CHANGES_PER_TICK, LINK } from './link.js';
import { type Callees, deadEnd, Tape } from './tape.js';

const FRAME_MS = 1000 / 60;
const PLAYERS = 8;
const FRAMES = 1200;
const PLAYBACKS = 7;

interface Client {
  readonly connection: RelayConnection;
  readonly created: Promise<ECSRunner>;
}

const pick = (random: () => number): number => Math.floor(3 * random()) - 1;

function wander(addRPC: AddRPC, random: () => number): void {
  if (random() < CHANGES_PER_TICK) addRPC(Walk, { x: pick(random), y: pick(random) });
}

/** Resolves once it has dialled. */
async function open(replica: boolean, clock: Clock, transport: Transport): Promise<Client> {
  const random = new SeededRandom(7).float;
  const options = { serverUrl: 'ws://relay.invalid', room: 'simulated', resume: false } as const;
  const connection = new RelayConnection({ ...options, clock, transport, random: () => 0.5 });
  const created = ECSRunner.create({
    ...(replica ? { schema: game.schema, config: game.config, systems: [WalkSystem] } : game),
    inputProvider: replica ? new ReplicaInputProvider(connection) : new RelayInputProvider(connection),
    drainInputs: (_tick, addRPC) => wander(addRPC, random),
  });
  await new Promise((resolve) => connection.onStateChange.subscribe(resolve));
  return { connection, created };
}

function outcomeOf(runner: ECSRunner): string {
  const { Simulation: simulation, InputProviderInstance: provider } = runner;
  const { x, y } = runner.get(Position).getCursor(runner.get(Player).hero.get(provider.playerSlot));
  return `${simulation.verifiedTick} ${simulation.hashAt(simulation.verifiedTick)} ${x} ${y}`;
}

interface Recording {
  readonly tape: Tape;
  readonly startMs: number;
  /** The places on the tape of the first frame, and of the first that counts. */
  readonly marks: readonly number[];
  readonly outcome: string;
}

async function record(replica: boolean, warmUpFrames: number): Promise<Recording> {
  const random = new SeededRandom(1);
  const options = { game, referee: true, room: { replicasOnly: false }, ...LINK };
  const match = new VirtualMatch(options, await InputCodec.create(game.schema), random.fork());
  const bystander = { schema: game.schema, config: game.config, systems: [WalkSystem] };
  while (match.clients.length < PLAYERS - 1)
    await match.join({
      replica: true,
      game: bystander,
      inputs: (_tick, add, view) => wander(add, view.random),
    });

  const { clock } = match;
  const callees = {} as Callees;
  const tape = new Tape(() => clock.now(), callees);
  const quality = { ...rollLink(LINK, random), uplinkShare: 0.5, lanes: true } as LinkQuality;
  const startMs = clock.now();
  const link = new VirtualLink(clock, match.relay.accept, quality, random.fork());
  const { connection, created } = await open(replica, clock, tape.tap(link));
  await match.runUntil(() => connection.state === 'connected');
  await match.run(2000);
  const runner = await created;
  runner.start();
  callees.frame = () => runner.update(FRAME_MS);
  const marks = [];
  for (let frame = 0; frame < warmUpFrames + FRAMES; frame++) {
    await match.run(FRAME_MS);
    if (frame === 0 || frame === warmUpFrames) marks.push(tape.calls.length);
    tape.record((to) => to.frame());
  }
  const { count } = runner.get(EntitiesManager);
  assert.ok(replica ? Math.abs(count - SEEN) < SEEN / 4 : count === ENTITIES + PLAYERS, `It holds ${count}`);
  assert.ok(match.sealedTick - runner.Simulation.verifiedTick < 30, 'It fell behind');
  assert.equal(connection.stats.path, 'datagrams');
  const outcome = outcomeOf(runner);
  runner.dispose();
  match.close();
  return { tape, startMs, marks, outcome };
}

/** Gives the processor's microseconds for a mean frame. */
async function playBack(replica: boolean, { tape, startMs, marks, outcome }: Recording): Promise<number> {
  const clock = new VirtualClock();
  const callees = {} as Callees;
  const play = (from: number, to?: number): void => {
    for (const { atMs, call } of tape.calls.slice(from, to)) {
      while (clock.runNext(atMs));
      call(callees);
    }
  };
  clock.advance(startMs);
  const { created } = await open(replica, clock, deadEnd(callees));
  play(0, marks[0]);
  const runner = await created;
  runner.start();
  callees.frame = () => runner.update(FRAME_MS);
  play(marks[0], marks[1]);
  const before = process.cpuUsage();
  play(marks[1]);
  const { user, system } = process.cpuUsage(before);
  assert.equal(outcomeOf(runner), outcome);
  runner.dispose();
  return (user + system) / FRAMES;
}

/** The least of several playbacks. The processor's time includes that of V8's compiler threads. */
export async function frameCost({
  replica,
  afterSeconds,
}: {
  replica: boolean;
  afterSeconds: number;
}): Promise<Measurement> {
  await playEarlierMatch();
  const recording = await record(replica, 60 * afterSeconds);
  let value = Infinity;
  for (let count = 0; count < PLAYBACKS; count++) value = Math.min(value, await playBack(replica, recording));
  return { value };
}
