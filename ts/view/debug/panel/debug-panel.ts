import { checkOptionKeys } from '../../../../bindings/check-options.js';
import type { KeysOf } from '../../../../schema/known-keys.js';
import { RelayInputProvider, ReplicaInputProvider } from '../../../network/client/index.js';
import { DivergenceSignal, ReplayRecorder, type ECSRunner, type Subscription } from '../../../index.js';
import { PhysicsInspector } from '../../../simulation/inspection/physics-inspector.js';
import { WorldInspector } from '../../../simulation/inspection/world-inspector.js';
import { Inspector } from '../inspector/inspector.js';
import { button, containPresses, element, isolatedRoot, section } from '../ui/dom.js';
import { THEME } from '../ui/theme.js';
import { ReplayViewer, type ReplayViewerOptions } from '../viewer/replay-viewer.js';
import { DesyncNote } from './desync-note.js';
import { downloadButtons } from './downloads.js';
import { HashTable } from './hash-table.js';
import { NetworkSection } from './network.js';
import { type DebugCamera, PhysicsSection } from './physics.js';
import { Timings } from './timings.js';

export interface DebugPanelOptions {
  /** Whether it starts open. Default false. */
  readonly open?: boolean;
  /** The `KeyboardEvent.code` that opens and closes it. Default `F3`. */
  readonly key?: string;
  /** With false, no replay is recorded for its button to save. */
  readonly recordReplay?: boolean;
  /** Draws a replay that is watched from the panel. Without it, the viewer lists the replay's entities. */
  readonly replayView?: ReplayViewerOptions['view'];
  /** Default: the document's body. */
  readonly parent?: Element;
  /** Where the game draws its world, so that physics can be drawn over it. Without it, physics gets a map. */
  readonly camera?: DebugCamera;
}

const OPTION_KEYS: KeysOf<DebugPanelOptions> = {
  open: true,
  key: true,
  recordReplay: true,
  replayView: true,
  parent: true,
  camera: true,
};
const REFRESH_MS = 200;

const STYLE = `
aside {
  position: fixed; z-index: 2147483647; top: 8px; left: 8px; width: min(380px, 100vw - 16px); max-height: calc(100dvh - 16px);
  overflow-y: auto; background: #0d1118f8; border: 1px solid var(--line); border-radius: 6px; user-select: text;
}
header { padding: 4px 10px; }
`;

/** The F3 panel. While it is closed it measures nothing, and only records the replay. */
export class DebugPanel {
  private readonly root: ShadowRoot;
  private readonly panel = element('aside', { hidden: true, ariaLabel: 'Retick debug panel' });
  private readonly ticks = element('span', { className: 'grow dim' });
  private readonly failure = element('div', { className: 'bad' });
  private readonly provider: RelayInputProvider | undefined;
  private readonly recorder: ReplayRecorder | undefined;
  private readonly network: NetworkSection | undefined;
  private readonly physics: PhysicsSection | undefined;
  private readonly hashes = new HashTable();
  private readonly desync: DesyncNote | undefined;
  private readonly viewerOptions: ReplayViewerOptions;
  private viewer: ReplayViewer | undefined;
  private readonly timings: Timings;
  private readonly inspector: Inspector;
  private readonly listeners = new AbortController();
  private readonly divergences: Subscription;
  private measuring: readonly Subscription[] = [];
  private frameRequest = 0;
  private shownAtMs = -Infinity;

