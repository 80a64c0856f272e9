import type { RefereedGame } from '../../../../relay-server/referee/thread/match.js';
import { ECSRunner, type GameModule } from '../../../index.js';
import type { Welcome } from '../../../network/protocol/index.js';
import { ChangeTracker, DeltaReceiver } from '../../../network/replication/index.js';
import type { Findings } from './findings.js';
import { SignalAudit } from './signal-audit.js';
import type { TickRecord } from './tick-record.js';

/** What a replica's page showed. */
export interface ReplicaEvidence {
  readonly name: string;
  readonly record: TickRecord;
  readonly signals: SignalAudit;
}

/** One state that a replica showed. */
interface Showing {
  readonly mirror: Mirror;
  readonly hash: string;
  readonly isSnapshot: boolean;
}

/** A replica runs only the predicted systems, but the kit has no other way to the signals that the rest emit. */
export function replicaBuildOf({
  schema,
  config,
  systems,
  signals,
  subsystems,
  data,
}: GameModule): GameModule {
  return {
    schema,
    config,
    systems,
    signals,
    subsystems: subsystems?.filter(({ predicted }) => predicted),
    data,
  };
}

/** One page's twin, which gets its deltas straight from the offline replay. */
class Mirror {
  private readonly receiver: DeltaReceiver;
  private readonly signals: SignalAudit;
  private differs = false;

  constructor(
    private readonly page: ReplicaEvidence,
    readonly runner: ECSRunner,
    game: RefereedGame,
    private readonly findings: Findings,
  ) {
    this.receiver = new DeltaReceiver(runner, { codecs: game.referee?.codecs });
    this.signals = new SignalAudit(runner);
  }

  /** Applies a delta, and compares the state, and the signals that came after `heardTick`, with the page's. */
  follow(delta: Uint8Array, pageHash: string, heardTick: number): void {
    const { page, runner, findings } = this;
    if (this.differs) return;
    this.receiver.apply(delta);
    runner.step(0);
    const { tick } = runner.Simulation;
    this.differs = runner.Simulation.hashAt(tick) !== pageHash;
    if (this.differs)
      return findings.add(
        'desyncs',
        `${page.name}: tick ${tick} is not what its slot sees of the offline replay`,
      );
    for (let past = heardTick + 1; past <= tick; past++)
      page.signals.compareAt(past, this.signals, (breach) =>
        findings.add('signalFaults', `${page.name}: ${breach}`),
      );
  }
}

/** One player's time in a slot, and what its pages showed. */
class Seat {
  readonly showings = new Map<number, Showing[]>();
  lastTick = 0;
  private tracker?: ChangeTracker;
  private delta: Uint8Array = new Uint8Array();
  private heard?: { readonly mirror: Mirror; readonly tick: number };

  constructor(private readonly welcome: Welcome) {}

  expect(tick: number, showing: Showing): void {
    this.showings.set(tick, [...(this.showings.get(tick) ?? []), showing]);
    this.lastTick = Math.max(this.lastTick, tick);
  }

  beforeTick(tick: number, track: (slot: number) => ChangeTracker): void {
    if (tick < this.welcome.joinTick || tick > this.lastTick) return;
    if (!this.tracker) {
      this.tracker = track(this.welcome.slot);
      this.tracker.onDelta.subscribe(({ bytes }) => (this.delta = bytes));
    }
    this.tracker.paused = this.showings.get(tick)?.[0].isSnapshot ?? true;
  }

  afterTick(tick: number): void {
    const { tracker } = this;
    if (!tracker) return;
    for (const { mirror, hash, isSnapshot } of this.showings.get(tick) ?? []) {
      // A page's first snapshot owes it nothing from before.
      const heardTick = this.heard?.mirror === mirror ? this.heard.tick : tick;
      if (isSnapshot) {
        tracker.paused = false;
        tracker.reset(heardTick);
        tracker.flush();
      }
      mirror.follow(this.delta, hash, heardTick);
      this.heard = { mirror, tick };
    }
    if (tick === this.lastTick) tracker.dispose();
  }
}

/** Holds each replica to what its slot may see of the offline replay, on every tick that it showed. */
export class ReplicaAudit {
  private readonly seats = new Map<string, Seat>();
  private readonly mirrors: Mirror[] = [];

  constructor(
    private readonly game: RefereedGame,
    private readonly findings: Findings,
  ) {}

  get isEmpty(): boolean {
    return this.mirrors.length === 0;
  }

  async add(page: ReplicaEvidence): Promise<void> {
    const { game } = this;
    const { fps, maxPlayers } = page.record.latest.welcome;
    const runner = await ECSRunner.create({
      ...replicaBuildOf(game),
      config: { ...game.config, fps, maxPlayers },
    });
    const mirror = new Mirror(page, runner, game, this.findings);
    this.mirrors.push(mirror);
    for (const { start, welcome, ticks, hashes } of page.record.stretches) {
      const seat = this.seats.get(welcome.playerId) ?? new Seat(welcome);
      this.seats.set(welcome.playerId, seat);
      // Tick 0 is the empty world that a replica has until the match begins.
      if (start.tick > 0) seat.expect(start.tick, { mirror, hash: start.hash, isSnapshot: true });
      ticks.forEach((tick, index) => seat.expect(tick, { mirror, hash: hashes[index], isSnapshot: false }));
    }
  }

  /** Returns what runs one tick of `replay`. */
  stepper(replay: ECSRunner): () => void {
    const { referee: rules = {} } = this.game;
    const { codecs, serverSignals } = rules;
    const relevance = rules.relevance?.(replay);
    const track = (slot: number): ChangeTracker =>
      new ChangeTracker(replay, { slot, relevance, codecs, serverSignals });
    return () => {
      const tick = replay.Simulation.tick + 1;
      for (const seat of this.seats.values()) seat.beforeTick(tick, track);
      replay.step(1);
      if (replay.Simulation.verifiedTick === tick)
        for (const seat of this.seats.values()) seat.afterTick(tick);
    };
  }

  dispose(): void {
    for (const { runner } of this.mirrors) runner.dispose();
  }
}
