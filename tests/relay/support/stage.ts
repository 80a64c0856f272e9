import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { RelayCore, type RelayCoreOptions } from '../../../relay-server/core/relay-core.js';
import type { LogFields } from '../../../relay-server/index.js';
import type { Room } from '../../../relay-server/room/room.js';
import { InputCodec } from '../../../ts/simulation/inputs/input-codec.js';
import type { Hello, SocketListener } from '../../../ts/network/protocol/index.js';
import { VirtualClock } from '../../../ts/tools/testing/network/virtual-clock.js';
import { Puppet } from './puppet.js';
import { schema } from './schema.js';

const codec = await InputCodec.create(schema);
const LATENCY_MS = 1;
const NETWORK_FAILURE = 1006;

/** A link between a puppet and a relay, which a test can break. */
export class Wire {
  /** While true, nothing passes in either direction, closes included. */
  severed = false;
  /** While true, what the relay sends piles up unread. */
  clogged = false;
  bufferedBytes = 0;
  private readonly relayEnd: SocketListener;

  constructor(
    private readonly stage: Stage,
    private readonly puppet: Puppet,
    address: string,
  ) {
    const socket = {
      bufferedBytes: 0,
      send: (bytes: Uint8Array) => this.later(() => this.relayEnd.onMessage(bytes)),
      close: (code: number) => this.later(() => this.relayEnd.onClose(code, '')),
    };
    puppet.socket = socket;
    puppet.closeCode = undefined;
    this.toPuppet = (deliver) => this.later(() => puppet.socket === socket && deliver());
    this.relayEnd = stage.core.accept(this, { address });
  }

  private readonly toPuppet: (deliver: () => unknown) => void;

  send(bytes: Uint8Array): void {
    if (this.clogged) this.bufferedBytes += bytes.length;
    else this.toPuppet(() => this.puppet.onMessage(bytes));
  }

  close(code: number): void {
    this.toPuppet(() => this.puppet.onClose(code));
  }

  /** Both ends learn at once that the connection is gone. */
  drop(): void {
    this.severed = true;
    this.puppet.onClose(NETWORK_FAILURE);
    this.relayEnd.onClose(NETWORK_FAILURE, '');
  }

  private later(deliver: () => unknown): void {
    this.stage.clock.schedule(() => this.severed || deliver(), LATENCY_MS);
  }
}

let randomDraws = 0;

/** A relay core on virtual time. */
export class Stage {
  readonly core: RelayCore;
  readonly logs: ({ event: string } & LogFields)[] = [];
  readonly wires = new Map<Puppet, Wire>();

  constructor(
    options: Partial<RelayCoreOptions> = {},
    readonly clock = new VirtualClock(),
  ) {
    this.core = new RelayCore({
      schema,
      codec,
      clock,
      randomBytes: (count) => createHash('sha256').update(`${randomDraws++}`).digest().subarray(0, count),
      log: (_level, event, fields) => this.logs.push({ event, ...fields }),
      ...options,
    });
  }

  get room(): Room {
    return [...this.core.rooms.values()][0];
  }

  connect(puppet = new Puppet(), address = '192.0.2.1'): Puppet {
    this.wires.set(puppet, new Wire(this, puppet, address));
    return puppet;
  }

  /** Connects, says hello, and waits for the answer. */
  join(hello: Partial<Hello> = {}, puppet = new Puppet(), address?: string): Puppet {
    this.connect(puppet, address).hello(hello);
    this.run(3 * LATENCY_MS);
    return puppet;
  }

  resume(puppet: Puppet): Puppet {
    return this.join(puppet.resumption, puppet);
  }

  wireOf(puppet: Puppet): Wire {
    return this.wires.get(puppet) as Wire;
  }

  run(durationMs: number): void {
    this.clock.advance(durationMs);
  }

  /** Like `run`, and lets promises settle as time passes. */
  async runAsync(durationMs: number): Promise<void> {
    for (let leftMs = durationMs; leftMs > 0; leftMs -= 10) {
      await setImmediate();
      this.run(Math.min(10, leftMs));
    }
  }
}
