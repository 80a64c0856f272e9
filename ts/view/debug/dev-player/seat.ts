import type {
  NetworkConditions,
  RelayInputProvider,
  ReplicaInputProvider,
} from '../../../network/client/index.js';
import { RUNNER_EVENT } from '../../../network/client/frame-notice.js';
import type { ECSRunner } from '../../../index.js';
import { conditionSliders, describePath, OUTAGE_MS } from '../ui/conditions.js';
import { button, element } from '../ui/dom.js';

/** One instance of the game, in a frame, under its own network conditions. */
export class Seat {
  readonly node: HTMLElement;
  private readonly frame: HTMLIFrameElement;
  private readonly status = element('span', { className: 'grow dim' });
  private runner: ECSRunner | undefined;

  constructor(
    number: number,
    private conditions: NetworkConditions,
  ) {
    this.frame = element('iframe', { name: `player-${number}`, title: `Player ${number}`, allow: 'gamepad' });
    this.frame.addEventListener(RUNNER_EVENT, (event) => {
      this.runner = (event as CustomEvent<ECSRunner>).detail;
      this.apply({});
    });
    const drop = button('Drop', () => this.provider?.connection.simulateDisconnect(OUTAGE_MS));
    const reload = button('Reload', () => this.frame.contentWindow?.location.reload());
    this.node = element(
      'section',
      {},
      element('div', { className: 'row' }, element('b', {}, this.frame.title), this.status, drop, reload),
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

  show(): void {
    const { provider, runner } = this;
    this.node.classList.toggle(
      'focused',
      (this.node.getRootNode() as ShadowRoot).activeElement === this.frame,
    );
    const hashes = provider && 'hashes' in provider ? provider.hashes.rows : [];
    const mismatch = hashes.findLast(({ differing }) => differing.length > 0);
    const state = provider?.connection.state ?? 'waiting for the game to connect';
    const stats = provider?.connection.stats;
    const figures =
      stats && runner
        ? ` · ${describePath(stats)[0]} · ${Math.round(stats.roundTripMs)} ms · rollbacks: ${runner.Simulation.stats.rollbacks}`
        : '';
    this.status.textContent = this.status.title = mismatch
      ? `desync at tick ${mismatch.tick}`
      : state + figures;
    this.status.className = `grow ${mismatch ? 'bad' : 'dim'}`;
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
