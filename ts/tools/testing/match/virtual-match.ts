import { checkOptionKeys } from '../../../../bindings/check-options.js';
import { RetickError } from '../../../../bindings/errors.js';
import type { InputCodec } from '../../../simulation/inputs/input-codec.js';
import type { LogEntry } from '../../../network/protocol/index.js';
import type { SeededRandom } from '../network/seeded-random.js';
import { VirtualClock } from '../network/virtual-clock.js';
import { checkDuration } from './bounds.js';
import type { IncidentKind } from './fault-plan.js';
import { JOIN_KEYS, type JoinOptions, type MatchOptions } from './match-options.js';
import { VirtualClient } from './virtual-client.js';
import type { Stage } from './virtual-page.js';
import { VirtualRelay } from './virtual-relay.js';

/** Promises, such as those of hooks, get a turn this often. */
const SLICE_MS = 10;
const PATIENCE_MS = 60_000;

/** One room and its clients on virtual time, for a `script` to direct. */
export class VirtualMatch {
  readonly clients: VirtualClient[] = [];
  /** @internal */
  readonly relay: VirtualRelay;
  /** @internal */
  readonly stage: Stage;
  /** @internal */
  readonly faults: Partial<Record<IncidentKind, number>> = {};
  /** @internal */
  readonly timeline: string[] = [];

  /** @internal */
  readonly clock = new VirtualClock();
  private work: Promise<unknown>[] = [];

  /** @internal */
  constructor(
    private readonly options: MatchOptions,
    codec: InputCodec,
    private readonly random: SeededRandom,
  ) {
    const { game } = options;
    this.stage = { game, stints: [], calm: false, waitFor: (work) => this.work.push(work) };
    this.relay = new VirtualRelay(this.stage, codec, this.clock, random.fork(), options);
  }

  get timeMs(): number {
    return this.clock.now();
  }

  get sealedTick(): number {
    return this.relay.sealedTick;
  }

  /** The relay's sealed log so far. */
  get log(): LogEntry[] {
    return this.relay.log.flat();
  }

  /** Opens a tab, which joins as time runs. What `options` leaves out comes from the match's. */
  addClient(options: JoinOptions = {}): VirtualClient {
    checkOptionKeys('A simulated client', options, JOIN_KEYS);
    const { stage, clock, relay, clients } = this;
    if (options.replica && !relay.referee)
      throw new RetickError('BadValue', 'A replica needs a match with `referee: true`.');
    const onFault = (kind: IncidentKind, description: string): void => {
      this.faults[kind] = (this.faults[kind] ?? 0) + 1;
      this.note(description);
    };
    const parts = {
      index: clients.length,
      stage,
      clock,
      accept: relay.accept,
      random: this.random.fork(),
      onFault,
    };
    const client = new VirtualClient(parts, { ...this.options, ...options });
    clients.push(client);
    this.note(
      `client ${client.index} arrives${options.spectator ? ' to watch' : options.replica ? ' as a replica' : ''}`,
    );
    return client;
  }

  /** Opens a tab and runs until it has a runner. Rejects with the cause if the relay refuses it. */
  async join(options?: JoinOptions): Promise<VirtualClient> {
    const client = this.addClient(options);
    const { page } = client;
    await this.runUntil(() => page.runner !== undefined || page.connection.error !== undefined);
    if (!page.connection.error) return client;
    client.gone = true;
    throw page.connection.error;
  }

  after(delayMs: number, action: () => void): void {
    checkDuration(delayMs);
    this.clock.schedule(action, delayMs);
  }

  async run(durationMs: number): Promise<void> {
    checkDuration(durationMs);
    const endMs = this.timeMs + durationMs;
    do await this.runSlice(Math.min(endMs, this.timeMs + SLICE_MS));
    while (this.timeMs < endMs);
  }

  /** Returns how long it took, to 10 ms. Throws if `condition` does not hold within `timeoutMs`. */
  async runUntil(condition: () => boolean, timeoutMs = PATIENCE_MS): Promise<number> {
    const startMs = this.timeMs;
    while (!condition()) {
      if (this.timeMs - startMs >= timeoutMs)
        throw new Error(`Not true within ${timeoutMs} ms: ${String(condition)}`);
      await this.run(SLICE_MS);
    }
    return this.timeMs - startMs;
  }

  /** @internal */
  close(): void {
    for (const client of this.clients) client.page.close(false);
    this.relay.close();
  }

  private async runSlice(untilMs: number): Promise<void> {
    do while (this.work.length > 0) await this.work.shift();
    while (this.clock.runNext(untilMs));
  }

  private note(description: string): void {
    this.timeline.push(`${Math.round(this.timeMs)} ms, tick ${this.sealedTick}: ${description}`);
  }
}
