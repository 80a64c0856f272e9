import {
  fromHex,
  type Hello,
  NO_SLOT,
  ProtocolError,
  SERVER_SLOT,
  TokenBucket,
  toHex,
} from '../../ts/network/protocol/index.js';
import type { Properties, RefusedRequest, SetProperties } from '../../ts/network/protocol/lobby-messages.js';
import type { InputClass } from '../../ts/simulation/inputs/input.js';
import {
  type PropertyCodec,
  PropertyCodecs,
  type PropertyOwner,
  type PropertyPatch,
  type PropertyPayloads,
} from '../../ts/simulation/inputs/properties.js';
import type { RoomEnvironment } from './environment.js';
import type { Member } from './member.js';
import type { RoomObserver } from './observer.js';
import type { RoomParts } from './parts.js';
import type { RoomFacts } from './room-record.js';

/** Enough for a name that is sent as it is typed. */
const CHANGES_PER_SECOND = 10;
const BURST = 30;

type PropertyFacts = Pick<RoomFacts, 'properties' | 'isPublic'>;
/** A player, or undefined for the room. */
type Holder = Member | undefined;
type Change = readonly [owner: PropertyOwner, patch: PropertyPatch];

/** Keeps the properties of a room and its players, shows them to its members, and logs them for the systems. */
export class RoomProperties implements RoomObserver {
  /** The room's own, in hex. */
  private stored: string | undefined;
  /** Undefined until a hook or the room's first player has said. */
  isPublic: boolean | undefined;
  private readonly codecs: PropertyCodecs;
  private readonly rates = new WeakMap<Member, TokenBucket>();
  /** Those that the log has. Until then a change is only kept, so that a join's hooks add no second event. */
  private readonly logged = new WeakSet<Member | this>();

  constructor(
    private readonly env: RoomEnvironment,
    private readonly room: RoomParts & { onPropertiesChanged(): void },
    facts: PropertyFacts,
  ) {
    this.codecs = new PropertyCodecs(env.schema);
    this.inherit(facts);
    if (room.phase === 'running')
      for (const holder of [this, ...room.roster.players]) this.logged.add(holder);
  }

  /** What a rematch, a save or another relay takes over. Values that nobody has changed are the room's choice too. */
  get facts(): PropertyFacts {
    const { payload } = this;
    return { properties: payload && toHex(payload), isPublic: this.isPublic };
  }

  /** A hook that has already shown or hidden this room still has the last word. */
  inherit({ properties, isPublic }: PropertyFacts): void {
    this.stored = properties;
    this.isPublic ??= isPublic;
  }

  /** The player who has been here longest. A queue's players are strangers, and none of them chooses for the rest. */
  get host(): Member | undefined {
    return this.room.plan.mode === undefined ? this.room.roster.players.at(0) : undefined;
  }

  /** The room's, if the schema has any. */
  get payload(): Uint8Array | undefined {
    return this.codecs.room && this.payloadOf(this.codecs.room, undefined);
  }

  get payloads(): PropertyPayloads {
    const { player, room } = this.codecs;
    const payloads = new Map<number, Uint8Array>();
    if (room) payloads.set(SERVER_SLOT, this.payloadOf(room, undefined));
    if (player)
      for (const member of this.room.roster.players)
        payloads.set(member.slot, this.payloadOf(player, member));
    return payloads;
  }

  setPublic(isPublic: boolean): void {
    if (isPublic !== this.isPublic) this.room.onPropertiesChanged();
    this.isPublic = isPublic;
  }

  get(Kind: InputClass | string, slot: number | undefined): object | undefined {
    const codec = this.codecs.of(Kind);
    if (codec.owner === 'room') return codec.read(this.payloadOf(codec, undefined));
    const { leaving } = this.room.roster;
    const holder = leaving?.slot === slot ? leaving : this.playerIn(slot);
    return holder && codec.read(this.payloadOf(codec, holder));
  }

  set(Kind: InputClass | string, values: { readonly slot?: number }): void {
    const codec = this.codecs.of(Kind);
    const patch = codec.patchOf(values);
    const holder = codec.owner === 'player' ? this.playerIn(values.slot) : undefined;
    if (codec.owner === 'player' && !holder) throw new RangeError(`No player has the slot ${values.slot}.`);
    this.change(codec, holder, patch);
  }

  /** Takes what a player brings to its seat. Gives the hook's refusal, if there is one. */
  introduce(
    member: Member,
    { properties, roomProperties, public: isPublic = false }: Partial<Hello>,
  ): string | undefined {
    if (!member.seated || member.record.introduced) return undefined;
    member.record.introduced = true;
    const changes: Change[] = [];
    // The hook is asked about a player who brings nothing too, or leaving them out would get round it.
    if (this.codecs.player) changes.push(['player', properties ?? this.codecs.player.patchOf({})]);
    const { phase, plan, roster } = this.room;
    const opens = phase === 'lobby' && !plan.arranged && roster.players.length === 1;
    const areSaved = plan.restored && this.stored !== undefined;
    if (roomProperties && opens && !areSaved) changes.push(['room', roomProperties]);
    const refusal = this.propose(member, changes);
    if (opens && refusal === undefined) this.isPublic ??= isPublic;
    return refusal;
  }

