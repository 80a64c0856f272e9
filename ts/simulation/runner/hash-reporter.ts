import { checkOptionKeys } from '../../../bindings/check-options.js';
import type { AbstractInputProvider } from './input-provider.js';
import type { ECSRunner } from './runner.js';
import type { HashRow } from '../hashing/hash-channel.js';

export interface HashReporterOptions {
  /** Default: the runner's. */
  readonly inputProvider?: AbstractInputProvider;
  /**
   * Never sent: a hash in the log would be state, and could itself desync.
   * @deprecated Leave it out.
   */
  readonly ReportHashInput?: unknown;
}

export interface HashReporter {
  /** The newest reported ticks, with the relay's verdicts. */
  readonly rows: readonly HashRow[];
  /** Sends the hashes of newly verified ticks now, and not at the end of the frame. Fits `drainInputs`. */
  drain(tick?: number, addRPC?: unknown): void;
}

/** A handle on the hash reports, which an online runner makes whether or not the game asks for one. */
export function createHashReporter(runner: ECSRunner, options: HashReporterOptions = {}): HashReporter {
  checkOptionKeys('createHashReporter', options, { inputProvider: true, ReportHashInput: true });
  const channel = (options.inputProvider ?? runner.InputProviderInstance).hashChannel;
  return {
    get rows() {
      return channel.rows;
    },
    drain: () => channel.flush(),
  };
}
