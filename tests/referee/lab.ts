import assert from 'node:assert/strict';
import { type DrainInputs, ECSRunner, type GameModule } from 'retick';
import {
  type Clock,
  RelayConnection,
  type RelayConnectionOptions,
  RelayInputProvider,
  ReplicaInputProvider,
  type ReplicaInputProviderOptions,
  type Transport,
} from 'retick/client';
import { RelayCore, type RelayCoreOptions } from '../../relay-server/core/relay-core.js';
import type { RefereeLine, Report } from '../../relay-server/referee/messages.js';
import { OrderQueue } from '../../relay-server/referee/thread/order-queue.js';
import { InputCodec } from '../../ts/simulation/inputs/input-codec.js';
import { PageClock } from '../../ts/tools/testing/network/page-clock.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import { VirtualClock } from '../../ts/tools/testing/network/virtual-clock.js';
import { type Acceptor, VirtualLink } from '../../ts/tools/testing/network/virtual-link.js';
import { codecs, game, referee, schema } from './game/game.js';
import { Beat } from './game/gen/core.js';
import { describeWorld, filteredFor, type WorldDescription } from './views.js';

export const FIRST_URL = 'ws://a.invalid/';
const FRAME_MS = 1000 / 60;
const codec = await InputCodec.create(schema);

export interface JoinOptions extends Partial<RelayConnectionOptions> {
  /** Joins as a client that simulates this build. By default it is a replica. */
  readonly lockstep?: GameModule;
  readonly replica?: ReplicaInputProviderOptions;
  readonly drainInputs?: DrainInputs;
  /** That of a rematch, which keeps the link of the match before. */
  readonly connection?: RelayConnection;
}

export class LabClient {
  runner!: ECSRunner;
  /** Every message that the relay sent it, on any socket. */
  readonly received: Uint8Array[] = [];
  readonly beats: number[] = [];
  /** How many of its ticks were compared with the referee's. */
  checkedTicks = 0;
  /** While true, its page runs no frames. */
  hidden = false;
  /** Changes a message on its way here. */
  alter = (bytes: Uint8Array): Uint8Array => bytes;
  connection!: RelayConnection;
  link!: VirtualLink;

  get stats(): ReplicaInputProvider['stats'] {
    return (this.runner.InputProviderInstance as ReplicaInputProvider).stats;
  }
}

/**
 * A relay, its referees and their clients, on virtual time. A referee is the code that a worker thread runs,
 * here in this thread. Every state that a replica reaches is compared with the referee's, filtered for it.
 */
export class RefereeLab {
  readonly clock = new VirtualClock();
  readonly random: SeededRandom;
  readonly core: RelayCore;
  /** The referee's whole world, by tick. */
  readonly truth = new Map<number, WorldDescription>();
  /** Stands in for the game's, on the referee. */
  setup = game.setup;
  /** Is given each world that a referee builds. */
  onRefereeOpened?: (runner: ECSRunner) => void;
  private readonly relays = new Map<string, { core: RelayCore; clock: PageClock }>();
  private readonly clients: LabClient[] = [];
  private readonly crashes = new Set<() => void>();
  private readonly pending: Promise<unknown>[] = [];

  /** `options` may be a function of the lab's clock, as a directory needs. */
  constructor(
    options: Partial<RelayCoreOptions> | ((clock: Clock) => Partial<RelayCoreOptions>) = {},
    seed = 1,
  ) {
    this.random = new SeededRandom(seed);
    this.core = this.addRelay(FIRST_URL, typeof options === 'function' ? options(this.clock) : options);
  }

  addRelay(url: string, options: Partial<RelayCoreOptions>): RelayCore {
    const clock = new PageClock(this.clock, 0, 1);
    const host = { hasSetup: true, connect: (onReport: (report: Report) => void) => this.openLine(onReport) };
    const core = new RelayCore({
      schema,
      codec,
      clock,
      randomBytes: this.random.bytes,
      referee: host,
      ...options,
    });
    this.relays.set(url, { core, clock });
    return core;
  }

  /** Stops the first relay's process, and with it every socket. */
  killRelay(): void {
    (this.relays.get(FIRST_URL) as { clock: PageClock }).clock.closed = true;
    this.relays.delete(FIRST_URL);
    for (const { link } of this.clients) link.drop(0, true);
  }

