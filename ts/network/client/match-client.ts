import type { InputSchema } from '../../../schema/model.js';
import { hashOf } from '../../simulation/data/game-data.js';
import { Emitter } from '../../simulation/emitter.js';
import {
  type ClientMessage,
  type LogPosition,
  ProtocolError,
  type RelayMessage,
  type Transfer,
  unpack,
  type Welcome,
} from '../protocol/index.js';
import { Guests } from './inputs/guests.js';
import { InputStream } from './inputs/input-stream.js';
import type { ConnectionError } from './link/connection-error.js';
import type { RoomSession, SessionReader } from './room-session.js';

/** Where a client's world comes from: the room's log, or its referee's deltas. It works whether or not frames run. */
export interface Source {
  /** How many items of the relay's stream have come on this socket. */
  readonly received: number;
  /** How far the log that it holds is sealed. */
  readonly heldTick: number;
  onMessage(message: RelayMessage): void;
  onTransfer(transfer: Transfer): void;
}

/** A client's side of a match, whatever its source: its seat, its inputs, and its life from socket to socket. */
export class MatchClient implements SessionReader {
  readonly inputs: InputStream;
  readonly guests: Guests;
  readonly onMessageSeen = new Emitter<RelayMessage>();
  readonly onLinkLost = new Emitter<void>();
  /** Resolves when the source has enough to build a world from, and the room's data is here. */
  readonly joined: Promise<Welcome>;
  /** The welcome that the source has caught up with. */
  welcome: Welcome | undefined;
  /** Whether that is the current socket's, so that inputs may be sent. */
  live = false;
  /** The last tick that will ever be sealed for this client, once that is known. */
  finalTick = Infinity;
  source: Source | undefined;
  /** Encoded. */
  roomData: Uint8Array | undefined;

  private sourceIsReady = false;
  private settleJoin!: { resolve(welcome: Welcome): void; reject(error: ConnectionError): void };

  constructor(
    readonly session: RoomSession,
    /** The game's input types, which are known once the provider is opened. */
    readonly inputSchemas: InputSchema[] = [],
  ) {
    this.inputs = new InputStream(session.context.clock, inputSchemas);
    this.guests = new Guests(session.context.clock, this.inputs, (message) => {
      // A slot must not change hands while inputs for it are still on their way by datagram.
      const { socket } = session.link;
      if (socket && this.live) this.inputs.flush(socket);
      this.send(message);
    });
    this.joined = new Promise((resolve, reject) => (this.settleJoin = { resolve, reject }));
  }

  position(): LogPosition | undefined {
    const { welcome, source } = this;
    return welcome && { matchId: welcome.matchId, epoch: welcome.epoch, sealedTick: source?.heldTick ?? 0 };
  }

  received(): number {
    return this.source?.received ?? 0;
  }

  onMessage(message: RelayMessage): void {
    if (message.type === 'InputRefused') this.inputs.onRelayRefused(message);
    if (message.type === 'PlayerAdded' || message.type === 'PlayerRemoved') this.guests.onMessage(message);
    if (message.type === 'Properties' && this.live) this.takeProperties(message.players);
    if (message.type === 'MatchEnded') this.finalTick = message.tick;
    this.source?.onMessage(message);
    this.onMessageSeen.emit(message);
  }

  onTransfer(transfer: Transfer): void {
    if (transfer.kind !== 'data') return this.source?.onTransfer(transfer);
    if (hashOf(transfer.packed) !== this.session.welcome?.dataDigest)
      throw new ProtocolError("The room's data is damaged");
    this.roomData = unpack(transfer);
    if (this.sourceIsReady) this.finishJoining();
  }

  onAcknowledged(lastSeq: number): void {
    if (this.live) this.inputs.onAcknowledged(lastSeq);
  }

  onInterrupted(): void {
    this.live = false;
    this.onLinkLost.emit();
  }

  onClosed(error: ConnectionError): void {
    this.finalTick = Math.min(this.finalTick, this.source?.heldTick ?? 0);
    this.settleJoin.reject(error);
    this.guests.onClosed(error);
    this.onInterrupted();
  }

  /** The source has caught up with a new socket. */
  takeSeat(welcome: Welcome): void {
    this.welcome = welcome;
    this.live = true;
    this.inputs.takeSeat(welcome);
    this.guests.onSocket(welcome.resumed);
  }

  finishJoining(): void {
    const { welcome } = this;
    this.sourceIsReady = true;
    if (welcome && (this.roomData || !welcome.dataDigest)) this.settleJoin.resolve(welcome);
  }

  /** Returns false, and sends nothing, while there is no socket in the room. */
  send(message: ClientMessage): boolean {
    if (this.live) this.session.link.send(message);
    return this.live;
  }

  /** With `heldBytes`, the relay has that much from an earlier socket. */
  upload(transfer: Transfer, heldBytes = 0): void {
    const uploads = this.session.link.socket?.uploads;
    uploads?.cancel(transfer.kind);
    uploads?.queue(transfer, heldBytes);
  }

  endFrame(): void {
    const { socket } = this.session.link;
    if (socket && this.live && this.finalTick === Infinity) this.inputs.send(socket);
  }

  private takeProperties(payloads: readonly Uint8Array[]): void {
    const input = this.inputSchemas.find(({ properties }) => properties === 'player');
    const fields = [...(input?.fields.keys() ?? [])];
    for (const payload of payloads)
      this.guests.onProperties(payload[0], { fields, payload: payload.slice() });
  }
}
