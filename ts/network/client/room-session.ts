import { RetickError } from '../../../bindings/errors.js';
import { type EncodedData, encodeData } from '../../simulation/data/encoding.js';
import { Emitter } from '../../simulation/emitter.js';
import {
  type Build,
  type ClientMessage,
  isRetryable,
  type Lobby,
  type LogPosition,
  pack,
  ProtocolError,
  type Queued,
  type RelayMessage,
  type RematchStatus,
  type Role,
  systemClock,
  type Welcome,
} from '../protocol/index.js';
import { refereeNotice, type RefereeStatus } from '../protocol/replica-messages.js';
import { checkConditions, checkName, type RelayConnectionOptions } from './connection-options.js';
import { ConnectionError } from './link/connection-error.js';
import { Downloads } from './link/downloads.js';
import { RelayAddresses } from './link/relay-addresses.js';
import { RelayLink } from './link/relay-link.js';
import type { RelayReader } from './link/relay-socket.js';
import { type ResumeStore, type Seat, TabResumeStore } from './link/resume-store.js';
import type { SocketContext } from './link/socket-context.js';
import { webSocketTransport } from './link/websocket-transport.js';
import { LobbyClient } from './lobby-client.js';
import { RoomClock } from './timing/room-clock.js';

export type ConnectionState =
  'idle' | 'connecting' | 'queued' | 'lobby' | 'connected' | 'reconnecting' | 'ended' | 'closed';

/** Whoever reads the room's log through a session. */
export interface SessionReader extends RelayReader {
  /** How much of the log the reader holds, for a reconnect. */
  position(): LogPosition | undefined;
  onInterrupted(): void;
  onClosed(error: ConnectionError): void;
}

const CONNECT_TIMEOUT_MS = 10_000;

/** One client's stay in one match, from the queue to the result, over any number of sockets. */
export class RoomSession {
  readonly context: SocketContext;
  readonly link: RelayLink;
  readonly roomClock: RoomClock;
  readonly onChange = new Emitter<void>();
  readonly onStateChange = new Emitter<ConnectionState>();
  /** The seat in the next match, when a rematch is agreed. */
  readonly onRematch = new Emitter<Seat>();
  readonly lobbyClient = new LobbyClient((request) => {
    const inRoom = this.welcome !== undefined && this.link.socket?.admitted === true;
    if (inRoom) this.link.send(request);
    return inRoom;
  });

  state: ConnectionState = 'idle';
  welcome?: Welcome;
  seat?: Seat;
  queue?: Queued;
  lobby?: Lobby;
  rematchStatus?: RematchStatus;
  refereeStatus?: RefereeStatus;
  result?: unknown;
  error?: ConnectionError;
  reconnects = 0;

  private readonly addresses: RelayAddresses;
  private readonly store?: ResumeStore;
  private readonly ownData?: EncodedData;
  /** The seat that an earlier page left. */
  private inheritedSeat?: Seat;
  private releaseSeat?: () => void;
  private reader?: SessionReader;
  private build?: Build;
  private role: Role;
  private hasSetup = false;
  private openedAtMs = 0;
  private ready = false;
  private wantsRematch = false;

  constructor(readonly options: RelayConnectionOptions) {
    const { clock = systemClock, transport = webSocketTransport, random = Math.random } = options;
    const { ticket, connectTimeoutMs = CONNECT_TIMEOUT_MS, reconnectTimeoutMs = Infinity } = options;
    const conditions = checkConditions({ latencyMs: 0, jitterMs: 0, loss: 0, ...options.conditions });
    const traffic = { messagesSent: 0, bytesSent: 0, messagesReceived: 0, bytesReceived: 0 };
    const [downloads, wantsDatagrams] = [new Downloads(clock), options.datagrams ?? true];
    this.context = { clock, transport, random, conditions, traffic, downloads, wantsDatagrams };
    if (options.roomData !== undefined) this.ownData = encodeData(options.roomData);
    this.roomClock = new RoomClock(clock);
    this.role = options.spectator ? 'spectator' : 'player';
    this.store = options.resume === false ? undefined : (options.resume ?? new TabResumeStore());
    this.addresses = new RelayAddresses(options.serverUrl);
    this.link = new RelayLink(
      this.context,
      { addresses: this.addresses, ticket, connectTimeoutMs, reconnectTimeoutMs },
      {
        opening: (fetched) => this.opening(fetched),
        onMessage: (message) => this.receive(message),
        onTransfer: (transfer) => this.reader?.onTransfer(transfer),
        onAcknowledged: (lastSeq) => this.reader?.onAcknowledged(lastSeq),
        received: () => this.reader?.received() ?? 0,
        onProgress: () => this.onChange.emit(),
        onInterrupted: () => this.interrupted(),
        onFailed: (error) => this.failed(error),
      },
    );
  }

