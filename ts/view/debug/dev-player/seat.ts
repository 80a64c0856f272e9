import type {
  NetworkConditions,
  RelayInputProvider,
  ReplicaInputProvider,
} from '../../../network/client/index.js';
import { RUNNER_EVENT } from '../../../network/client/frame-notice.js';
import { MISTAKE_EVENT, type PageMistake } from '../../../network/protocol/dev-messages.js';
import type { ECSRunner } from '../../../index.js';
import type { HashRow } from '../../../simulation/hashing/hash-channel.js';
import { conditionSliders, describePath, OUTAGE_MS } from '../ui/conditions.js';
import { button, element } from '../ui/dom.js';

/** How often a connected game may be shown on one tick before it counts as stopped. */
const STILL_CHECKS = 8;

/** One instance of the game, in a frame, under its own network conditions. */
export class Seat {
  readonly node: HTMLElement;
  private readonly frame: HTMLIFrameElement;
  private readonly status = element('span', { className: 'grow dim' });
  private readonly title = element('b');
  private runner: ECSRunner | undefined;
  private mistake: string | undefined;
  private lastTick: number | undefined;
  private stillChecks = 0;

  constructor(
    number: number,
    private conditions: NetworkConditions,
  ) {
    this.frame = element('iframe', { name: `player-${number}`, allow: 'gamepad' });
    this.frame.addEventListener(RUNNER_EVENT, (event) => {
      this.runner = (event as CustomEvent<ECSRunner>).detail;
      this.forgetWithPage();
      this.apply({});
    });
    this.frame.addEventListener(MISTAKE_EVENT, (event) => {
      this.mistake ??= (event as CustomEvent<PageMistake>).detail.message;
      this.forgetWithPage();
    });
    const drop = button('Drop', () => this.provider?.connection.simulateDisconnect(OUTAGE_MS));
    const reload = button('Reload', () => this.frame.contentWindow?.location.reload());
    this.node = element(
      'section',
      {},
      element('div', { className: 'row' }, this.title, this.status, drop, reload),
      this.frame,
      element(
        'div',
        { className: 'row sliders' },
        ...conditionSliders(conditions, (changes) => this.apply(changes)),
      ),
    );
  }

  /** Leaves the room first, so that its slot is free at once and not after the grace period. */
  load(url: string): void {
    this.leave();
    this.frame.src = url;
  }

  leave(): void {
    this.provider?.connection.close();
    this.runner = undefined;
  }

  /** The newest tick on which the relay has compared this player's hash, and who had the same. */
  get agreement(): HashRow | undefined {
    return this.hashes.findLast(({ agreeing }) => agreeing.includes(this.provider?.playerSlot ?? -1));
  }

  /** What is wrong with this player's game, if anything. */
  get trouble(): string | undefined {
    const { runner, provider, mistake } = this;
    const failure = runner?.Simulation.failure;
    if (failure) return `crashed: ${failure.system} threw ${String(failure.error)}`;
    const isStill = provider?.connection.state === 'connected' && this.stillChecks >= STILL_CHECKS;
    if (mistake !== undefined && (!runner || isStill)) return `crashed: ${mistake}`;
    if (isStill) return 'stopped: its game runs no ticks';
    if (provider?.connection.error) return `closed: ${provider.connection.error.message}`;
    const mismatch = this.hashes.findLast(({ differing }) => differing.length > 0);
    return mismatch && `desync at tick ${mismatch.tick}`;
  }

  show(): void {
    const { provider, runner } = this;
    this.node.classList.toggle(
      'focused',
      (this.node.getRootNode() as ShadowRoot).activeElement === this.frame,
    );
    const tick = runner?.Simulation.tick;
    this.stillChecks = tick === this.lastTick && !document.hidden ? this.stillChecks + 1 : 0;
    this.lastTick = tick;

    // The relay gives the slots in the order in which the frames finish loading.
    const slot = provider?.playerSlot;
    const title = slot === undefined ? 'Joining' : slot < 0 ? 'Spectator' : `Player ${slot + 1}`;
    this.title.textContent = this.frame.title = title;
    const state = provider?.connection.state ?? 'waiting for the game to connect';
    const stats = provider?.connection.stats;
    const figures =
      stats && runner
        ? ` · ${describePath(stats)[0]} · ${Math.round(stats.roundTripMs)} ms · rollbacks: ${runner.Simulation.stats.rollbacks}`
        : '';
    const { trouble } = this;
    this.status.textContent = this.status.title = trouble ?? state + figures;
    this.status.className = `grow ${trouble ? 'bad' : 'dim'}`;
  }

  private get hashes(): readonly HashRow[] {
    const { provider } = this;
    return provider && 'hashes' in provider ? provider.hashes.rows : [];
  }

  /** What a page has said of itself holds only until it is reloaded. */
  private forgetWithPage(): void {
    const forget = (): void => (this.runner = this.mistake = undefined);
    this.frame.contentWindow?.addEventListener('pagehide', forget);
  }

  /** The frame has its own copy of every class, so this cannot be told by `instanceof`. */
  private get provider(): RelayInputProvider | ReplicaInputProvider | undefined {
    return this.runner?.InputProviderInstance as RelayInputProvider | ReplicaInputProvider | undefined;
  }

  private apply(changes: Partial<NetworkConditions>): void {
    this.conditions = { ...this.conditions, ...changes };
    this.provider?.connection.setConditions(this.conditions);
  }
}
