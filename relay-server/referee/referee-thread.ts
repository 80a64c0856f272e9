import { Worker } from 'node:worker_threads';
import { describeError } from '../support/logger.js';
import type { RefereeLine, Report } from './messages.js';
import { type FromThread, type GameFacts, NO_LINE, type ThreadData, type ToThread } from './thread/mail.js';

/** Silence is counted in timer periods and not read from the clock, since the relay itself may be held up. */
const WATCH_PERIODS = 10;
const LOAD_TIMEOUT_MS = 60_000;

/** Source text, since a worker that is given a file inherits `--input-type` and refuses it. */
function bootScript(): string {
  const load = (url: string): string => `import(${JSON.stringify(url)})`;
  if (!import.meta.url.endsWith('.ts')) return load(new URL('./thread/main.js', import.meta.url).href);
  // In a checkout the engine itself is TypeScript, and a worker does not inherit its parent's loader.
  const main = load(new URL('./thread/main.ts', import.meta.url).href);
  return `${load(import.meta.resolve('tsx/esm/api'))}.then((tsx) => (tsx.register(), ${main}))`;
}

/** One worker thread and the rooms that it referees. It is stopped if it falls silent. */
export class RefereeThread {
  readonly loaded: Promise<GameFacts>;
  stopped = false;

  private readonly worker: Worker;
  private readonly busyWith = new Int32Array(new SharedArrayBuffer(4));
  private readonly lines = new Map<number, (report: Report) => void>();
  private lastLine = NO_LINE;
  private settleLoad!: { resolve(game: GameFacts): void; reject(error: Error): void };
  private watchdog: NodeJS.Timeout;
  private silentPeriods = 0;
  private onIdle: (() => void) | undefined;

  constructor(
    data: Omit<ThreadData, 'busyWith'>,
    private readonly stallMs: number,
  ) {
    this.loaded = new Promise((resolve, reject) => (this.settleLoad = { resolve, reject }));
    // The rooms on a replacement thread hear of its failure through their lines.
    this.loaded.catch(() => undefined);
    const workerData: ThreadData = { ...data, busyWith: this.busyWith };
    this.worker = new Worker(bootScript(), { eval: true, workerData })
      .on('message', (mail: FromThread) => this.receive(mail))
      .on('error', (error) => this.crash(`Its thread met an error: ${describeError(error)}`))
      .on('exit', (code) => this.crash(`Its thread exited with code ${code}.`));
    const slow = `The game's module did not load within ${LOAD_TIMEOUT_MS} ms.`;
    this.watchdog = setTimeout(() => this.crash(slow), LOAD_TIMEOUT_MS);
  }

  get lineCount(): number {
    return this.lines.size;
  }

  connect(onReport: (report: Report) => void): RefereeLine {
    const line = ++this.lastLine;
    this.lines.set(line, onReport);
    return {
      send: (order) => this.post({ type: 'order', line, order }),
      hangUp: () => {
        if (this.lines.delete(line)) this.post({ type: 'hangUp', line });
        if (this.lines.size === 0) this.onIdle?.();
      },
    };
  }

  /** Stops once its rooms are done, or have had as long as a stall. */
  async drain(): Promise<void> {
    if (this.lines.size > 0) {
      const patience = setTimeout(() => this.crash('The relay is shutting down.'), this.stallMs);
      await new Promise<void>((resolve) => (this.onIdle = resolve));
      clearTimeout(patience);
    }
    await this.stop();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.watchdog);
    await this.worker.terminate();
  }

  private post(mail: ToThread): void {
    if (!this.stopped) this.worker.postMessage(mail);
  }

  private receive(mail: FromThread): void {
    if (this.stopped) return;
    this.silentPeriods = 0;
    if (mail.type === 'report') this.lines.get(mail.line)?.(mail.report);
    if (mail.type === 'unusable') this.crash(mail.reason);
    if (mail.type !== 'loaded') return;
    clearTimeout(this.watchdog);
    this.watchdog = setInterval(() => this.watch(), this.stallMs / WATCH_PERIODS);
    this.settleLoad.resolve(mail.game);
  }

  private watch(): void {
    if (this.silentPeriods++ < WATCH_PERIODS) this.post({ type: 'ping' });
    else this.crash(`Its thread did not answer for ${this.stallMs} ms, and was stopped.`);
  }

  private crash(reason: string): void {
    if (this.stopped) return;
    void this.stop();
    this.settleLoad.reject(new Error(reason));
    const culprit = Atomics.load(this.busyWith, 0);
    const lines = [...this.lines];
    this.lines.clear();
    for (const [line, onReport] of lines)
      onReport({ type: 'crashed', reason, suspected: culprit === line || culprit === NO_LINE });
    this.onIdle?.();
  }
}
