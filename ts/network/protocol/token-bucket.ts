export class TokenBucket {
  private tokens: number;

  constructor(
    private readonly perSecond: number,
    private readonly burst: number,
    private refilledAtMs: number,
  ) {
    this.tokens = burst;
  }

  take(count: number, nowMs: number): boolean {
    this.refill(nowMs);
    if (this.tokens < count) return false;
    this.tokens -= count;
    return true;
  }

  /** For a cost that is known only afterwards. Nothing can be taken until the debt is paid. */
  charge(count: number, nowMs: number): void {
    this.refill(nowMs);
    this.tokens -= count;
  }

  isFull(nowMs: number): boolean {
    this.refill(nowMs);
    return this.tokens === this.burst;
  }

  private refill(nowMs: number): void {
    this.tokens = Math.min(this.burst, this.tokens + ((nowMs - this.refilledAtMs) * this.perSecond) / 1000);
    this.refilledAtMs = nowMs;
  }
}
