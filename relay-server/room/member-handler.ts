import { type Failure, type ProposedInput, ProtocolError } from '../../ts/network/protocol/index.js';
import { LeaveReason } from '../hooks.js';
import type { Admission } from './admission.js';
import type { Chat } from './chat.js';
import type { Link, LinkHandler, RoomEnvironment } from './environment.js';
import { Guests } from './guests.js';
import type { Member } from './member.js';
import type { RoomParts } from './parts.js';
import type { RoomProperties } from './properties.js';

type Opening = 'Hello' | 'Enqueue' | 'ListRooms';

interface HandlingRoom extends RoomParts {
  readonly admission: Admission;
  readonly chat: Chat;
  readonly properties: RoomProperties;
  readonly roomTimeMs: number | undefined;
  startIfDue(): void;
  onArrival(member: Member): void;
  onSeatsChanged(): void;
  onRosterChanged(): void;
}

function hear(room: HandlingRoom, player: Member, nowMs: number): void {
  player.hear(nowMs);
  if (room.phase === 'running') room.gate.restore(player);
  for (const guest of player.guests) if (guest.connected) hear(room, guest, nowMs);
}

function onInputs(room: HandlingRoom, member: Member, inputs: readonly ProposedInput[], nowMs: number): void {
  hear(room, member, nowMs);
  for (const input of inputs) {
    if (!member.link) return;
    // A datagram may overtake the socket's claim to a guest.
    const sender = input.slot === undefined ? member : member.guests.find(({ slot }) => slot === input.slot);
    if (sender && !sender.connected) hear(room, sender, nowMs);
    room.gate.submit(member, input, room.phase === 'running' && member.seated ? sender : undefined);
  }
}

/** Routes one connection's messages to the parts of its room. */
export function memberHandler(env: RoomEnvironment, room: HandlingRoom, member: Member): LinkHandler {
  const { agreement, admission, hooks } = room;
  const guests = new Guests(env, room, member, member.link as Link);

  const onMessage: LinkHandler['onMessage'] = (message, answer) => {
    const nowMs = env.clock.now();
    switch (message.type) {
      case 'Heartbeat':
        return hear(room, member, nowMs);
      case 'Inputs':
        return onInputs(room, member, message.inputs, nowMs);
      case 'Ping':
        return answer({
          type: 'Pong',
          clientTimeMs: message.clientTimeMs,
          roomTimeMs: room.roomTimeMs,
          checkpointTick: agreement.checkpoint?.tick ?? 0,
          unvouched: agreement.unvouched || undefined,
        });
      case 'HashReport':
        return agreement.onHashReport(member, message, nowMs);
      case 'Vote':
        return agreement.onVote(member, message, nowMs);
      case 'ReloadRequest':
        return agreement.reload(member, nowMs);
      case 'Failure':
        return onFailure(env, room, member, message);
      case 'SetUp':
        member.firstTick ??= message.firstTick;
        return room.startIfDue();
      case 'Ready':
        for (const player of member.party) player.ready = message.ready;
        return room.onRosterChanged();
      case 'Rematch':
        for (const player of member.party) player.wantsRematch = room.phase === 'ended';
        return room.onRosterChanged();
      case 'Say':
        return room.chat.onSay(member, message.text);
      case 'SetProperties':
        return room.properties.onRequest(member, message);
      case 'AddPlayer':
        return guests.add(message);
      case 'RemovePlayer':
        return guests.remove(message.id);
      case 'Leave':
        return admission.dismiss(member, LeaveReason.Left, 'Left', 'You left the room.');
      case 'Extension':
        return hooks.tell((observer) => observer.onExtension?.(member, message.channel, message.data));
      default:
        throw new ProtocolError(`${message.type satisfies Opening} may only open a connection`);
    }
  };

  return {
    onMessage,
    onTransfer(transfer) {
      if (transfer.kind === 'state') agreement.onUpload(member, transfer);
      if (transfer.kind === 'report') hooks.tell((observer) => observer.onReport?.(member, transfer));
    },
    onTooLarge: (chunk) => agreement.onTooLarge(member, chunk),
    lastSeq: () => member.record.lastSeq,
    onAcknowledged: (position) => member.stream?.acknowledge(position),
    onClose: (reason) => admission.onLinkClosed(member, reason),
  };
}

function onFailure(env: RoomEnvironment, room: HandlingRoom, member: Member, failure: Failure): void {
  const { tick, system, message } = failure;
  if (!member.readsLog || (member.stopped && member.diverged)) return;
  room.agreement.onFailure(member, failure, env.clock.now());
  env.log('warn', 'client failed', { match: room.plan.matchId, slot: member.slot, tick, system, message });
  if (member.seated) room.hooks.notify('onClientFailure', member.player, { tick, system, message });
}
