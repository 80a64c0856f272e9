import { NO_SLOT, TokenBucket } from '../../ts/network/protocol/index.js';
import { MAX_CHAT_BYTES, type RefusedRequest, type Said } from '../../ts/network/protocol/lobby-messages.js';
import { checkText } from '../../ts/simulation/world/text.js';
import type { Audience } from '../hooks.js';
import type { RoomEnvironment } from './environment.js';
import type { Member } from './member.js';
import type { RoomParts } from './parts.js';

const BURST_SECONDS = 5;
/** Seats for watching are many and cost nothing to take again, so all in them share this many allowances. */
const SPECTATOR_SHARES = 10;
const GROUPS: Record<string, (member: Member) => boolean> = {
  all: () => true,
  players: (member) => member.seated,
  spectators: (member) => !member.seated,
};

/** Passes messages between a room's members. Nothing keeps or logs them. */
export class Chat {
  private readonly rates = new WeakMap<Member, TokenBucket>();
  private readonly spectatorsRate: TokenBucket;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly room: RoomParts,
  ) {
    this.spectatorsRate = this.newRate(SPECTATOR_SHARES);
  }

  onSay(member: Member, text: string): void {
    const { hooks } = this.room;
    const refuse = (reason: RefusedRequest['reason'], message: string): void =>
      member.link?.send({ type: 'RequestRefused', request: 'message', reason, message });
    if (!this.takeTurn(member)) return refuse('TooMany', 'Messages are coming too fast. Wait a moment.');

    const { slot, playerId } = member.record;
    const from = member.seated ? 'player' : 'spectator';
    // A spectator may see what a player must not.
    const message = { text, to: (member.seated ? 'all' : 'spectators') as Audience };
    const refusal = hooks.ask('onMessage', member.player, message);
    if (refusal !== undefined) return refuse('Hook', refusal);
    const delivered = hooks.guard('onMessage', () => {
      this.deliver({ type: 'Said', text: message.text, from, slot, playerId }, message.to);
      return true;
    });
    if (!delivered) refuse('Hook', 'The game could not pass the message on.');
  }

  announce(text: string, to: Audience = 'all'): void {
    this.deliver({ type: 'Said', text, from: 'server', slot: NO_SLOT }, to);
  }

  private deliver(said: Said, to: Audience): void {
    checkText(said.text, MAX_CHAT_BYTES, 'A message');
    if (!Array.isArray(to) && !Object.hasOwn(GROUPS, to as string))
      throw new RangeError("A message goes to 'all', 'players', 'spectators' or a list of slots.");
    // Every spectator has this slot, so an answer to one would reach them all.
    if (Array.isArray(to) && to.includes(NO_SLOT))
      throw new RangeError("A spectator has no slot. Send to 'spectators'.");
    const hears =
      typeof to === 'string'
        ? GROUPS[to]
        : ({ party }: Member): boolean => party.some(({ slot }) => to.includes(slot));
    this.room.feed.broadcast(said, this.room.roster.members.filter(hears));
  }

  private takeTurn(member: Member): boolean {
    const nowMs = this.env.clock.now();
    const rate = this.rates.get(member) ?? this.newRate(1);
    this.rates.set(member, rate);
    return rate.take(1, nowMs) && (member.seated || this.spectatorsRate.take(1, nowMs));
  }

  private newRate(shares: number): TokenBucket {
    const perSecond = (shares * this.env.limits.chatMessagesPerMinute) / 60;
    return new TokenBucket(perSecond, Math.max(shares, perSecond * BURST_SECONDS), this.env.clock.now());
  }
}