  open(
    build: Build,
    reader: SessionReader,
    { role = this.role, hasSetup = false }: { role?: Role; hasSetup?: boolean },
  ): void {
    if (this.error) throw this.error;
    if (this.state !== 'idle') {
      throw new RetickError('BadValue', 'A RelayConnection serves one runner. Make a new one for the next.');
    }
    checkName('config.gameVersion', build.gameVersion);
    this.build = build;
    this.reader = reader;
    this.role = role;
    this.hasSetup = hasSetup;
    this.seat ??= this.inheritedSeat = this.store?.take(this.storeKey(this.options.room));
    // This page too may be reloaded before the relay has answered.
    if (this.inheritedSeat) this.takeSeat(this.inheritedSeat);
    this.link.dial();
    this.enter('connecting');
  }

  isReadBy(reader: SessionReader): boolean {
    return this.reader === reader;
  }

  setReady(ready: boolean): void {
    this.ready = ready;
    if (this.state === 'lobby') this.link.send({ type: 'Ready', ready });
  }

  askForRematch(): void {
    this.wantsRematch = true;
    this.link.send({ type: 'Rematch' });
  }

  /** Makes this the session of the rematch that an earlier one has agreed to. */
  follow(earlier: RoomSession, seat: Seat): void {
    this.seat = seat;
    this.addresses.inherit(earlier.addresses);
  }

  close(error = new ConnectionError('Left', 'The connection was closed.')): void {
    if (this.state === 'closed') return;
    this.link.close();
    this.releaseSeat?.();
    this.error = error;
    this.reader?.onClosed(error);
    this.enter('closed');
  }

  private storeKey(room: string | undefined): string {
    const asked = room ? ['room', room] : ['mode', this.options.quickPlay?.mode];
    return JSON.stringify([this.options.serverUrl, this.role, ...asked]);
  }

  private opening(ticket: string | undefined): ClientMessage {
    const { quickPlay, create = this.role !== 'spectator' } = this.options;
    const build = this.build as Build;
    this.openedAtMs = this.context.clock.now();
    const replica = this.role === 'replica';
    if (quickPlay && !this.seat) return { type: 'Enqueue', build, ticket, ...quickPlay, replica };

    const room = this.seat?.room ?? this.options.room ?? '';
    const mayCreate = create && !this.seat;
    const resumeToken = this.seat?.resumeToken;
    const position = this.reader?.position();
    const { role, hasSetup, ownData } = this;
    const { partial, heldDataBytes } = this.context.downloads;
    const sawEnd = this.state === 'ended';
    return {
      type: 'Hello',
      build,
      room,
      mayCreate,
      role,
      ticket,
      resumeToken,
      position,
      partial,
      sawEnd,
      hasSetup,
      dataOffer: ownData && { names: ownData.spans.map(({ name }) => name), bytes: ownData.bytes.length },
      heldDataBytes,
      ...this.lobbyClient.greeting,
      public: this.options.public ?? undefined,
    };
  }