  onRequest(member: Member, request: SetProperties): void {
    const refuse = (reason: RefusedRequest['reason'], message: string): void =>
      member.link?.send({ type: 'RequestRefused', request: 'properties', reason, message });
    const nowMs = this.env.clock.now();
    const rate = this.rates.get(member) ?? new TokenBucket(CHANGES_PER_SECOND, BURST, nowMs);
    this.rates.set(member, rate);
    if (!rate.take(1, nowMs)) return refuse('TooMany', 'Changes are coming too fast. Wait a moment.');
    const namesSlot = request.owner === 'player' && request.fields.includes(0);
    const player = member.party.find(({ slot }) => namesSlot && slot === request.payload[0]) ?? member;
    const objection = this.objectionTo(player, request);
    if (objection) return refuse('NotAllowed', objection);
    const refusal = this.propose(player, [[request.owner, request]]);
    if (refusal !== undefined) refuse('Hook', refusal);
  }

  onConnected(member: Member): void {
    const { player, room } = this.codecs;
    if (!player && !room) return;
    const players = player ? this.room.roster.players.map((other) => this.payloadOf(player, other)) : [];
    member.link?.send(this.notice({ room: this.payload, players }));
  }

  onRosterChanged(): void {
    if (this.codecs.player ?? this.codecs.room) this.room.feed.broadcast(this.notice({}));
  }

  onJoined(member: Member): void {
    this.logged.add(member);
    if (this.codecs.player) this.log(this.codecs.player, member);
  }

  onStarted(): void {
    this.logged.add(this);
    if (this.codecs.room) this.log(this.codecs.room, undefined);
  }

  private objectionTo(member: Member, { owner, fields, payload }: SetProperties): string | undefined {
    if (!member.seated) return 'A spectator cannot set properties.';
    if (this.room.phase === 'running') return 'Properties cannot be changed while the match runs.';
    if (owner === 'room')
      return member === this.host ? undefined : "Only the host may set the room's properties.";
    return fields.includes(0) && payload[0] !== member.slot
      ? "Those are another player's properties."
      : undefined;
  }

  /** Makes all of the changes, or gives the hook's refusal of one. */
  private propose(member: Member, changes: readonly Change[]): string | undefined {
    const steps = changes.map(([owner, patch]) => {
      const codec = this.codecs[owner];
      if (!codec?.fits(patch)) throw new ProtocolError(`The ${owner}'s properties do not fit the schema`);
      return { codec, patch, holder: owner === 'player' ? member : undefined };
    });
    for (const { codec, patch, holder } of steps) {
      const data = codec.read(this.payloadOf(codec, holder, patch));
      const refusal = this.room.hooks.ask('onProperties', member.player, { name: codec.name, data });
      if (refusal !== undefined) return refusal;
    }
    if (!this.room.roster.members.includes(member)) return 'The game removed you from the room.';
    for (const { codec, patch, holder } of steps) this.change(codec, holder, patch);
    return undefined;
  }

  private change(codec: PropertyCodec, holder: Holder, patch: PropertyPatch): void {
    const payload = this.payloadOf(codec, holder, patch);
    const hex = toHex(payload);
    if (hex !== (holder ? holder.record.properties : this.stored)) this.room.onPropertiesChanged();
    if (holder) holder.record.properties = hex;
    else this.stored = hex;
    this.room.feed.broadcast(this.notice(holder ? { players: [payload] } : { room: payload }));
    if (this.logged.has(holder ?? this)) this.log(codec, holder);
  }

  private log(codec: PropertyCodec, holder: Holder): void {
    if (this.room.phase !== 'running') return;
    this.room.gate.addServerEvent(codec.type, this.payloadOf(codec, holder), holder?.record.joinTick);
  }

  private payloadOf(codec: PropertyCodec, holder: Holder, patch?: PropertyPatch): Uint8Array {
    const hex = holder ? holder.record.properties : this.stored;
    const payload = codec.apply(fromHex(hex ?? ''), patch, holder?.slot ?? NO_SLOT);
    this.env.codec.sanitise(codec.type, payload);
    return payload;
  }

  private notice(changed: Partial<Pick<Properties, 'room' | 'players'>>): Properties {
    const slots = this.room.roster.players.map(({ slot }) => slot);
    return { type: 'Properties', hostSlot: this.host?.slot ?? NO_SLOT, slots, players: [], ...changed };
  }

  private playerIn(slot: number | undefined): Member | undefined {
    return this.room.roster.players.find((member) => member.slot === slot);
  }
}
