import { type Failure, ProtocolError } from '../../ts/network/protocol/index.js';
import { LeaveReason } from '../hooks.js';
import type { Admission } from './admission.js';
import type { Chat } from './chat.js';
import type { LinkHandler, RoomEnvironment } from './environment.js';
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
  onRosterChanged(): void;
}

/** Routes one connection's messages to the parts of its room. */
export function memberHandler(env: RoomEnvironment, room: HandlingRoom, member: Member): LinkHandler {
  const { agreement, admission, gate, hooks } = room;

  function hear(nowMs: number): void {
    member.hear(nowMs);
    if (room.phase === 'running') gate.restore(member);
  }

  const onMessage: LinkHandler['onMessage'] = (message, answer) => {
    const nowMs = env.clock.now();
    switch (message.type) {
      case 'Heartbeat':
        return hear(nowMs);
      case 'Inputs':
        hear(nowMs);
        for (const input of message.inputs) {
          if (member.link) gate.submit(member, input, member.seated && room.phase === 'running');
        }
        return;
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
        member.ready = message.ready;
        return room.onRosterChanged();
      case 'Rematch':
        member.wantsRematch = room.phase === 'ended';
        return room.onRosterChanged();
      case 'Say':
        return room.chat.onSay(member, message.text);
      case 'SetProperties':
        return room.properties.onRequest(member, message);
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
