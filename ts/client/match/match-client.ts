import { Emitter } from '../../core/events/emitter.js';
import type { HashChannel } from '../../core/hashing/hash-channel.js';
import type { Simulation } from '../../core/index.js';
import {
  type ClientMessage,
  type Failure,
  type InputRefusal,
  type InputRefused,
  type LogPosition,
  NO_SLOT,
  type RelayMessage,
  type Welcome,
} from '../../protocol/index.js';
import { ConnectionError } from '../link/connection-error.js';
import type { RoomSession, SessionReader } from '../room-session.js';
import { CheckpointVoter } from './checkpoint-voter.js';
import { RETRY_REFUSED_HELD_MS } from './held-inputs.js';
import { InputSender } from './input-sender.js';
import { LogFollower } from './log-follower.js';

/** An input that the relay would not take. It has been taken back from the prediction. */
export interface RefusedInput {
  /** The input's place in the schema. */
  readonly type: number;
  readonly seq: number;
  readonly reason: InputRefusal;
}

/** A hidden tab trades its backlog for a checkpoint at this size, which bounds its memory. */
const MAX_BACKLOG_ENTRIES = 20_000;

/** The client's side of the conversation about a running match. It works whether or not frames are running. */
export class MatchClient implements SessionReader {
  readonly follower = new LogFollower();
  readonly onRefused = new Emitter<RefusedInput>();
  readonly onMessageSeen = new Emitter<RelayMessage>();
  readonly onLinkLost = new Emitter<void>();
  /** Resolves when the first sync is complete. */
  readonly joined: Promise<Welcome>;
  /** The last tick that will ever be sealed for this client, once that is known. */
  finalTick = Infinity;
  /** The relay's newest checkpoint. */
  checkpointTick = 0;
  /** Whether too few players stood for it. */
  unvouched = false;

  private readonly voter = new CheckpointVoter((message) => this.send(message));
  private readonly sender: InputSender;
  private settleJoin?: { resolve(welcome: Welcome): void; reject(error: ConnectionError): void };
  /** What has stopped the runner, until a state starts it again. */
  private failure?: Failure;
  private requestedCheckpointTick = 0;
  /** The tick that `setup` left here, and the one that the room began on. */
  private ownFirstTick?: number;
  private roomFirstTick?: number;

  constructor(
    private readonly session: RoomSession,
    private readonly hashes: HashChannel,
  ) {
    this.sender = new InputSender(session.context.clock, (message) => this.send(message));
    this.joined = new Promise((resolve, reject) => (this.settleJoin = { resolve, reject }));
    hashes.carrier = (reports) =>
      !this.follower.restart &&
      this.send({ type: 'HashReport', syncId: this.follower.syncId, hashes: reports });
  }

  /** The welcome whose sync is complete. */
  get welcome(): Welcome | undefined {
    return this.follower.welcome;
  }

  get slot(): number {
    return this.follower.welcome?.slot ?? NO_SLOT;
  }

  position(): LogPosition | undefined {
    return this.follower.position();
  }

  onInterrupted(): void {
    this.follower.onInterrupted();
    this.requestedCheckpointTick = 0;
    this.onLinkLost.emit();
  }

  onClosed(error: ConnectionError): void {
    this.follower.onInterrupted();
    this.finalTick = Math.min(this.finalTick, this.follower.log.sealedTick);
    this.settleJoin?.reject(error);
    this.onLinkLost.emit();
  }

  onMessage(message: RelayMessage): void {
    this.handle(message);
    this.onMessageSeen.emit(message);
  }

  /** Returns false, and sends nothing, while there is no socket in the room. */
  send(message: ClientMessage): boolean {
    if (this.follower.live) this.session.link.send(message);
    return this.follower.live;
  }

  onSetUp(firstTick: number): void {
    this.ownFirstTick = firstTick;
    this.compareFirstTicks();
  }

