import { type AbstractInputProvider, type DrainInputs, ECSRunner, LocalInputProvider } from 'retick';
import { type RelayConnection, RelayInputProvider } from 'retick/client';
import { DebugPanel } from 'retick/debug';
import * as game from './game/index.js';
import { type CreateView, Screen } from './view/screen.js';
import { Status } from './view/status.js';

export interface Page {
  readonly drainInputs: DrainInputs;
  readonly createView: CreateView;
  /** Called for each new runner, before its first frame. */
  onStart?(runner: ECSRunner): void;
  /** Called on each frame before its ticks read the inputs. */
  beforeTicks?(elapsedMs: number): void;
  /** Called on each frame before the view is drawn, with the runner that is shown. */
  onFrame(runner: ECSRunner, elapsedMs: number): void;
}

export const byId = (id: string): HTMLElement => document.getElementById(id)!;

/** Plays online, or alone if the player chooses that when the server fails. */
export function play(connection: RelayConnection, page: Page): void {
  const status = new Status(() => start(new LocalInputProvider()));
  const fail = (error: unknown): void => status.fail(error);
  let stop = (): void => undefined;

  function start(inputProvider: AbstractInputProvider): void {
    stop();
    stop = () => inputProvider.close();
    status.follow(inputProvider);
    run(inputProvider).catch(fail);
  }

  async function run(inputProvider: AbstractInputProvider): Promise<void> {
    const runner = await ECSRunner.create({
      ...game,
      inputProvider,
      drainInputs: page.drainInputs,
      onError: ({ error }) => fail(error),
      // A repair starts a stopped runner again.
      onStateLoaded: () => status.recover(),
      development: import.meta.env.DEV,
    });
    const screen = new Screen(byId('scene'), runner, page.createView, fail);
    const panel = import.meta.env.DEV ? new DebugPanel(runner, screen.panelOptions()) : undefined;
    await screen.show();
    page.onStart?.(runner);

    let lastFrameMs = performance.now();
    runner.start();
    let frame = requestAnimationFrame(function onFrame(nowMs) {
      const elapsedMs = Math.max(0, nowMs - lastFrameMs);
      lastFrameMs = nowMs;
      try {
        page.beforeTicks?.(elapsedMs);
        runner.update(elapsedMs);
        page.onFrame(screen.shown, elapsedMs);
        screen.draw(elapsedMs);
        frame = requestAnimationFrame(onFrame);
      } catch (error) {
        fail(error);
      }
    });
    stop = () => {
      cancelAnimationFrame(frame);
      for (const part of [panel, screen, runner]) part?.dispose();
    };
  }

  start(new RelayInputProvider(connection));
}
