import type { Schema } from '../../../schema/model.js';
import { Emitter } from '../../simulation/emitter.js';
import type { InputClass } from '../../simulation/inputs/input.js';
import {
  type PropertyCodec,
  PropertyCodecs,
  type PropertyOwner,
  type PropertyPatch,
} from '../../simulation/inputs/properties.js';
import type { Payload } from '../../simulation/payloads/record-codec.js';
import { checkText } from '../../simulation/world/text.js';
import { type Hello, NO_SLOT, ProtocolError, type RelayMessage, SERVER_SLOT } from '../protocol/index.js';
import {
  type LobbyRequest,
  MAX_CHAT_BYTES,
  type Properties,
  type RefusedRequest,
  type RoomMessage,
} from '../protocol/lobby-messages.js';
import type { RelayConnectionOptions } from './connection-options.js';

/** A client's side of what goes on in a room outside the log. */
export class LobbyClient {
  readonly onMessage = new Emitter<RoomMessage>();
  readonly onRefused = new Emitter<RefusedRequest>();
  hostSlot = NO_SLOT;
  /** The properties for a `Hello`. A player who comes back to a new seat brings those of the last one. */
  greeting: Pick<Hello, 'properties' | 'roomProperties'> = {};
  /** As `PropertyPayloads`. Those of a player who has left stay, as its slot's state does. */
  readonly payloads = new Map<number, Uint8Array>();

  private codecs?: PropertyCodecs;
  private room?: Payload;
  private readonly players = new Map<number, Payload>();

  /** `send` gives false while there is no socket in the room. */
  constructor(private readonly send: (request: LobbyRequest) => boolean) {}

  open(schema: Schema, { properties, roomProperties }: RelayConnectionOptions): void {
    const codecs = (this.codecs = new PropertyCodecs(schema));
    const patchOf = (owner: PropertyOwner, values: object | undefined): PropertyPatch | undefined =>
      values === undefined ? undefined : codecs.require(owner).patchOf(values);
    this.greeting = {
      properties: patchOf('player', properties),
      roomProperties: patchOf('room', roomProperties),
    };
  }

  getProperties(Kind: InputClass, slot: number): Payload | undefined {
    return this.codecs?.of(Kind).owner === 'room' ? this.room : this.players.get(slot);
  }

  setProperties(Kind: InputClass, values: object): void {
    const codec = this.codecs?.of(Kind);
    this.ask('properties', codec && { type: 'SetProperties', owner: codec.owner, ...codec.patchOf(values) });
  }

  say(text: string): void {
    checkText(text, MAX_CHAT_BYTES, 'A message');
    this.ask('message', { type: 'Say', text });
  }

  receive(notice: RelayMessage): void {
    if (notice.type === 'Said') {
      const { text, from, slot, playerId } = notice;
      this.onMessage.emit({ text, from, slot, playerId });
    } else if (notice.type === 'RequestRefused') {
      const { request, reason, message } = notice;
      this.onRefused.emit({ request, reason, message });
    }
  }

  takeProperties({ hostSlot, slots, room, players }: Properties, ownSlot: number | undefined): void {
    this.hostSlot = hostSlot;
    if (room) this.room = readProperties(this.codecs?.room, room);
    if (room) this.payloads.set(SERVER_SLOT, Uint8Array.from(room));
    for (const slot of this.players.keys()) if (!slots.includes(slot)) this.players.delete(slot);
    for (const payload of players) {
      const values = readProperties(this.codecs?.player, payload);
      this.players.set(values.slot as number, values);
      this.payloads.set(values.slot as number, Uint8Array.from(payload));
      if (values.slot === ownSlot)
        this.greeting = { ...this.greeting, properties: this.codecs?.player?.patchOf(values) };
    }
  }

  private ask(request: RefusedRequest['request'], message: LobbyRequest | undefined): void {
    if (message && this.send(message)) return;
    this.onRefused.emit({ request, reason: 'NotConnected', message: 'There is no connection to a room.' });
  }
}

export function readProperties(codec: PropertyCodec | undefined, payload: Uint8Array): Payload {
  if (codec?.fits({ fields: [], payload })) return codec.read(payload);
  throw new ProtocolError('The properties do not fit the schema');
}
