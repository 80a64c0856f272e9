/** May be listed, and does nothing: an online runner always turns the relay's verdicts into `DivergenceSignal`. */
export class HashVerificationSystem {
  static readonly writes = [];

  update(): void {
    // Verdicts differ between clients and arrive at any time, so no tick may depend on them.
  }
}
