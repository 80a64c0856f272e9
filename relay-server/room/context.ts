import { MAX_RESULT_BYTES } from '../../ts/network/protocol/index.js';
import { LeaveReason, type RoomContext } from '../hooks.js';
import type { Admission } from './admission.js';
import type { Chat } from './chat.js';
import type { RoomParts } from './parts.js';
import type { RoomProperties } from './properties.js';

interface HookedRoom extends RoomParts {
  readonly admission: Admission;
  readonly chat: Chat;
  readonly properties: RoomProperties;
  endMatch(resultJson: string): void;
  save(): Uint8Array;
}

/** The narrow face that a room shows to the game's hooks. */
export function createContext(room: HookedRoom, data: Record<string, unknown>): RoomContext {
  return {
    code: room.plan.code,
    matchId: room.plan.matchId,
    mode: room.plan.mode,
    restored: room.plan.restored ?? false,
    data,
    get tick() {
      return room.log.sealedTick;
    },
    get players() {
      return room.roster.players.map((member) => member.player);
    },
    emitServerEvent: (input, values) =>
      room.gate.emitServerEvent(typeof input === 'string' ? input : input.schemaName, values ?? {}),
    getProperties: (input, slot) => room.properties.get(input, slot) as never,
    setProperties: (input, values) => room.properties.set(input, values),
    setPublic(isPublic) {
      if (typeof isPublic !== 'boolean') throw new TypeError('setPublic takes true or false.');
      room.properties.setPublic(isPublic);
    },
    sendMessage: (text, to) => room.chat.announce(text, to),
    kick(slot, message = 'The game removed you from the room.') {
      const member = room.roster.players.find((player) => player.slot === slot);
      if (member) room.admission.dismiss(member, LeaveReason.Kicked, 'Kicked', message);
    },
    endMatch(result) {
      const json = JSON.stringify(result ?? null);
      if (Buffer.byteLength(json) > MAX_RESULT_BYTES) {
        throw new RangeError(`A match's result may take ${MAX_RESULT_BYTES} bytes as JSON.`);
      }
      room.endMatch(json);
    },
    save: () => room.save(),
    close: (message = 'The game closed the room.') => room.close('RoomClosed', message),
  };
}
