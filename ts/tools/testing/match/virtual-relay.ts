import { RelayCore } from '../../../../relay-server/core/relay-core.js';
import type { RoomHooks } from '../../../../relay-server/hooks.js';
import { hasSecrets } from '../../../../relay-server/referee/thread/secrets.js';
import type { RoomObserver, RoomView } from '../../../../relay-server/room/observer.js';
import { gameDataOf } from '../../../simulation/data/game-data.js';
import type { InputCodec } from '../../../simulation/inputs/input-codec.js';
import { type Clock, type LogEntry, toHex, unpack } from '../../../network/protocol/index.js';
import type { SeededRandom } from '../network/seeded-random.js';
import type { Acceptor } from '../network/virtual-link.js';
import type { MatchOptions } from './match-options.js';
import type { Stage } from './virtual-page.js';
import { VirtualReferee } from './virtual-referee.js';

/** The real room logic on virtual time, with a tap on its first room's log. */
export class VirtualRelay {
  /** Each sealed tick's entries, at the index of the tick. Those before a restored snapshot's are missing. */
  readonly log: (readonly LogEntry[])[] = [[]];
  readonly hookRefusals = new Map<string, number>();
  readonly referee?: VirtualReferee;
  room?: RoomView;
  /** The state that the room was restored from, if it was. */
  firstState?: Uint8Array;
  private readonly core: RelayCore;
  private sockets = 0;

  constructor(stage: Stage, codec: InputCodec, clock: Clock, random: SeededRandom, options: MatchOptions) {
    const { schema, config: { fps, maxPlayers } = {}, referee: rules } = stage.game;
    const refereed = options.referee ?? Boolean(options.replicas);
    if (refereed) this.referee = new VirtualReferee(stage, clock);
    const dataHashes = refereed ? gameDataOf(stage.game.data).hashes : undefined;
    this.core = new RelayCore({
      schema,
      codec,
      clock,
      randomBytes: random.bytes,
      hooks: this.countRefusals(options.hooks),
      referee: this.referee,
      room: {
        fps,
        maxPlayers,
        dataHashes,
        replicasOnly: refereed && hasSecrets(schema, rules),
        ...options.room,
      },
      limits: options.limits,
      onWork: (work) => stage.waitFor(work),
      observeRoom: (room) => this.observe(room),
    });
  }

  get sealedTick(): number {
    return this.log.length - 1;
  }

  readonly accept: Acceptor = (_url, socket) =>
    this.core.accept(socket, { address: `client ${this.sockets++}` });

  close(): void {
    void this.core.close();
    this.referee?.close();
  }

  private observe(room: RoomView): RoomObserver {
    if (this.room) return {};
    this.room = room;
    this.firstState = room.checkpoint && unpack(room.checkpoint);
    for (let tick = room.logBaseTick; tick <= room.context.tick; tick++) this.log[tick] = [];
    for (const entry of room.sealedAfter(room.logBaseTick))
      this.log[entry.tick] = [...this.log[entry.tick], entry];
    return { onSealed: (tick, entries) => (this.log[tick] = entries) };
  }

  private countRefusals(hooks: RoomHooks | undefined): RoomHooks | undefined {
    if (!hooks?.onInput) return hooks;
    const onInput: RoomHooks['onInput'] = (context, player, input) => {
      const answer = hooks.onInput?.(context, player, input);
      const id = toHex(player.id);
      if (answer === false) this.hookRefusals.set(id, (this.hookRefusals.get(id) ?? 0) + 1);
      return answer;
    };
    // The hooks may be an instance of a class, whose methods a spread would lose.
    return Object.assign(Object.create(hooks) as RoomHooks, { onInput });
  }
}
