import { Emitter } from '../../simulation/emitter.js';
import { checkText } from '../../simulation/world/text.js';
import type { RelayMessage } from '../protocol/index.js';
import {
  type LobbyRequest,
  MAX_CHAT_BYTES,
  type RefusedRequest,
  type RoomMessage,
} from '../protocol/lobby-messages.js';

/** A client's side of what goes on in a room outside the log. */
export class LobbyClient {
  readonly onMessage = new Emitter<RoomMessage>();
  readonly onRefused = new Emitter<RefusedRequest>();

  /** `send` gives false while there is no socket in the room. */
  constructor(private readonly send: (request: LobbyRequest) => boolean) {}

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

  private ask(request: RefusedRequest['request'], message: LobbyRequest): void {
    if (this.send(message)) return;
    this.onRefused.emit({ request, reason: 'NotConnected', message: 'There is no connection to a room.' });
  }
}
