import { describeError } from '../../support/logger.js';
import type { OpenOrder, Order, Report } from '../messages.js';
import { type RefereedGame, RefereedMatch } from './match.js';

export interface OrderQueueOptions {
  readonly measures: boolean;
  readonly report: (report: Report) => void;
  /** Is told when the game's code starts and stops running for this room. */
  readonly onBusy?: (busy: boolean) => void;
}

/** Takes one room's orders in turn, holds them while its world is built, and reports whatever goes wrong. */
export class OrderQueue {
  private match: RefereedMatch | undefined;
  private readonly waiting: Exclude<Order, OpenOrder>[] = [];
  private closed = false;

  constructor(
    private readonly game: RefereedGame,
    private readonly options: OrderQueueOptions,
  ) {}

  /** Only `open` takes time. */
  receive(order: Order): Promise<void> | undefined {
    if (this.closed) return undefined;
    if (order.type === 'open') return this.open(order).catch((error: unknown) => this.fail(error));
    if (this.match) this.obey(this.match, order);
    else this.waiting.push(order);
    return undefined;
  }

  close(): void {
    this.closed = true;
    this.match?.dispose();
  }

  private async open(order: OpenOrder): Promise<void> {
    const { measures, report } = this.options;
    const match = (this.match = await RefereedMatch.open(this.game, order, measures, report));
    if (this.closed) return match.dispose();
    report({ type: 'opened', tick: match.tick });
    for (const waiting of this.waiting.splice(0)) if (!this.closed) this.obey(match, waiting);
  }

  private obey(match: RefereedMatch, order: Exclude<Order, OpenOrder>): void {
    const { report, onBusy } = this.options;
    onBusy?.(true);
    try {
      if (order.type === 'ticks') match.play(order);
      else if (order.type === 'seat') match.seat(order);
      else if (order.type === 'ask')
        report({ type: 'answer', id: order.id, answer: match.answer(order.question) });
      else if (order.type === 'finish') report({ type: 'final', state: match.finalState() });
      else this.end({ type: 'closed' });
    } catch (error) {
      this.fail(error);
    }
    onBusy?.(false);
  }

  /** A failure in a system is wrapped in one that names the system and the tick, but has the engine's stack. */
  private fail(error: unknown): void {
    const wrapped = error instanceof Error && error.cause instanceof Error;
    const reason = wrapped ? `${error.message}\n${describeError(error.cause)}` : describeError(error);
    this.end({ type: 'failed', reason });
  }

  private end(report: Report): void {
    this.close();
    this.options.report(report);
  }
}
