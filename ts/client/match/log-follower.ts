import { type InputSchema, recordBytes } from '../../../schema/model.js';
import {
  type Bundle,
  type Chunk,
  chunksOf,
  type ClientMessage,
  Control,
  type LogEntry,
  type LogPosition,
  ProtocolError,
  SERVER_SLOT,
  type Sync,
  type Welcome,
} from '../../protocol/index.js';
import { HeldInputs } from './held-inputs.js';
import { LogTail } from './log-tail.js';
import { MatchLog } from './match-log.js';
import { OwnInputs } from './own-inputs.js';
import { type CompleteSync, SyncReceiver } from './sync-receiver.js';

/**
 * Why a state is replaced, from the slightest reason to the gravest. `reload` only saves time. After `rerun` our state
 * is in dispute, after `repair` it was wrong, and after `forked` our ticks never happened.
 */
const PURPOSES = ['reload', 'rerun', 'repair', 'forked'] as const;

/** A state that the log now continues from, waiting for the next frame. */
export interface Restart {
  readonly tick: number;
  /** Absent for the result of `setup`. */
  readonly state?: Uint8Array;
  readonly purpose: (typeof PURPOSES)[number];
}

/** Keeps the client's copy of the log, and its own inputs, in step with the relay's messages across sockets. */
export class LogFollower {
  readonly log = new MatchLog();
  readonly own = new OwnInputs();
  readonly held = new HeldInputs();
  /** Whether the current socket has delivered its sync, so that inputs may be sent. */
  live = false;
  /** The newest complete sync. */
  syncId = 0;
  restart?: Restart;
  /** The welcome that the log belongs to. */
  welcome?: Welcome;
  /** The game's input types, which entries are checked against. */
  inputs: readonly InputSchema[] = [];

  private readonly receiver = new SyncReceiver();
  private readonly tail = new LogTail();
  private nextWelcome?: Welcome;

  position(): LogPosition | undefined {
    if (!this.welcome) return undefined;
    return { matchId: this.welcome.matchId, epoch: this.welcome.epoch, sealedTick: this.log.sealedTick };
  }

  onInterrupted(): void {
    this.live = false;
  }

  onWelcome(welcome: Welcome): void {
    this.live = false;
    this.nextWelcome = welcome;
  }

  onSync(sync: Sync): void {
    if (!this.live && !this.nextWelcome) throw new ProtocolError('A sync came before the welcome');
    this.receiver.begin(sync);
  }

  onStart(firstTick: number): void {
    if (firstTick === 0) return;
    this.log.restartAfter(0);
    this.log.sealedTick = firstTick;
    this.tail.restart(firstTick, false);
  }

  /** Returns true if the chunk completed a sync. */
  onChunk(chunk: Chunk): boolean {
    const complete = this.receiver.push(chunk);
    if (complete) this.apply(complete);
    return complete !== undefined;
  }

  onBundle(bundle: Bundle): void {
    if (!this.live) throw new ProtocolError('A bundle came before the sync');
    for (const entry of bundle.entries) this.check(entry);
    this.log.append(bundle);
    this.tail.append(bundle);
    for (const entry of bundle.entries) {
      if (!this.own.owns(entry)) continue;
      if (entry.type === Control.Release) {
        // A release applies after the inputs of its own tick.
        this.own.holdBackTo(entry.tick + 1);
        this.held.resendAll();
      } else {
        this.own.accept(entry);
      }
    }
    this.own.forgetSealed(bundle.sealedTick);
  }

  offerTail(afterTick: number): readonly ClientMessage[] {
    return chunksOf(this.tail.offer(afterTick));
  }

  private check({ slot, type, payload }: LogEntry): void {
    const input = this.inputs.at(type);
    const bytes = type >= Control.Join ? 0 : input && recordBytes(input);
    const fromServer = slot === SERVER_SLOT && input?.held === false;
    if (payload.length !== bytes || !(fromServer || slot < (this.welcome?.maxPlayers ?? 0))) {
      throw new ProtocolError(`An entry of type ${type} from slot ${slot} does not fit this game`);
    }
  }

  private apply({ sync, state, log }: CompleteSync): void {
    const { tick, cause } = sync;
    const welcome = this.nextWelcome;
    const gravity = PURPOSES.findIndex((purpose) => purpose === cause);
    const replacesState = state !== undefined || gravity > 0;
    if (!replacesState && tick > Math.max(this.log.sealedTick, welcome?.firstTick ?? 0))
      throw new ProtocolError(`The log skips to tick ${tick}`);
    if (replacesState) {
      const pending = PURPOSES.indexOf(this.restart?.purpose ?? 'reload');
      this.restart = { tick, state, purpose: PURPOSES[Math.max(gravity, pending)] };
    }
    this.log.restartAfter(tick);
    if (replacesState) this.log.discardThrough(tick);
    this.tail.restart(tick, !replacesState);
    this.syncId = sync.id;

    this.nextWelcome = undefined;
    if (welcome) {
      this.welcome = welcome;
      this.own.takeSeat(welcome);
      this.held.resendAll();
    }
    this.live = true;
    this.onBundle(log);
    if (welcome) {
      this.own.forgetUnanswered();
      this.own.forgetSealed(log.sealedTick);
    }
  }
}
