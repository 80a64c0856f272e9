import { checkOptionKeys } from '../../../../bindings/check-options.js';
import type { KeysOf } from '../../../../schema/known-keys.js';
import { RetickError, type ECSRunner, type GameModule, type ReplayOptions } from '../../../index.js';
import { WorldInspector } from '../../../simulation/inspection/world-inspector.js';
import { Inspector } from '../inspector/inspector.js';
import { containPresses, element, isolatedRoot } from '../ui/dom.js';
import { THEME } from '../ui/theme.js';
import { Playback } from './playback.js';
import { TransportBar } from './transport-bar.js';

/** Draws the runner of one replay. */
export interface ReplayView {
  /** Called on every frame, with the match's time since the last: 0 in a pause, and more at a higher speed. */
  draw(elapsedMs: number): void;
  /** Called when the viewer closes, and before the next replay's view is made. */
  dispose?(): void;
}

export interface ReplayViewerOptions {
  /** The game's module, or `runner.game`. */
  readonly game: GameModule;
  /** Without it, the viewer lists the entities and their fields. */
  readonly view?: (runner: ECSRunner) => ReplayView;
  /** Default: the document's body. */
  readonly parent?: Element;
}

const OPTION_KEYS: KeysOf<ReplayViewerOptions> = { game: true, view: true, parent: true };
const MAX_FILE_BYTES = 2 ** 30;
const ARROW_SECONDS = 5;
const INSPECTOR_REFRESH_MS = 100;

const STYLE = `
.bar, .world { position: fixed; z-index: 2147483646; }
.bar {
  inset: auto 0 max(8px, env(safe-area-inset-bottom)); width: min(680px, 100vw - 16px); margin: auto; padding: 6px 12px;
  background: #0d1118f0; border: 1px solid var(--line); border-radius: 10px; overflow-wrap: anywhere;
}
.bar .row:first-child button { width: 8ch; padding-inline: 0; background: #1f4f80; border-color: var(--accent); }
.bar [type=range] { flex: 1; width: 0; height: 24px; accent-color: var(--accent); }
.world { inset: 0; padding: 8px max(8px, 50vw - 340px) 140px; overflow-y: auto; background: var(--ground); }
.world .scroll { max-height: 30vh; }
@media (pointer: coarse) { .bar :is(button, select) { min-height: 36px; } }
`;

/** Plays a game's replays over its page, with pause, speed and a seek bar. */
export class ReplayViewer {
  private readonly root: ShadowRoot;
  private readonly bar: TransportBar;
  private readonly listeners = new AbortController();
  private view: ReplayView | undefined;
  private loads = 0;
  private frameRequest = 0;
  private lastFrameMs = performance.now();

  constructor(private readonly options: ReplayViewerOptions) {
    checkOptionKeys('ReplayViewer', options, OPTION_KEYS);
    if (!options.game) throw new RetickError('BadValue', "A ReplayViewer needs `game`, the game's module.");
    this.bar = new TransportBar({ open: (file) => void this.load(file), close: () => this.dispose() });
    this.root = isolatedRoot(options.parent ?? document.body, 'replay', [THEME, STYLE]);
    this.root.append(this.bar.node);
    containPresses(this.root.host);
    // Ahead of the game, which may be using the same keys.
    const { signal } = this.listeners;
    window.addEventListener('keydown', (event) => this.onKey(event), { signal, capture: true });
    this.onFrame(this.lastFrameMs);
  }

  /** The runner of the replay that is open. */
  get runner(): ECSRunner | undefined {
    return this.bar.playback?.runner;
  }

  /** Plays a file, and says whether it could. If not, the viewer shows why, and keeps what it had. */
  async load(file: Blob | Uint8Array, options?: ReplayOptions): Promise<boolean> {
    const { bar } = this;
    const turn = ++this.loads;
    const isWanted = (): boolean => turn === this.loads && !this.listeners.signal.aborted;
    try {
      const playback = await Playback.open(await bytesOf(file), this.options.game, options);
      if (!isWanted()) {
        playback.runner.dispose();
        return false;
      }
      this.unload();
      bar.playback = playback;
      bar.refusal = '';
      this.view = this.options.view?.(playback.runner) ?? this.listEntities(playback.runner);
      return true;
    } catch (error) {
      if (isWanted()) bar.refusal = error instanceof Error ? error.message : String(error);
      return false;
    }
  }

  /** What its Close button does. */
  dispose(): void {
    this.listeners.abort();
    cancelAnimationFrame(this.frameRequest);
    this.root.host.remove();
    this.unload();
  }

  private unload(): void {
    this.view?.dispose?.();
    this.runner?.dispose();
    this.view = this.bar.playback = undefined;
  }

  private listEntities(runner: ECSRunner): ReplayView {
    const inspector = new Inspector((query) => runner.get(WorldInspector).inspect(query));
    const node = element('div', { className: 'world' }, inspector.node);
    this.root.prepend(node);
    const timer = setInterval(() => void inspector.refresh(), INSPECTOR_REFRESH_MS);
    return {
      draw: () => undefined,
      dispose() {
        clearInterval(timer);
        node.remove();
      },
    };
  }

  private onKey(event: KeyboardEvent): void {
    const { playback } = this.bar;
    const [target] = event.composedPath();
    const skip = (seconds: number) => () =>
      playback?.seek(playback.tick + seconds * playback.runner.config.fps);
    const actions: Partial<Record<string, () => void>> = {
      Space: () => playback?.toggle(),
      ArrowLeft: skip(-ARROW_SECONDS),
      ArrowRight: skip(ARROW_SECONDS),
      Escape: () => this.dispose(),
    };
    const act = actions[event.code];
    if (!act || event.altKey || event.metaKey || event.ctrlKey) return;
    event.stopPropagation();
    // A control that has the focus keeps its own use of a key.
    const isTaken =
      target instanceof Element && target.matches('button, input, select, textarea, :read-write');
    if (isTaken && event.code !== 'Escape') return;
    event.preventDefault();
    act();
  }

  private readonly onFrame = (nowMs: number): void => {
    this.frameRequest = requestAnimationFrame(this.onFrame);
    const { bar } = this;
    const playedMs = bar.playback?.update(nowMs - this.lastFrameMs, bar.isHeld) ?? 0;
    this.lastFrameMs = nowMs;
    bar.draw();
    this.view?.draw(playedMs);
  };
}

async function bytesOf(file: Blob | Uint8Array): Promise<Uint8Array> {
  if (!(file instanceof Blob)) return file;
  if (file.size > MAX_FILE_BYTES)
    throw new RetickError('BadFile', 'The file is over 1 GiB, too large for a replay.');
  return new Uint8Array(await file.arrayBuffer());
}
