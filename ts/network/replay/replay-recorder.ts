import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import { DataStore } from '../../simulation/data/data-store.js';
import type { Subscription } from '../../simulation/emitter.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import type { Simulation } from '../../simulation/rollback/simulation.js';
import { pack } from '../protocol/transfer.js';
import { encodeRecord } from './record-file.js';
import { ReplayRecord } from './replay-format.js';
import { type ReplaySink, ReplayWriter } from './replay-writer.js';

export interface RecorderOptions {
  /** Default: a second's worth. */
  readonly hashIntervalTicks?: number;
  /** Seeking re-simulates up to this many ticks. Default: ten seconds' worth. */
  readonly checkpointIntervalTicks?: number;
  /** Recording stops when the replay has grown to this size. Default 256 MiB. */
  readonly maxBytes?: number;
  /** Takes the file piece by piece, in place of keeping it in memory. */
  readonly sink?: ReplaySink;
}

const RECORDER_KEYS = { hashIntervalTicks: true, checkpointIntervalTicks: true, maxBytes: true, sink: true };

/** Records the verified ticks of any runner, local or online, from the moment it is made. */
export class ReplayRecorder {
  private readonly simulation: Simulation;
  private readonly writer: ReplayWriter;
  private readonly limits: Required<Omit<RecorderOptions, 'sink'>>;
  private readonly chunks: Uint8Array[] | undefined;
  private subscriptions: readonly Subscription[];
  private writtenBytes = 0;
  /** The state was replaced, so the log alone no longer leads to it. */
  private detached = false;
  /** Whether the newest recorded tick was simulated, and its hash is not in the file yet. */
  private unhashed = false;

  constructor(runner: ECSRunner, options: RecorderOptions = {}) {
    checkOptionKeys('A ReplayRecorder', options, RECORDER_KEYS);
    const { Simulation: simulation, schema, config } = runner;
    const firstTick = Math.min(runner.firstTick ?? Infinity, simulation.verifiedTick);
    const second = Math.round(config.fps);
    this.simulation = simulation;
    this.limits = {
      hashIntervalTicks: positive('hashIntervalTicks', options.hashIntervalTicks ?? second),
      checkpointIntervalTicks: positive(
        'checkpointIntervalTicks',
        options.checkpointIntervalTicks ?? 10 * second,
      ),
      maxBytes: positive('maxBytes', options.maxBytes ?? 256 * 2 ** 20),
    };
    this.chunks = options.sink ? undefined : [];
    const data = runner.get(DataStore);
    const roomData = data.roomData && pack('data', 0, data.roomData);
    this.writer = new ReplayWriter(
      { schema, config, firstTick, dataHashes: data.hashes, roomData },
      (bytes) => {
        this.writtenBytes += bytes.length;
        this.chunks?.push(bytes);
        options.sink?.(bytes);
      },
    );
    if (simulation.verifiedTick > firstTick || simulation.replaced) this.resume(simulation.verifiedTick);
    else this.writer.hash(firstTick, simulation.hashAt(firstTick));
    this.subscriptions = [
      simulation.onVerified.subscribe((tick) => this.record(tick)),
      simulation.onStateLoaded.subscribe((tick) => this.resume(tick)),
    ];
  }

  /** False after `stop`, or once the replay has reached `maxBytes`. */
  get recording(): boolean {
    return this.subscriptions.length > 0;
  }

  /** A complete file of the match so far. Recording goes on. */
  bytes(): Uint8Array {
    if (!this.chunks) throw new RetickError('BadValue', 'A recorder with a sink keeps no bytes.');
    if (this.recording) this.flush();
    const pieces = this.recording ? [...this.chunks, encodeRecord(ReplayRecord.End)] : this.chunks;
    const file = new Uint8Array(pieces.reduce((bytes, piece) => bytes + piece.length, 0));
    let offset = 0;
    for (const piece of pieces) {
      file.set(piece, offset);
      offset += piece.length;
    }
    return file;
  }

  stop(): void {
    if (!this.recording) return;
    for (const subscription of this.subscriptions) subscription.unsubscribe();
    this.subscriptions = [];
    this.flush();
    this.writer.end();
  }

  private record(tick: number): void {
    if (this.detached) return this.resume(tick);
    const { simulation, writer, limits } = this;
    for (const entry of simulation.inputsAt(tick)) writer.input(entry);
    writer.seal(tick);
    this.unhashed = tick % limits.hashIntervalTicks !== 0;
    if (!this.unhashed) writer.hash(tick, simulation.hashAt(tick));
    if (tick % limits.checkpointIntervalTicks === 0) writer.checkpoint(tick, simulation.exportState(tick));
    if (this.writtenBytes >= limits.maxBytes) this.stop();
  }

  /** The file only goes forwards, so after a step back it waits until the match has caught up with it. */
  private resume(tick: number): void {
    this.unhashed = false;
    this.detached = tick < this.writer.sealedTick;
    if (!this.detached) this.writer.resume(tick, this.simulation.exportState(tick));
  }

  /** Ends on a hash, so that every recorded tick is checked by one. */
  private flush(): void {
    const { sealedTick } = this.writer;
    if (this.unhashed) this.writer.hash(sealedTick, this.simulation.hashAt(sealedTick));
    this.unhashed = false;
    this.writer.flush();
  }
}

function positive(name: string, value: number): number {
  if (Number.isInteger(value) && value > 0) return value;
  throw new RetickError('BadValue', `A recorder's ${name} must be a whole number above 0, not ${value}.`);
}