  /** Tells the relay now, and again on each new socket: the last may have lost it, or led to another relay. */
  report(failure: Failure): void {
    this.failure = failure;
    this.send(failure);
  }

  /** The relay's state could not be loaded. */
  abandon(sealedTick: number): void {
    this.finalTick = sealedTick;
    this.session.close(new ConnectionError('Malformed', "The room's checkpoint could not be loaded."));
  }

  requestReload(): void {
    const heldThroughTick = Math.max(this.requestedCheckpointTick, this.follower.restart?.tick ?? 0);
    if (this.checkpointTick <= heldThroughTick) return;
    if (this.send({ type: 'ReloadRequest' })) this.requestedCheckpointTick = this.checkpointTick;
  }

  onVerified(simulation: Simulation, tick: number): void {
    const interval = this.follower.welcome?.hashIntervalTicks ?? 0;
    if (interval > 0 && tick % interval === 0) this.hashes.record(tick, simulation.hashAt(tick));
    this.voter.vote(simulation, tick, this.follower.syncId);
  }

  /** Nothing computed from the state that was just replaced may reach the relay. */
  onStateReplaced(): void {
    this.failure = undefined;
    this.hashes.discardUnsent();
    this.voter.retract();
  }

  /** Sends what a frame has produced. */
  endFrame(simulation: Simulation): void {
    if (!this.follower.live || this.finalTick < Infinity) return;
    if (this.slot !== NO_SLOT) this.sender.endFrame(this.follower.own.takeUnsent());
    this.hashes.flush();
    this.voter.vote(simulation, simulation.verifiedTick, this.follower.syncId);
  }

  private handle(message: RelayMessage): void {
    const { follower } = this;
    switch (message.type) {
      case 'Bundle':
        return follower.onBundle(message);
      case 'Welcome':
        this.roomFirstTick = message.firstTick;
        return follower.onWelcome(message);
      case 'Start':
        this.roomFirstTick = message.firstTick;
        follower.onStart(message.firstTick);
        return this.compareFirstTicks();
      case 'Sync':
        return follower.onSync(message);
      case 'Chunk':
        if (message.kind !== 'report' && follower.onChunk(message) && follower.welcome) {
          this.settleJoin?.resolve(follower.welcome);
          if (this.failure && !follower.restart) this.send(this.failure);
          this.compareFirstTicks();
        }
        return;
      case 'InputRefused':
        return this.refused(message);
      case 'Pong':
        this.checkpointTick = message.checkpointTick;
        this.unvouched = message.unvouched ?? false;
        if (follower.log.size > MAX_BACKLOG_ENTRIES) this.requestReload();
        return;
      case 'HashVerdict':
        return this.hashes.settle(message, this.slot);
      case 'VoteCall':
        return this.voter.onCall(message.tick);
      case 'CheckpointRequest':
        return this.voter.upload(message.tick);
      case 'TailRequest':
        return follower.offerTail(message.afterTick).forEach((chunk) => this.session.link.send(chunk));
      case 'MatchEnded':
        this.finalTick = message.tick;
    }
  }

  /** A room that has not begun is waiting to hear ours. */
  private compareFirstTicks(): void {
    const { ownFirstTick: own, roomFirstTick: room } = this;
    if (own === undefined || own === room) return;
    if (room === undefined) return void this.send({ type: 'SetUp', firstTick: own });
    const message = `This client's setup leaves tick ${own}, but the match began on tick ${room}. Every client must restore the same snapshot.`;
    this.session.close(new ConnectionError('ConfigMismatch', message));
  }

  private refused({ seq, reason }: InputRefused): void {
    const { own, held, log, welcome } = this.follower;
    const input = own.refuse(seq);
    if (!input || !welcome) return;
    const pauseTicks = (RETRY_REFUSED_HELD_MS / 1000) * welcome.fps;
    held.retry(input.type, Math.max(input.tick, log.sealedTick) + pauseTicks);
    this.onRefused.emit({ type: input.type, seq, reason });
  }
}
