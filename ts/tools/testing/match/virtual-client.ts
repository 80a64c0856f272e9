import { checkOptionKeys } from '../../../../bindings/check-options.js';
import { RetickError } from '../../../../bindings/errors.js';
import type {
  RelayConnection,
  RelayInputProvider,
  ReplicaInputProvider,
  ResumeStore,
  Seat,
} from '../../../network/client/index.js';
import type { ECSRunner, LocalPlayer } from '../../../index.js';
import type { Clock } from '../../../network/protocol/index.js';
import type { LinkQuality } from '../network/direction.js';
import { PageClock } from '../network/page-clock.js';
import type { SeededRandom } from '../network/seeded-random.js';
import { type Acceptor, VirtualLink, type Way } from '../network/virtual-link.js';
import { checkDuration, checkRange } from './bounds.js';
import type { IncidentKind } from './fault-plan.js';
import { LINK_KEYS, type LinkOptions, rollLink } from './link-options.js';
import type { JoinOptions } from './match-options.js';
import { Slip } from './slip.js';
import { type Stage, VirtualPage } from './virtual-page.js';

export interface ClientParts {
  readonly index: number;
  readonly stage: Stage;
  readonly clock: Clock;
  readonly accept: Acceptor;
  readonly random: SeededRandom;
  readonly onFault: (kind: IncidentKind, description: string) => void;
}

/** A full room may still hold the seat of a page that is gone, and a spectator may come before any player. */
const WORTH_ANOTHER_TRY = ['RoomFull', 'RoomNotFound'];
const TRY_AGAIN_MS = 1000;
/** A freeze shorter than this is one slow frame. */
const SLOW_FRAME_MS = 500;
/** After a long frame, the messages and timers that have waited run before the next. */
const BETWEEN_FRAMES_MS = 0.1;

/** One person's browser tab and link, and the things that can be done to them. Durations are virtual. */
export class VirtualClient {
  /** The place in the order of joining. */
  readonly index: number;
  /** @internal Every page that the tab has loaded. */
  readonly pages: VirtualPage[] = [];
  /** @internal Whether it has left and will not be back. */
  gone = false;
  /** @internal When the last fault is over. */
  troubledUntilMs = 0;
  /** @internal */
  readonly link: VirtualLink;

  private readonly machine = { tickMs: 0 };
  private readonly rate: number;
  private readonly frameMs: number;
  private seat?: Seat;
  private loading = false;

  /** @internal */
  constructor(
    private readonly parts: ClientParts,
    private readonly options: JoinOptions,
  ) {
    const { clock, accept, random, index } = parts;
    const { roundTripMs = [20, 200], jitterMs = [0, 30], clockDrift = 0, frameRate = 60 } = options;
    const { datagrams = true, tickMs = 0 } = options;
    checkRange('playersPerPage', options.playersPerPage ?? 1, 1, 255);
    checkRange('tickMs', tickMs, 0, 1000);
    checkRange('clockDrift', clockDrift, -0.1, 0.1);
    checkRange('frameRate', frameRate, 1, 1000);
    const uplinkShare = typeof roundTripMs === 'number' ? 0.5 : random.between(0.4, 0.6);
    const rolled = rollLink({ ...options, roundTripMs, jitterMs }, random);
    const quality = { ...rolled, uplinkShare, lanes: datagrams } as LinkQuality;
    this.index = index;
    this.link = new VirtualLink(clock, accept, quality, random.fork());
    this.rate = 1 + random.within(clockDrift);
    this.frameMs = 1000 / random.within(frameRate) / this.rate;
    this.machine.tickMs = random.within(tickMs);
    this.openPage();
    clock.schedule(this.frame, random.between(0, this.frameMs));
  }

  /** The current page's. A refresh replaces it, the provider and the runner. */
  get connection(): RelayConnection {
    return this.page.connection;
  }

  get provider(): RelayInputProvider {
    if (this.page.lockstep) return this.page.lockstep;
    throw new RetickError(
      'BadValue',
      `Client ${this.index} is a replica, whose provider is \`client.replica\`.`,
    );
  }

  /** In place of `provider`, if the client is a replica. */
  get replica(): ReplicaInputProvider | undefined {
    return this.page.replica;
  }

  get runner(): ECSRunner {
    if (!this.page.runner)
      throw this.connection.error ?? new Error(`Client ${this.index} has not joined yet.`);
    return this.page.runner;
  }

  /** The current page's players after the first, from `playersPerPage`. */
  get addedPlayers(): readonly LocalPlayer[] {
    return this.page.guests.map(({ player }) => player);
  }

  /** @internal */
  get page(): VirtualPage {
    return this.pages[this.pages.length - 1];
  }

  /** Changes the link's round trip from now on. */
  setRoundTrip(roundTripMs: number): void {
    this.setLink({ roundTripMs });
  }

  /** Changes the link from now on. What `options` leaves out stays as it is. */
  setLink(options: LinkOptions): void {
    checkOptionKeys('setLink', options, LINK_KEYS);
    Object.assign(this.link.quality, rollLink(options, this.parts.random));
  }

  /** Changes the time that the machine needs for a tick. */
  setTickMs(tickMs: number): void {
    checkRange('tickMs', tickMs, 0, 1000);
    this.machine.tickMs = tickMs;
  }

