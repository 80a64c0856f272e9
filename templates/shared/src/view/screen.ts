import type { ECSRunner } from 'retick';
import type { DebugCamera, DebugPanelOptions } from 'retick/debug';

/** The picture of one runner. */
export interface View {
  /** Call on each frame, after the runner's update. */
  draw(elapsedMs: number): void;
  dispose(): void;
  /** Lets the F3 panel draw physics over it. */
  toScreen?: DebugCamera['toScreen'];
}

export type CreateView = (parent: HTMLElement, runner: ECSRunner) => Promise<View>;

/** Shows the match, or in its place a replay that the F3 panel has opened. */
export class Screen {
  /** The match's runner, or a replay's. */
  shown: ECSRunner;
  private view: View | undefined;
  private turn = 0;

  constructor(
    private readonly parent: HTMLElement,
    private readonly match: ECSRunner,
    private readonly createView: CreateView,
    private readonly onError: (error: unknown) => void,
  ) {
    this.shown = match;
  }

  async show(runner = this.match): Promise<void> {
    this.dispose();
    const { turn } = this;
    this.shown = runner;
    try {
      const view = await this.createView(this.parent, runner);
      if (turn === this.turn) this.view = view;
      else view.dispose();
    } catch (error) {
      if (turn === this.turn) this.onError(error);
    }
  }

  draw(elapsedMs: number): void {
    if (this.shown === this.match) this.view?.draw(elapsedMs);
  }

  panelOptions(): DebugPanelOptions {
    return {
      camera: {
        canvas: this.parent,
        toScreen: (point) => (this.shown === this.match ? this.view?.toScreen?.(point) : undefined),
      },
      replayView: (replay) => {
        void this.show(replay);
        return { draw: (elapsedMs) => this.view?.draw(elapsedMs), dispose: () => void this.show() };
      },
    };
  }

  dispose(): void {
    this.turn++;
    this.view?.dispose();
    this.view = undefined;
  }
}
