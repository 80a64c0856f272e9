import { type ECSRunner, EntitiesManager, type RunnerOptions } from 'retick';
import {
  ChangeTracker,
  type ChangeTrackerOptions,
  type Delta,
  DeltaReceiver,
  type OpaqueCodecs,
} from 'retick/replication';
import { createRunner } from './gen/core.js';

export const config = { maxEntities: 100, maxPlayers: 4 };

/** Whole degrees, in steps of two. */
export const codecs: OpaqueCodecs = {
  'Look.angle': {
    encode: (value) => Uint8Array.of(value[0] / 2),
    decode(bytes) {
      if (bytes.length !== 1 || bytes[0] >= 180) throw new RangeError('Not an angle');
      return [bytes[0] * 2];
    },
  },
};

export interface Client {
  readonly runner: ECSRunner;
  readonly entities: EntitiesManager;
  readonly tracker: ChangeTracker;
  readonly receiver: DeltaReceiver;
  readonly deltas: Delta[];
  /** While false, deltas are recorded but lost. */
  connected: boolean;
}

export interface Rig {
  readonly server: ECSRunner;
  readonly entities: EntitiesManager;
  /** Runs one tick whose only system is `action`, and delivers the clients' signals. */
  readonly tick: (action?: (tick: number) => unknown) => void;
  readonly addClient: (options?: ChangeTrackerOptions) => Promise<Client>;
}

export async function createRig(options: Partial<RunnerOptions> = {}): Promise<Rig> {
  let pending: ((tick: number) => unknown) | undefined;
  class Script {
    update(tick: number): void {
      pending?.(tick);
    }
  }
  const server = await createRunner({ config, ...options, systems: [Script, ...(options.systems ?? [])] });
  const clients: Client[] = [];
  return {
    server,
    entities: server.get(EntitiesManager),
    tick(action) {
      pending = action;
      server.step();
      for (const { runner } of clients) runner.step(0);
    },
    async addClient(trackerOptions) {
      const runner = await createRunner({ config: options.config ?? config, systems: [] });
      const tracker = new ChangeTracker(server, { codecs, sameHandles: true, ...trackerOptions });
      const receiver = new DeltaReceiver(runner, { codecs });
      const client: Client = {
        runner,
        entities: runner.get(EntitiesManager),
        tracker,
        receiver,
        deltas: [],
        connected: true,
      };
      tracker.onDelta.subscribe((delta) => {
        client.deltas.push(delta);
        if (client.connected) receiver.apply(delta.bytes);
      });
      clients.push(client);
      return client;
    },
  };
}

export function hashOf({ Simulation: simulation }: ECSRunner): string {
  return simulation.hashAt(simulation.tick);
}

export function holds(bytes: Uint8Array, hex: string): boolean {
  return Buffer.from(bytes).includes(Buffer.from(hex, 'hex'));
}