  /** Drops every datagram and tells nobody, as a firewall does. `Infinity` is for good. */
  blockLane(durationMs: number, direction: Way = 'both'): void {
    const forGood = durationMs === Infinity;
    this.note(
      'blockedLanes',
      `datagrams are blocked (${direction})${forGood ? ' for good' : ''}`,
      forGood ? 0 : durationMs,
    );
    this.link.blockLanes(direction, durationMs);
  }

  /** Fails the lane, which both ends notice. Another can open. */
  breakLane(): void {
    this.note('brokenLanes', 'lane breaks', 0);
    this.link.breakLanes();
  }

  /** Makes the state wrong on the next tick. That is no failure if the client is repaired. */
  diverge(): void {
    if (this.replica) throw new RetickError('BadValue', 'A replica simulates nothing, so it cannot diverge.');
    const slip = new Slip(this.runner);
    this.page.slips.push(slip);
    this.note('divergences', `diverges on tick ${slip.tick}`, 0);
  }

  /** Holds up all traffic, which then arrives at once. */
  stall(durationMs: number, direction: Way = 'both'): void {
    this.note('stalls', `link stalls (${direction})`, durationMs);
    this.link.stall(direction, durationMs);
  }

  addLatency(extraMs: number, durationMs: number): void {
    checkRange('extraMs', extraMs, 0, 10_000);
    this.note('spikes', `round trip is ${Math.round(extraMs)} ms longer`, durationMs);
    this.link.addLatency(extraMs, durationMs);
  }

  /** Cuts the socket, and refuses new ones for a while. If `silent`, it still looks open at both ends. */
  drop(offlineMs = 0, options: { silent?: boolean } = {}): void {
    checkOptionKeys('drop', options, { silent: true });
    const { silent = false } = options;
    this.note('drops', silent ? 'drops silently' : 'drops', offlineMs);
    this.link.drop(offlineMs, silent);
  }

  /** No frames run and timers are throttled, but messages arrive. */
  hide(durationMs: number): void {
    this.page.parts.clock.hideUntil(this.note('hiddenTabs', 'is hidden', durationMs));
  }

  /** Nothing runs, and the socket is not read. With `clockStops`, the page's clock misses the time too. */
  freeze(durationMs: number, options: { clockStops?: boolean } = {}): void {
    checkOptionKeys('freeze', options, { clockStops: true });
    const { clockStops = false } = options;
    const { clock } = this.page.parts;
    const untilMs = this.note(durationMs < SLOW_FRAME_MS ? 'slowFrames' : 'freezes', 'freezes', durationMs);
    const addedMs = Math.max(
      0,
      untilMs - Math.max(clock.frozenUntilMs, this.parts.clock.now() + clock.busyMs),
    );
    if (clockStops) clock.lostMs += addedMs;
    clock.frozenUntilMs = Math.max(clock.frozenUntilMs, untilMs);
    this.link.stall('down', durationMs);
  }

  /** Loads the page again, which takes `durationMs`. */
  refresh(durationMs = 0): void {
    if (this.loading || this.gone) return;
    this.note('refreshes', 'refreshes', durationMs);
    this.page.close(false);
    this.reopenAfter(durationMs);
  }

  /** Gives up the slot. With `returnAfterMs`, comes back then as a new player. */
  leave(returnAfterMs?: number): void {
    if (this.gone || (this.loading && returnAfterMs !== undefined)) return;
    this.note('leaves', 'leaves', returnAfterMs ?? 0);
    this.page.close(true);
    this.seat = undefined;
    if (returnAfterMs === undefined) this.gone = true;
    else this.reopenAfter(returnAfterMs);
  }

  /** Returns when the fault will be over. */
  private note(kind: IncidentKind, what: string, durationMs: number): number {
    checkDuration(durationMs);
    const untilMs = this.parts.clock.now() + durationMs;
    this.troubledUntilMs = Math.max(this.troubledUntilMs, untilMs);
    const length = durationMs > 0 ? ` for ${Math.round(durationMs)} ms` : '';
    this.parts.onFault(kind, `client ${this.index} ${what}${length}`);
    return untilMs;
  }

  private reopenAfter(delayMs: number): void {
    this.loading = true;
    this.parts.clock.schedule(() => {
      this.loading = false;
      if (!this.gone) this.openPage();
    }, delayMs);
  }

  private openPage(): void {
    const { index, stage, clock: world, random } = this.parts;
    const clock = new PageClock(world, random.between(0, 1e6), this.rate);
    const resume: ResumeStore = {
      take: () => this.seat,
      hold: (_keys, seat) => {
        this.seat = seat;
        return () => undefined;
      },
    };
    const name = `client ${index}${this.pages.length > 0 ? `, page ${this.pages.length + 1}` : ''}`;
    const { link, machine, options } = this;
    const page = new VirtualPage({
      name,
      index,
      stage,
      options,
      clock,
      link,
      machine,
      resume,
      random: random.fork(),
    });
    this.pages.push(page);
    page.connection.onStateChange.subscribe(() => {
      if (!WORTH_ANOTHER_TRY.includes(page.connection.error?.reason ?? '') || clock.closed) return;
      page.close(false);
      this.reopenAfter(TRY_AGAIN_MS);
    });
  }

  private readonly frame = (): void => {
    if (this.gone) return;
    const { clock } = this.parts;
    const { busyMs, runsFrames } = this.page.parts.clock;
    clock.schedule(this.frame, busyMs > 0 ? busyMs + BETWEEN_FRAMES_MS : this.frameMs);
    if (runsFrames && busyMs === 0) this.page.frame();
  };
}
