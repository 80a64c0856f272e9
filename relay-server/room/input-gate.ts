import type { MatchLog } from '../../ts/network/log/match-log.js';
import { placeInput } from '../../ts/network/log/placement.js';
import {
  Control,
  type InputRefusal,
  type ProposedInput,
  SERVER_SLOT,
} from '../../ts/network/protocol/index.js';
import { refuseProperties } from '../../ts/simulation/inputs/properties.js';
import { payloadFits, replaceHandles } from '../../ts/simulation/payloads/payload-layout.js';
import type { RoomEnvironment } from './environment.js';
import type { HookRunner } from './hook-runner.js';
import type { Member } from './member.js';
import { worldHandleOf } from './replica-handles.js';

const NO_PAYLOAD = new Uint8Array(0);
/** Enough for an event or two about each of a full room's players. More spill to the next tick. */
const SERVER_EVENTS_PER_TICK = 512;

function hasLeft(member: Member): boolean {
  return member.host ? !member.host.link || !member.host.guests.includes(member) : !member.link;
}

/** The only way into the log. Decides which tick each entry lands on. */
export class InputGate {
  /** While a join or leave hook runs, the tick that its events belong on. */
  private eventTick = 0;
  private readonly eventCounts = new Map<number, number>();

  constructor(
    private readonly env: RoomEnvironment,
    private readonly log: MatchLog,
    private readonly hooks: HookRunner,
    public serverSeq: number,
  ) {}

  get nextEventTick(): number {
    return Math.max(this.eventTick, this.log.firstOpenTick);
  }

  /** Accepts or refuses an input, if it is the next in its connection's stream. It has no `sender` if none may play. */
  submit(member: Member, input: ProposedInput, sender: Member | undefined): void {
    if (input.seq !== member.record.lastSeq + 1) return;
    member.record.lastSeq = input.seq;
    const reason = sender ? this.accept(sender, input) : 'NotPlaying';
    if (!reason) return;
    this.env.counters.inputsRefused++;
    member.link?.send({ type: 'InputRefused', seq: input.seq, inputType: input.type, reason });
  }

  emitServerEvent(name: string, data: object): number {
    const type = this.env.schema.inputs.findIndex((input) => input.name === name);
    if (type < 0) throw new RangeError(`The schema has no input named ${name}.`);
    if (this.env.schema.inputs[type].held)
      throw new RangeError(`${name} is held, so only players can send it.`);
    refuseProperties(this.env.schema.inputs[type]);
    return this.addServerEvent(type, this.env.codec.encode(type, data));
  }

  addServerEvent(type: number, payload: Uint8Array, earliestTick = 0): number {
    let tick = Math.max(this.nextEventTick, earliestTick);
    for (const counted of this.eventCounts.keys()) {
      if (counted <= this.log.sealedTick) this.eventCounts.delete(counted);
    }
    while (this.eventCounts.get(tick) === SERVER_EVENTS_PER_TICK) tick++;
    this.eventCounts.set(tick, (this.eventCounts.get(tick) ?? 0) + 1);
    this.log.add({ tick, slot: SERVER_SLOT, type, seq: ++this.serverSeq, payload });
    return tick;
  }

  join(member: Member, slotFreeTick: number, announce: () => void): void {
    const tick = Math.max(this.log.firstOpenTick, slotFreeTick);
    member.record.joinTick = tick;
    this.addControl(member, Control.Join, tick);
    member.roomOnLastTick = this.env.limits.inputsPerTick;
    this.onTick(tick, announce);
  }

  /** Returns the tick of the leave, which comes after the join and after all that the player sent. */
  leave(member: Member, announce: () => void): number {
    const tick = Math.max(this.log.firstOpenTick, member.record.lastTick, member.record.joinTick + 1);
    this.addControl(member, Control.Leave, tick);
    this.onTick(tick, announce);
    return tick;
  }

  /** Logs that the player is away, which zeroes its held inputs and lets a bot take over. */
  release(member: Member): void {
    if (member.record.released || member.record.lastTick === 0) return;
    this.addControl(member, Control.Release, Math.max(this.log.firstOpenTick, member.record.lastTick));
  }

  /** Logs that the player is back. A tick applies its joins first, so this follows the release's. */
  restore(member: Member): void {
    if (!member.record.released) return;
    this.addControl(member, Control.Join, Math.max(this.log.firstOpenTick, member.record.lastTick + 1));
    member.roomOnLastTick = this.env.limits.inputsPerTick;
  }

  private accept(
    member: Member,
    { seq, tick: wantedTick, type, payload }: ProposedInput,
  ): InputRefusal | undefined {
    const { schema, limits, codec, counters } = this.env;
    const { record } = member;
    if (type >= schema.inputs.length) return 'UnknownType';
    const { from, name } = schema.inputs[type];
    if (from === 'server') return 'ServerOnly';
    if (!payloadFits(schema.inputs[type], payload)) return 'WrongSize';

    const last = { tick: record.lastTick, room: member.roomOnLastTick };
    const { tick, room } = placeInput(last, wantedTick, this.log.firstOpenTick, limits.inputsPerTick);
    if (tick > this.log.sealedTick + limits.inputLeadTicks) return 'TooFarAhead';
    codec.sanitise(type, payload);
    if (!member.readsLog)
      replaceHandles(schema.inputs[type], payload, (handle) => worldHandleOf(member.handles, handle));
    if (this.hooks.has('onInput')) {
      const data = codec.decode(type, payload) as Record<string, unknown>;
      // The hook may also have kicked the player, whose leave must stay the slot's last entry.
      if (!this.hooks.acceptsInput(member.player, { name, tick, data }) || hasLeft(member)) return 'Hook';
    }

    member.roomOnLastTick = room;
    record.lastSeq = seq;
    record.lastTick = tick;
    this.log.add({ tick, slot: record.slot, type, seq, payload });
    counters.inputsAccepted++;
    if (tick !== wantedTick) counters.inputsMoved++;
    return undefined;
  }

  /** A release applies after its tick's inputs, so that tick takes no more of them. */
  private addControl(member: Member, type: number, tick: number): void {
    this.log.add({ tick, slot: member.slot, type, seq: 0, payload: NO_PAYLOAD });
    member.record.lastTick = tick;
    member.roomOnLastTick = 0;
    member.record.released = type === Control.Release;
  }

  private onTick(tick: number, announce: () => void): void {
    const outerTick = this.eventTick;
    this.eventTick = tick;
    announce();
    this.eventTick = outerTick;
  }
}
