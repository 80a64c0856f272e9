import { type Enqueue, type Hello, ProtocolError, type Role } from '../../ts/network/protocol/index.js';
import type { ListRooms } from '../../ts/network/protocol/lobby-messages.js';
import { type Client, refusalBy } from '../cluster/relay-build.js';
import type { Identity } from '../hooks.js';
import type { Matchmaker } from './matchmaking/matchmaker.js';
import { checkBuild } from '../room/build-check.js';
import type { LinkHandler, RoomEnvironment } from '../room/environment.js';
import type { Room } from '../room/room.js';
import { Refusal } from '../support/refusal.js';
import { spawn, type Task } from '../support/task.js';
import type { AddressLimits } from './address-limits.js';
import { type Authenticate, identify } from './authentication.js';
import type { Connection } from './connection.js';
import type { PublicRooms } from './public-rooms.js';
import { canonicalRoomCode, isMistypedRoomCode, randomRoomCode } from './room-code.js';
import { Elsewhere, type RoomRegistry } from './room-registry.js';

/** Takes a new connection from its first message to a room or a queue. */
export class Reception {
  constructor(
    private readonly env: RoomEnvironment,
    private readonly registry: RoomRegistry,
    private readonly matchmaker: Matchmaker,
    private readonly publicRooms: PublicRooms,
    private readonly addresses: AddressLimits,
    private readonly authenticate: Authenticate | undefined,
  ) {}

  greet(connection: Connection): void {
    connection.authenticate = this.authenticate;
    connection.handler = {
      onMessage: (message) => {
        if (message.type !== 'Hello' && message.type !== 'Enqueue' && message.type !== 'ListRooms') {
          throw new ProtocolError(`A connection must open with Hello or Enqueue, not ${message.type}`);
        }
        connection.handler = waitingHandler(connection);
        spawn(this.receive(connection, message), (error) => {
          if (error instanceof Elsewhere) connection.send({ type: 'Redirect', url: error.url });
          connection.fail(error);
        });
      },
    };
  }

  private *receive(connection: Connection, message: Hello | Enqueue | ListRooms): Task<void> {
    if (message.type === 'ListRooms') return yield* this.list(connection, message);
    // The rest of a build may suit another relay of the cluster, but they all have one schema.
    checkBuild(message.build, { schemaHash: this.env.schema.hash }, 'relay');
    if (message.type === 'Enqueue') yield* this.enqueue(connection, message);
    else yield* this.enter(connection, { ...message, room: canonicalRoomCode(message.room) });
    connection.admitted = true;
  }

  /** It asks for no ticket, since one names a room, and a player who is looking has none yet. */
  private *list(link: Connection, { schemaHash }: ListRooms): Task<void> {
    const { hash } = this.env.schema;
    if (schemaHash !== hash)
      throw new Refusal(
        'SchemaMismatch',
        `The client's schema is "${schemaHash}", but the relay's is "${hash}".`,
      );
    this.addresses.listRooms(link.address, this.env.clock.now());
    link.send({ type: 'RoomList', rooms: yield* this.publicRooms.get() });
    link.close('Left', 'That is the whole list.');
  }

  private *enter(link: Connection, hello: Hello): Task<void> {
    const { role, ticket } = hello;
    if (isMistypedRoomCode(hello.room))
      throw new Refusal('RoomNotFound', 'No room has that code. Check how it was typed.');
    let room = hello.room ? yield* this.registry.find(hello.room, { link, hello }) : undefined;
    this.checkClient(hello, room);
    // The token is proof enough, since a ticket may well expire during a match.
    if (link.closed || room?.admission.resume(link, hello)) return;
    if (!room && hello.position) throw new Refusal('RoomNotFound', 'That match is over.');

    const identity = yield* identify(
      this.authenticate,
      { ...link.peer, room: hello.room, role, ticket },
      this.env.log,
    );
    if (!link.closed && (!room || room.closed)) room = yield* this.create(link, hello, identity);
    if (room && !link.closed) yield* room.admission.admit(link, hello, identity);
  }

  /** A client that this relay cannot serve is sent to one that can, unless the room that it wants is here. */
  private checkClient(client: Client, room?: Room): void {
    const refusal = refusalBy(this.registry.build, client);
    if (refusal) throw room ? refusal : (this.registry.peerFor(client) ?? refusal);
  }

  private *create(link: Connection, hello: Hello, identity: Identity | undefined): Task<Room> {
    const madeMeanwhile = this.registry.rooms.get(hello.room);
    if (madeMeanwhile) return madeMeanwhile;
    if (hello.role === 'spectator' || !(hello.mayCreate || (yield* this.registry.saves.has(hello.room))))
      throw new Refusal('RoomNotFound', 'No room has that code.');
    this.addresses.openRoom(link.address, this.env.clock.now());
    return yield* this.registry.findOrCreate(hello.room || randomRoomCode(this.env), {
      link,
      hello,
      identity,
    });
  }

  private *enqueue(link: Connection, message: Enqueue): Task<void> {
    const { mode: queue, ticket, build } = message;
    const role: Role = message.replica ? 'replica' : 'player';
    this.checkClient({ build, role });
    if (message.replica && !this.env.referee)
      throw new Refusal('Refused', 'Replicas need a relay with a referee.');
    const identity = yield* identify(this.authenticate, { ...link.peer, queue, role, ticket }, this.env.log);
    if (link.closed) return;
    if (this.registry.draining) throw this.registry.noRoomForMore({ build, role });
    // A queue may turn every wait into a room.
    this.addresses.openRoom(link.address, this.env.clock.now());
    const rating = this.authenticate ? identity?.rating : message.rating;
    this.matchmaker.enqueue(link, message, identity, rating ?? 0);
  }
}

/** Until a room takes over, only pings mean anything. Inputs are safe to drop: `Welcome` says what to resend. */
function waitingHandler(connection: Connection): LinkHandler {
  return {
    onMessage(message) {
      if (message.type === 'Leave') connection.close('Left', 'You left.');
      if (message.type !== 'Ping') return;
      connection.send({ type: 'Pong', clientTimeMs: message.clientTimeMs, checkpointTick: 0 });
    },
  };
}
