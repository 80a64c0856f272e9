import type { RefereeHost, RefereeLine, Report } from '../../../../relay-server/referee/messages.js';
import { checkGame } from '../../../../relay-server/referee/thread/match.js';
import { OrderQueue } from '../../../../relay-server/referee/thread/order-queue.js';
import type { Clock } from '../../../network/protocol/index.js';
import type { Stage } from './virtual-page.js';

const BETWEEN_THREADS_MS = 1;

/** What a relay's worker thread runs, here in this thread and on virtual time. */
export class VirtualReferee implements RefereeHost {
  readonly hasSetup: boolean;
  /** Why a referee stopped, if one has. */
  failure?: string;
  private readonly lines: RefereeLine[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly clock: Clock,
  ) {
    checkGame(stage.game);
    this.hasSetup = stage.game.setup !== undefined;
  }

  connect(onReport: (report: Report) => void): RefereeLine {
    let open = true;
    const post = (deliver: () => void): void =>
      void this.clock.schedule(() => open && deliver(), BETWEEN_THREADS_MS);
    const orders = new OrderQueue(this.stage.game, {
      measures: false,
      report: (report) => {
        if (report.type === 'failed') this.failure ??= report.reason;
        // A report may hold views of the referee's memory.
        const copy = structuredClone(report);
        post(() => onReport(copy));
      },
    });
    const line: RefereeLine = {
      send: (order) =>
        post(() => {
          const work = orders.receive(order);
          if (work) this.stage.waitFor(work);
        }),
      hangUp: () => {
        open = false;
        orders.close();
      },
    };
    this.lines.push(line);
    return line;
  }

  close(): void {
    for (const line of this.lines) line.hangUp();
  }
}