  private receive(message: RelayMessage): void {
    if (message.type === 'Welcome' && !this.acceptWelcome(message)) return;
    if (message.type === 'Pong') this.roomClock.onPong(message);
    this.reader?.onMessage(message);
    this.lobbyClient.receive(message);
    switch (message.type) {
      case 'Welcome':
        return this.welcomed(message);
      case 'Start':
        this.roomClock.start(message.roomTimeMs, this.openedAtMs);
        this.lobby = undefined;
        return this.enter('connected');
      case 'Queued':
        this.link.markAdmitted();
        this.queue = message;
        return this.enter('queued');
      case 'DataRequest':
        return this.uploadData();
      case 'Lobby':
        this.lobby = message;
        return this.onChange.emit();
      case 'Properties':
        this.lobbyClient.takeProperties(message, this.welcome?.slot);
        return this.onChange.emit();
      case 'RematchStatus':
        this.rematchStatus = message;
        return this.onChange.emit();
      case 'Extension':
        if (message.channel !== 'referee') return;
        this.refereeStatus = refereeNotice.decode(message.data);
        return this.onChange.emit();
      case 'Matched':
        return this.matched({ room: message.room, resumeToken: message.resumeToken });
      case 'MatchEnded':
        this.result = parseResult(message.resultJson);
        if (this.wantsRematch) this.askForRematch();
        return this.enter('ended');
    }
  }

  private uploadData(): void {
    if (!this.ownData) throw new ProtocolError('It asks for data that was not offered');
    // On a thin link, the upload may outlast the timeout for connecting.
    this.link.markAdmitted();
    this.link.socket?.uploads.queue(pack('data', 0, this.ownData.bytes));
  }

  private acceptWelcome(welcome: Welcome): boolean {
    const before = this.welcome;
    if (before && welcome.matchId !== before.matchId) {
      this.close(new ConnectionError('RoomClosed', `The match in room "${before.room}" is over.`));
      return false;
    }
    if (before && welcome.epoch < before.epoch) {
      this.link.lost(new ConnectionError('Unavailable', 'This relay has lost the room to another.'));
      return false;
    }
    // Another relay keeps another time.
    const fresh = !this.roomClock.running || welcome.epoch !== before?.epoch;
    if (fresh && welcome.roomTimeMs !== undefined) this.roomClock.start(welcome.roomTimeMs, this.openedAtMs);
    if (before) this.reconnects++;
    this.welcome = welcome;
    return true;
  }

  private welcomed({ room, resumeToken, relayUrls, lobby }: Welcome): void {
    this.link.markAdmitted();
    this.addresses.learn(relayUrls);
    this.takeSeat({ room, resumeToken });
    if (this.state === 'ended') return;
    if (!lobby) this.lobby = undefined;
    else if (this.ready) this.link.send({ type: 'Ready', ready: true });
    this.enter(lobby ? 'lobby' : 'connected');
  }

  private takeSeat(seat: Seat): void {
    this.seat = seat;
    this.queue = undefined;
    this.releaseSeat?.();
    this.releaseSeat = this.store?.hold([this.storeKey(this.options.room), this.storeKey(seat.room)], seat);
  }

  private matched(seat: Seat): void {
    if (this.welcome) {
      this.onRematch.emit(seat);
      return this.close(new ConnectionError('Matched', 'The players have moved on to a rematch.'));
    }
    this.takeSeat(seat);
    this.link.dial();
    this.enter('connecting');
  }

  private interrupted(): void {
    this.reader?.onInterrupted();
    // A reloaded page would not know of the end. The next `Welcome` gives the seat back.
    if (this.state === 'ended') this.releaseSeat?.();
    else this.enter(this.welcome ? 'reconnecting' : 'connecting');
  }

  private failed(error: ConnectionError): void {
    const { seat } = this;
    const refused =
      error.reason !== 'Unreachable' && error.reason !== 'Replaced' && !isRetryable(error.reason);
    const notAskedFor = seat === this.inheritedSeat && seat?.room !== this.options.room;
    // A seat may name a match that is gone, or that has gone on without us: do what was asked in the first place.
    if (seat && !this.welcome && (error.reason === 'RoomNotFound' || (refused && notAskedFor))) {
      this.releaseSeat?.();
      this.seat = this.releaseSeat = undefined;
      this.link.dial();
    } else {
      this.close(error);
    }
  }

  private enter(state: ConnectionState): void {
    if (this.state === 'closed') return;
    const changed = state !== this.state;
    this.state = state;
    if (changed) this.onStateChange.emit(state);
    this.onChange.emit();
  }
}

function parseResult(json: string): unknown {
  try {
    return json === '' ? undefined : JSON.parse(json);
  } catch {
    throw new ProtocolError("The match's result is not JSON");
  }
}
