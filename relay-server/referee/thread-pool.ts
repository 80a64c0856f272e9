import type { Schema } from '../../schema/model.js';
import { modulePath } from '../../ts/project/load-game.js';
import { type Limits, SettingsError } from '../settings.js';
import { messageOf } from '../support/logger.js';
import type { RefereeHost, RefereeLine, Report } from './messages.js';
import { RefereeThread } from './referee-thread.js';
import type { GameFacts, ThreadData } from './thread/mail.js';

/** The worker threads that a relay's referees share. */
export class RefereeThreads implements RefereeHost {
  private closed = false;

  private constructor(
    readonly game: GameFacts,
    private readonly threads: RefereeThread[],
    private readonly spawn: () => RefereeThread,
  ) {}

  /** Resolves once every thread has loaded the game, so that a wrong module stops the relay from starting. */
  static async start(
    module: string | URL,
    schema: Schema,
    limits: Limits,
    measures: boolean,
  ): Promise<RefereeThreads> {
    const data: Omit<ThreadData, 'busyWith'> = {
      path: modulePath(module),
      schemaHash: schema.hash,
      measures,
    };
    const spawn = (): RefereeThread => new RefereeThread(data, limits.refereeStallMs);
    const threads = Array.from({ length: limits.refereeThreads }, spawn);
    try {
      const [game] = await Promise.all(threads.map(({ loaded }) => loaded));
      return new RefereeThreads(game, threads, spawn);
    } catch (cause) {
      await Promise.all(threads.map((thread) => thread.stop()));
      throw new SettingsError(`The referee cannot start. ${messageOf(cause)}`, { cause });
    }
  }

  get hasSetup(): boolean {
    return this.game.hasSetup;
  }

  connect(onReport: (report: Report) => void): RefereeLine {
    const { threads } = this;
    if (this.closed) return refuse(onReport);
    const fewest = Math.min(...threads.map(({ lineCount }) => lineCount));
    const index = threads.findIndex(({ lineCount }) => lineCount === fewest);
    if (threads[index].stopped) threads[index] = this.spawn();
    return threads[index].connect(onReport);
  }

  /** Lets the referees of closed rooms hand in their final states first. */
  async close(): Promise<void> {
    this.closed = true;
    await Promise.all(this.threads.map((thread) => thread.drain()));
  }
}

function refuse(onReport: (report: Report) => void): RefereeLine {
  queueMicrotask(() => onReport({ type: 'failed', reason: 'The relay is shutting down.' }));
  return { send: () => undefined, hangUp: () => undefined };
}