  /** Resolves once the client is in, and rejects if it is refused. Time passes meanwhile. */
  async join({ lockstep, replica, drainInputs, ...options }: JoinOptions = {}): Promise<LabClient> {
    const client = new LabClient();
    const connection = (client.connection = options.connection ?? this.connect(client, options));
    const inputProvider = lockstep
      ? new RelayInputProvider(connection)
      : new ReplicaInputProvider(connection, { codecs, ...replica });
    const dialled = new Promise((resolve) => connection.onStateChange.subscribe(resolve));
    const created = ECSRunner.create({ ...(lockstep ?? game), inputProvider, drainInputs });
    let settled = false;
    void created.finally(() => (settled = true)).catch(() => undefined);
    await Promise.race([dialled, created]);
    while (!settled) await this.run(FRAME_MS);
    client.runner = await created;
    client.runner.get(Beat).Verified.subscribe(({ data }) => client.beats.push(data.count));
    if (!lockstep) this.watch(client);
    client.runner.start();
    this.clients.push(client);
    return client;
  }

  async run(durationMs: number): Promise<void> {
    for (let leftMs = durationMs; leftMs > 0; leftMs -= FRAME_MS) {
      this.clock.advance(FRAME_MS);
      await Promise.all(this.pending.splice(0));
      // Lets a `create` that has just been answered run to its end.
      await new Promise(setImmediate);
      for (const { runner, hidden } of this.clients) if (!hidden) runner.update(FRAME_MS);
    }
  }

  crashReferees(): void {
    for (const crash of [...this.crashes]) crash();
  }

  private connect(client: LabClient, options: Partial<RelayConnectionOptions>): RelayConnection {
    const { clock, random } = this;
    const accept: Acceptor = (url, socket) => this.relays.get(url)?.core.accept(socket, { address: 'lab' });
    client.link = new VirtualLink(
      clock,
      accept,
      { roundTripMs: 40, jitterMs: 0, uplinkShare: 0.5 },
      random.fork(),
    );
    const transport: Transport = {
      connect: (url, listener) =>
        client.link.connect(url, {
          onOpen: () => listener.onOpen(),
          onClose: (code, reason) => listener.onClose(code, reason),
          onMessage(bytes) {
            client.received.push(bytes.slice());
            listener.onMessage(client.alter(bytes));
          },
        }),
    };
    const place = options.quickPlay ? {} : { room: 'den' };
    const own = {
      serverUrl: FIRST_URL,
      resume: false,
      clock,
      transport,
      random: random.fork().float,
    } as const;
    return new RelayConnection({ ...own, ...place, ...options });
  }

  private watch(client: LabClient): void {
    const { runner, connection } = client;
    const check = (tick: number): void => {
      const expected = filteredFor(connection.playerSlot, this.truth.get(tick) as WorldDescription);
      assert.deepEqual(describeWorld(runner), expected, `slot ${connection.playerSlot} on tick ${tick}`);
      client.checkedTicks++;
    };
    if (runner.Simulation.tick > 0) check(runner.Simulation.tick);
    runner.Simulation.onVerified.subscribe(check);
    runner.Simulation.onStateLoaded.subscribe(check);
  }

  private openLine(onReport: (report: Report) => void): RefereeLine {
    let open = true;
    // As between threads, a message is a copy and comes later.
    const post = <Mail>(mail: Mail, deliver: (mail: Mail) => void): void => {
      const copy = structuredClone(mail);
      this.clock.schedule(() => open && deliver(copy), 1);
    };
    const relevance = (runner: ECSRunner): ReturnType<typeof referee.relevance> => {
      runner.Simulation.onVerified.subscribe((tick) => this.truth.set(tick, describeWorld(runner)));
      this.onRefereeOpened?.(runner);
      return referee.relevance(runner);
    };
    const orders = new OrderQueue(
      { ...game, setup: this.setup, referee: { ...referee, relevance } },
      { measures: false, report: (report) => post(report, onReport) },
    );
    const crash = (): void => onReport({ type: 'crashed', reason: 'The test ended it.', suspected: false });
    this.crashes.add(crash);
    return {
      send: (order) => post(order, (copy) => this.pending.push(Promise.resolve(orders.receive(copy)))),
      hangUp: () => {
        open = false;
        this.crashes.delete(crash);
        orders.close();
      },
    };
  }
}
