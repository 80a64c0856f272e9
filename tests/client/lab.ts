import { ECSRunner, type GameModule, type RunnerOptions } from 'retick';
import { type Clock, RelayConnection, type RelayConnectionOptions, RelayInputProvider } from 'retick/client';
import { RelayCore, type RelayCoreOptions } from '../../relay-server/core/relay-core.js';
import { InputCodec } from '../../ts/simulation/inputs/input-codec.js';
import { PageClock } from '../../ts/tools/testing/network/page-clock.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import { VirtualClock } from '../../ts/tools/testing/network/virtual-clock.js';
import { type Acceptor, VirtualLink } from '../../ts/tools/testing/network/virtual-link.js';
import { game as walkers, schema } from './game/game.js';

const FRAME_MS = 1000 / 60;
const walkersCodec = await InputCodec.create(schema);

export interface LabClient {
  readonly connection: RelayConnection;
  readonly provider: RelayInputProvider;
  readonly link: VirtualLink;
  readonly states: string[];
  /** The hash of each tick, as it was last verified. */
  readonly hashes: Map<number, string>;
  /** Settles when `createRunner` has. */
  readonly created: Promise<unknown>;
  runner?: ECSRunner;
}

/** Any number of relays and clients on virtual time, for what takes more than one room. */
export class Lab {
  readonly clock = new VirtualClock();
  readonly servers = new Map<string, Acceptor>();
  /** Every attempt to connect that reached the network. */
  readonly dials: { url: string; atMs: number }[] = [];
  private readonly random = new SeededRandom(1);
  private readonly clients: LabClient[] = [];

  constructor(
    private readonly game: GameModule = walkers,
    private readonly codec = walkersCodec,
  ) {}

  /** `die` stops the relay's process; its sockets stay as they are. */
  addRelay(url: string, options: Partial<RelayCoreOptions> = {}): { core: RelayCore; die: () => void } {
    const clock = new PageClock(this.clock, 0, 1);
    const { codec } = this;
    const core = new RelayCore({
      schema: codec.schema,
      codec,
      clock,
      randomBytes: this.random.bytes,
      ...options,
    });
    this.servers.set(url, (_url, socket) => {
      const listener = core.accept(socket, { address: 'lab' });
      return {
        onMessage: (bytes) => clock.closed || listener.onMessage(bytes),
        onClose: (code, reason) => clock.closed || listener.onClose(code, reason),
      };
    });
    const die = (): void => {
      clock.closed = true;
      this.servers.delete(url);
    };
    return { core, die };
  }

  connection(options: RelayConnectionOptions): RelayConnection {
    const accept: Acceptor = (url, socket) => {
      this.dials.push({ url, atMs: this.clock.now() });
      return this.servers.get(url)?.(url, socket);
    };
    const quality = { roundTripMs: 40, jitterMs: 0, uplinkShare: 0.5 };
    const transport = new VirtualLink(this.clock, accept, quality, this.random.fork());
    const clock: Clock = this.clock;
    return new RelayConnection({ clock, transport, random: this.random.float, ...options });
  }

  async connect(
    target: RelayConnectionOptions | RelayConnection,
    drainInputs?: RunnerOptions['drainInputs'],
  ): Promise<LabClient> {
    const connection = target instanceof RelayConnection ? target : this.connection(target);
    const provider = new RelayInputProvider(connection);
    const states: string[] = [];
    const dialled = new Promise((resolve) =>
      connection.onStateChange.subscribe((state) => resolve(states.push(state))),
    );
    const created = ECSRunner.create({ ...this.game, inputProvider: provider, drainInputs }).then(
      (runner) => {
        runner.Simulation.onVerified.subscribe((tick) =>
          client.hashes.set(tick, runner.Simulation.hashAt(tick)),
        );
        runner.start();
        client.runner = runner;
      },
    );
    const link = connection.session.context.transport as VirtualLink;
    const client: LabClient = { connection, provider, link, states, hashes: new Map(), created };
    this.clients.push(client);
    await Promise.race([dialled, created]);
    created.catch(() => undefined);
    return client;
  }

  async run(durationMs: number): Promise<void> {
    for (let leftMs = durationMs; leftMs > 0; leftMs -= FRAME_MS) {
      this.clock.advance(FRAME_MS);
      await Promise.resolve();
      for (const client of this.clients) {
        if (client.provider.client.welcome) await client.created;
        client.runner?.update(FRAME_MS);
      }
    }
  }

  /** Ends a client's runner, as a game does before the next match. */
  dispose(client: LabClient): void {
    client.runner?.dispose();
    client.runner = undefined;
  }
}
