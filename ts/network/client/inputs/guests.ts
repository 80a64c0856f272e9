import type { InputOutbox } from '../../../simulation/inputs/input-outbox.js';
import type { AddRPC } from '../../../simulation/inputs/input.js';
import type { LocalPlayer, LocalPlayerOptions } from '../../../simulation/runner/input-provider.js';
import {
  type AddPlayer,
  type Clock,
  MAX_TICKET_BYTES,
  NO_SLOT,
  type PlayerAdded,
  type PlayerRemoved,
  type RemovePlayer,
} from '../../protocol/index.js';
import { ConnectionError } from '../link/connection-error.js';
import { TICKET_TIMEOUT_MS } from '../link/relay-link.js';
import { HeldInputs } from './held-inputs.js';
import type { InputStream } from './input-stream.js';
import { GuestSender } from './sender.js';

type Credentials = Pick<LocalPlayerOptions, 'ticket'> & Pick<AddPlayer, 'properties'>;

/** A further player on an online page. */
export class Guest implements LocalPlayer {
  readonly seated: Promise<number>;
  error: ConnectionError | undefined;
  /** The relay's answer, for as long as the seat may still be there. */
  seat: PlayerAdded | undefined;
  /** The socket that the answer came on. */
  seatedOn = 0;
  isLeaving = false;
  private sender: GuestSender | undefined;
  private readonly held = new HeldInputs();
  private settle!: { resolve(slot: number): void; reject(error: ConnectionError): void };

  constructor(
    readonly id: number,
    public credentials: Credentials,
    readonly outbox: InputOutbox,
    private readonly inputs: InputStream,
    readonly leave: () => void,
  ) {
    this.seated = new Promise((resolve, reject) => (this.settle = { resolve, reject }));
    // A game may watch `error` instead.
    this.seated.catch(() => undefined);
  }

  get slot(): number {
    return this.sender?.slot ?? NO_SLOT;
  }

  readonly addRPC: AddRPC = (Kind, data) => {
    if (this.error) return;
    this.outbox.addRPC(Kind, data);
    if (!this.sender)
      this.outbox.drain(0, (type, payload) => this.inputs.takeUnseated(this.held, type, payload));
  };

  sit(seat: PlayerAdded, socket: number): void {
    this.seatedOn = socket;
    const { slot, joinTick } = (this.seat = seat);
    if (this.sender || this.error) return;
    this.held.resendAll();
    this.inputs.addGuest((this.sender = new GuestSender(this.held, slot, joinTick, this.outbox)));
    this.settle.resolve(slot);
  }

  /** With an error, for good. */
  stand(error?: ConnectionError): void {
    if (this.sender) this.sender.outbox = undefined;
    this.sender = undefined;
    this.error ??= error;
    if (error) this.settle.reject(error);
  }
}

/** Asks the relay for the guests' seats, and claims them again on each new socket. */
export class Guests {
  private readonly all = new Map<number, Guest>();
  private lastId = 0;
  /** Rises with each socket, so that a ticket which was fetched for an earlier one is dropped. */
  private socket = 0;
  private closure: ConnectionError | undefined;

  /** `send` drops what it is given while there is no socket in the room. */
  constructor(
    private readonly clock: Clock,
    private readonly inputs: InputStream,
    private readonly send: (message: AddPlayer | RemovePlayer) => void,
  ) {}

  get areSeated(): boolean {
    return [...this.all.values()].every(({ seat }) => seat);
  }

  add(credentials: Credentials, outbox: InputOutbox): Guest {
    const guest: Guest = new Guest(++this.lastId, credentials, outbox, this.inputs, () => this.leave(guest));
    this.all.set(guest.id, guest);
    if (this.closure) this.end(guest, this.closure);
    else this.ask(guest);
    return guest;
  }

  onSocket(resumed: boolean): void {
    this.socket++;
    const guests = [...this.all.values()];
    // Those who know their seats go first, or a newcomer would be given one of them.
    for (const { id, seat, isLeaving } of resumed ? guests : []) {
      if (seat) this.send({ type: 'AddPlayer', id, playerId: seat.playerId });
      if (isLeaving) this.send({ type: 'RemovePlayer', id });
    }
    for (const guest of guests) if (!resumed || !guest.seat) this.askAnew(guest);
  }

  onMessage(message: PlayerAdded | PlayerRemoved): void {
    const guest = this.all.get(message.id);
    if (!guest) return;
    if (message.type === 'PlayerAdded') guest.sit(message, this.socket);
    else if (message.reason === 'RoomNotFound' && guest.seat) this.askAnew(guest);
    else this.end(guest, new ConnectionError(message.reason, message.message));
  }

  /** A guest who comes back to a new seat brings those of the last one. Until it is claimed, a slot may be another's. */
  onProperties(slot: number, properties: AddPlayer['properties']): void {
    for (const guest of this.all.values())
      if (guest.slot === slot && guest.seatedOn === this.socket)
        guest.credentials = { ...guest.credentials, properties };
  }

  onClosed(error: ConnectionError): void {
    this.closure = error;
    for (const guest of this.all.values()) this.end(guest, error);
  }

  private leave(guest: Guest): void {
    if (guest.error) return;
    guest.isLeaving = true;
    guest.stand(new ConnectionError('Left', 'The player left the room.'));
    // One with a seat stays listed until the relay has heard.
    if (!guest.seat) this.all.delete(guest.id);
    this.send({ type: 'RemovePlayer', id: guest.id });
  }

  private askAnew(guest: Guest): void {
    guest.stand();
    guest.seat = undefined;
    if (guest.isLeaving) this.all.delete(guest.id);
    else this.ask(guest);
  }

  private ask(guest: Guest): void {
    const { socket } = this;
    const isWanted = (): boolean => socket === this.socket && !guest.error;
    const refuse = (problem: string): void => {
      if (isWanted()) this.end(guest, new ConnectionError('Unauthorized', problem));
    };
    const proceed = (ticket: string | undefined): void => {
      if (new TextEncoder().encode(ticket).length > MAX_TICKET_BYTES)
        refuse(`The ticket is over ${MAX_TICKET_BYTES} bytes.`);
      else if (isWanted())
        this.send({ type: 'AddPlayer', id: guest.id, ticket, properties: guest.credentials.properties });
    };
    const { ticket } = guest.credentials;
    if (typeof ticket !== 'function') return proceed(ticket);
    const timer = this.clock.schedule(
      () => refuse(`No join ticket came in ${TICKET_TIMEOUT_MS} ms.`),
      TICKET_TIMEOUT_MS,
    );
    new Promise<string>((resolve) => resolve(ticket()))
      .finally(() => timer.cancel())
      .then(proceed, (error: unknown) => refuse(`Could not get a join ticket: ${String(error)}`));
  }

  private end(guest: Guest, error: ConnectionError): void {
    this.all.delete(guest.id);
    guest.stand(error);
  }
}