  constructor(
    private readonly runner: ECSRunner,
    options: DebugPanelOptions = {},
  ) {
    checkOptionKeys('DebugPanel', options, OPTION_KEYS);
    const { open = false, key = 'F3', recordReplay = true, parent = document.body } = options;
    const provider = runner.InputProviderInstance;
    this.provider = provider instanceof RelayInputProvider ? provider : undefined;
    const replica = provider instanceof ReplicaInputProvider ? provider : undefined;
    const online = this.provider ?? replica;
    // A replica has no log to record.
    this.recorder = recordReplay && !replica ? new ReplayRecorder(runner) : undefined;
    this.viewerOptions = { game: runner.game, view: options.replayView, parent };
    this.desync = this.provider && new DesyncNote(this.provider);
    this.network = online && new NetworkSection(online);
    this.physics =
      runner.schema.simulationType && new PhysicsSection(runner.get(PhysicsInspector), options.camera);
    this.timings = new Timings(runner.Simulation);
    // Nor is it told which slots are present.
    const slots = replica && [...Array(runner.config.maxPlayers).keys()];
    this.inspector = new Inspector((query) => runner.get(WorldInspector).inspect(query, slots));
    this.divergences = runner
      .get(DivergenceSignal)
      .Verified.subscribe(() => this.hashes.note(this.provider?.hashes.rows ?? []));
    this.root = isolatedRoot(parent, 'panel', [THEME, STYLE]);
    this.layOut();

    containPresses(this.panel);
    const onKey = (event: KeyboardEvent): void => {
      if (event.code !== key) return;
      event.preventDefault();
      if (!event.repeat) this.open = !this.open;
    };
    window.addEventListener('keydown', onKey, { signal: this.listeners.signal });
    this.open = open;
  }

  get open(): boolean {
    return !this.panel.hidden;
  }

  set open(open: boolean) {
    if (open === this.open || this.listeners.signal.aborted) return;
    this.panel.hidden = !open;
    this.physics?.clear();
    cancelAnimationFrame(this.frameRequest);
    for (const subscription of this.measuring) subscription.unsubscribe();
    this.measuring = open ? this.timings.measure() : [];
    if (!open) return;
    this.network?.reset();
    this.shownAtMs = -Infinity;
    this.onFrame(performance.now());
  }

  /** Closes the panel, and plays the match so far in a `ReplayViewer`, which can open files too. */
  watchReplay(): void {
    if (this.listeners.signal.aborted) return;
    this.open = false;
    this.viewer?.dispose();
    this.viewer = new ReplayViewer(this.viewerOptions);
    const { playerSlot } = this.runner.InputProviderInstance;
    if (this.recorder) void this.viewer.load(this.recorder.bytes(), { playerSlot });
  }

  dispose(): void {
    this.open = false;
    this.listeners.abort();
    this.divergences.unsubscribe();
    this.desync?.subscription.unsubscribe();
    this.viewer?.dispose();
    this.recorder?.stop();
    this.root.host.remove();
  }

  private layOut(): void {
    const close = button('×', () => (this.open = false));
    close.ariaLabel = 'Close';
    const title = element('div', { className: 'row' }, element('h1', {}, 'Retick'), this.ticks, close);
    const isReplica = this.runner.InputProviderInstance instanceof ReplicaInputProvider;
    const files = downloadButtons(this.runner, this.recorder, this.provider);
    if (!isReplica) files.prepend(button('Replay', () => this.watchReplay()));
    this.panel.append(
      element('header', {}, title, this.failure, files),
      ...(this.network ? [this.network.node] : []),
      ...(this.desync ? [section('Hashes', this.hashes.node, this.desync.node)] : []),
      ...(isReplica ? [] : this.timings.nodes),
      ...(this.physics ? [this.physics.node] : []),
      section('Entities', this.inspector.node),
    );
    this.root.append(...(this.physics?.overlays ?? []), this.panel);
  }

  private readonly onFrame = (nowMs: number): void => {
    this.frameRequest = requestAnimationFrame(this.onFrame);
    this.timings.endFrame();
    this.physics?.draw();
    if (nowMs - this.shownAtMs < REFRESH_MS) return;
    this.shownAtMs = nowMs;
    const { tick, verifiedTick, failure } = this.runner.Simulation;
    this.ticks.textContent = `tick ${tick}, verified ${verifiedTick}`;
    this.failure.textContent = failure
      ? `${failure.system} failed on tick ${failure.tick}: ${String(failure.error)}`
      : '';
    this.network?.show(nowMs);
    this.hashes.show(this.provider?.hashes.rows ?? []);
    void this.desync?.show();
    this.timings.show();
    void this.inspector.refresh();
  };
}
