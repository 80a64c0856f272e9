import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { Schema } from '../../../schema/model.js';
import { PropertyCodecs } from '../../simulation/inputs/properties.js';
import {
  closeCodeOf,
  decodeRelayMessage,
  encodeClientMessage,
  isRetryable,
  ProtocolError,
  systemClock,
} from '../protocol/index.js';
import type { PublicRoom } from '../protocol/lobby-messages.js';
import type { RelayConnectionOptions } from './connection-options.js';
import { ConnectionError } from './link/connection-error.js';
import { RelayAddresses } from './link/relay-addresses.js';
import { webSocketTransport } from './link/websocket-transport.js';
import { readProperties } from './lobby-client.js';

const ANSWER_TIMEOUT_MS = 5000;

export interface ListRoomsOptions extends Pick<RelayConnectionOptions, 'serverUrl' | 'clock' | 'transport'> {
  readonly schema: Schema;
}

/** The public rooms of a relay and of those that share its Redis. Rejects with a `ConnectionError`. */
export async function listRooms<Values = PublicRoom['properties']>(
  options: ListRoomsOptions,
): Promise<PublicRoom<Values>[]> {
  checkOptionKeys('listRooms', options, { serverUrl: true, schema: true, clock: true, transport: true });
  if (typeof (options.schema as Partial<Schema> | undefined)?.hash !== 'string')
    throw new RetickError('BadValue', "listRooms needs the game's schema, which gen/core.ts exports.");
  const addresses = new RelayAddresses(options.serverUrl);
  for (let left = [options.serverUrl].flat().length; ; addresses.moveOn()) {
    try {
      return (await ask(addresses.current, options)) as PublicRoom<Values>[];
    } catch (error) {
      const { reason } = error as ConnectionError;
      if (--left === 0 || (reason !== 'Unreachable' && !isRetryable(reason))) throw error;
    }
  }
}

function ask(url: string, options: ListRoomsOptions): Promise<PublicRoom[]> {
  const { schema, clock = systemClock, transport = webSocketTransport } = options;
  return new Promise((resolve, reject) => {
    const end = (outcome: PublicRoom[] | ConnectionError): void => {
      if (Array.isArray(outcome)) resolve(outcome);
      else reject(outcome);
      timer.cancel();
      socket.close(closeCodeOf('Left'), '');
    };
    const unreachable = (cause: string): ConnectionError =>
      new ConnectionError('Unreachable', `No list of rooms from the relay at ${url}: ${cause}.`);
    const timer = clock.schedule(() => end(unreachable('it did not answer in time')), ANSWER_TIMEOUT_MS);
    const socket = transport.connect(url, {
      onOpen: () => socket.send(encodeClientMessage({ type: 'ListRooms', schemaHash: schema.hash })),
      onMessage: (bytes) => end(readAnswer(bytes, schema, url)),
      onClose(code, detail) {
        timer.cancel();
        reject(unreachable(detail || `it closed with code ${code}`));
      },
    });
  });
}

function readAnswer(bytes: Uint8Array, schema: Schema, url: string): PublicRoom[] | ConnectionError {
  try {
    const message = decodeRelayMessage(bytes);
    if (message.type === 'Closing') return new ConnectionError(message.reason, message.message);
    if (message.type !== 'RoomList') throw new ProtocolError(`${message.type} is no list of rooms`);
    const codec = new PropertyCodecs(schema).room;
    return message.rooms.map((room) => ({
      ...room,
      properties: codec ? readProperties(codec, room.properties) : {},
    }));
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    return new ConnectionError('Malformed', `${url} sent a bad message: ${error.message}.`);
  }
}
