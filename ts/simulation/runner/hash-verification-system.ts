import { AbstractInputProvider } from './input-provider.js';
import { DivergenceSignal } from '../hashing/divergence-signal.js';
import { HashChannel } from '../hashing/hash-channel.js';

/** Turns the relay's verdicts into `DivergenceSignal`. An online runner does so whether or not it is listed. */
export class HashVerificationSystem {
  static readonly inject = [AbstractInputProvider, DivergenceSignal];
  static readonly writes = [];

  constructor(inputProvider: AbstractInputProvider, signal: DivergenceSignal) {
    HashChannel.of(inputProvider).signal = signal;
  }

  update(): void {
    // Verdicts differ between clients and arrive at any time, so no tick may depend on them.
  }
}
