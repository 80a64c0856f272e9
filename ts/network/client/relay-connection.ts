import { RetickError } from '../../../bindings/errors.js';
import type { Stream } from '../../simulation/emitter.js';
import type { InputClass } from '../../simulation/inputs/input.js';
import type { Init } from '../../simulation/world/fields.js';
import {
  type Lobby,
  NO_SLOT,
  type Queued,
  type RematchStatus,
  type TransferProgress,
} from '../protocol/index.js';
import type { RefusedRequest, RoomMessage } from '../protocol/lobby-messages.js';
import type { RefereeStatus } from '../protocol/replica-messages.js';
import {
  checkConditions,
  checkDuration,
  checkOptions,
  type RelayConnectionOptions,
} from './connection-options.js';
import type { ConnectionError } from './link/connection-error.js';
import type { NetworkConditions, Traffic } from './link/socket-context.js';
import { type ConnectionState, RoomSession } from './room-session.js';

export interface ConnectionStats extends Readonly<Traffic> {
  readonly roundTripMs: number;
  readonly jitterMs: number;
  readonly reconnects: number;
  /** How the last tick came. */
  readonly path: 'websocket' | 'datagrams';
  /** The share of the relay's recent datagrams that were lost, from 0 to 1. */
  readonly loss: number;
}

/**
 * A client's place in one match. It connects when a runner is created with it, reconnects by itself,
 * and is what a game's UI watches.
 */
export class RelayConnection {
  /** @internal */
  readonly session: RoomSession;
  /** Fires with each new `state`. */
  readonly onStateChange: Stream<ConnectionState>;
  /** Fires when any property but `stats` and `conditions` may have changed. */
  readonly onChange: Stream<void>;
  /** Fires with each message that reaches this client, its own included. */
  readonly onMessage: Stream<RoomMessage>;
  /** Fires when something that this client asked of the room was not done. */
  readonly onRefused: Stream<RefusedRequest>;

  constructor(options: RelayConnectionOptions) {
    checkOptions(options);
    this.session = new RoomSession(options);
    this.onStateChange = this.session.onStateChange;
    this.onChange = this.session.onChange;
    this.onMessage = this.session.lobbyClient.onMessage;
    this.onRefused = this.session.lobbyClient.onRefused;
  }

  get state(): ConnectionState {
    return this.session.state;
  }

  /** Why the state is `closed`. */
  get error(): ConnectionError | undefined {
    return this.session.error;
  }

  /** The room's code; empty until the relay has picked one. */
  get room(): string {
    return this.session.seat?.room ?? this.session.options.room ?? '';
  }

  /** -1 for a spectator and before joining. It can change after an outage longer than the grace period. */
  get playerSlot(): number {
    return this.session.welcome?.slot ?? NO_SLOT;
  }

  /** The relay's `player.id`, as 32 hex digits. */
  get playerId(): string | undefined {
    return this.session.welcome?.playerId;
  }

  /** Who else is waiting, in the state `queued`. */
  get queue(): Omit<Queued, 'type'> | undefined {
    return this.session.queue;
  }

  /** Who is ready, in the state `lobby`. */
  get lobby(): Omit<Lobby, 'type'> | undefined {
    return this.session.lobby;
  }

  /** The player who may set the room's properties, or -1. */
  get hostSlot(): number {
    return this.session.lobbyClient.hostSlot;
  }

  /** Undefined in a room with no referee. */
  get refereeStatus(): RefereeStatus | undefined {
    return this.session.refereeStatus;
  }

  /** What the relay's hooks ended the match with. */
  get result(): unknown {
    return this.session.result;
  }

  /** Who has asked to play again. */
  get rematchStatus(): Omit<RematchStatus, 'type'> | undefined {
    return this.session.rematchStatus;
  }

  /** How far a checkpoint, log or report has come, while one is on its way. A download comes before an upload. */
  get transfer(): (TransferProgress & { readonly direction: 'down' | 'up' }) | undefined {
    const [down, up] = [this.session.context.downloads.progress, this.session.link.socket?.uploads.progress];
    return down ? { direction: 'down', ...down } : up && { direction: 'up', ...up };
  }

  get stats(): ConnectionStats {
    const { context, roomClock, reconnects, link } = this.session;
    const { playsOnDatagrams, loss = 0 } = link.socket ?? {};
    const path = playsOnDatagrams ? 'datagrams' : 'websocket';
    const { roundTripMs, sync } = roomClock;
    return { ...context.traffic, roundTripMs, jitterMs: sync.jitterMs, reconnects, path, loss };
  }

  get conditions(): Required<NetworkConditions> {
    return this.session.context.conditions;
  }

  /** Adds delay or loss to this connection from now on. What is left out stays as it was. */
  setConditions(conditions: Partial<NetworkConditions>): void {
    this.session.context.conditions = checkConditions({ ...this.conditions, ...conditions });
  }

  /** Drops the socket as a broken network would, and reconnects after `durationMs`. */
  simulateDisconnect(durationMs = 0): void {
    checkDuration('durationMs', durationMs);
    if (this.state !== 'idle' && this.state !== 'closed') this.session.link.interrupt(durationMs);
  }

  /** The room's properties, or those of the player in `slot`, as the relay has them. For the view, not for systems. */
  getProperties<Data extends object>(
    Kind: InputClass<Data>,
    slot = this.playerSlot,
  ): Readonly<Data> | undefined {
    return this.session.lobbyClient.getProperties(Kind, slot) as Data | undefined;
  }

  /** Asks to change some of the properties of this player, or of the one on this page that `values.slot` names, or as the host the room's. Not while the match runs. */
  setProperties<Data extends object>(Kind: InputClass<Data>, values: NoInfer<Init<Data>>): void {
    this.session.lobbyClient.setProperties(Kind, values);
  }

  /** Sends text outside the log: a player's to the whole room, and a spectator's to the spectators. */
  sendMessage(text: string): void {
    this.session.lobbyClient.say(text);
  }

  /** Lifts or lowers this player's part of the ready barrier. */
  setReady(ready = true): void {
    this.session.setReady(ready);
  }

  /**
   * Asks to play again after the match has ended. Once enough players have, this connection closes and the
   * promise gives the one for the next match, which needs a new runner.
   */
  rematch(): Promise<RelayConnection> {
    return new Promise((resolve, reject) => {
      if (this.state !== 'ended') {
        throw this.error ?? new RetickError('BadValue', 'A rematch needs a match that has ended.');
      }
      this.session.onRematch.subscribe((seat) => {
        const next = new RelayConnection({ ...this.session.options, conditions: this.conditions });
        next.session.follow(this.session, seat);
        resolve(next);
      });
      this.onChange.subscribe(() => {
        if (this.error) reject(this.error);
      });
      this.session.askForRematch();
    });
  }

  /** Leaves the room or the queue, and frees the slot at once. Disposing of the runner does this too. */
  close(): void {
    this.session.close();
  }
}
