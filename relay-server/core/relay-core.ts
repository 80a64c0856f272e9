import type { Schema } from '../../schema/model.js';
import {
  type Clock,
  type Socket,
  type SocketListener,
  type Timer,
  toHex,
} from '../../ts/network/protocol/index.js';
import { checkHooks } from '../check-hooks.js';
import { ClusterNode } from '../cluster/cluster-node.js';
import type { Directory } from '../cluster/directory.js';
import { MatchEndings } from '../cluster/match-endings.js';
import { MemoryDirectory } from '../cluster/memory-directory.js';
import type { RoomHooks } from '../hooks.js';
import { Matchmaker } from './matchmaking/matchmaker.js';
import type { RefereeHost } from '../referee/messages.js';
import { Counters, type PayloadCodec, type RoomEnvironment } from '../room/environment.js';
import type { RoomObserver, RoomView } from '../room/observer.js';
import type { Room } from '../room/room.js';
import type { SaveStore } from '../saves/save-store.js';
import { Saves } from '../saves/saves.js';
import {
  type Limits,
  type QueueSettings,
  resolveLimits,
  resolveQueue,
  resolveRoomSettings,
  type RoomSettings,
} from '../settings.js';
import type { Logger } from '../support/logger.js';
import { Refusal } from '../support/refusal.js';
import { type MaybePromise, run, type Task } from '../support/task.js';
import { AddressLimits } from './address-limits.js';
import type { Authenticate } from './authentication.js';
import type { CarriedRooms } from './carried-rooms.js';
import { Connection, type Peer } from './connection.js';
import { PublicRooms } from './public-rooms.js';
import { Reception } from './reception.js';
import { RoomRegistry } from './room-registry.js';
import { digestNow } from './state-digest.js';

const SWEEP_INTERVAL_MS = 250;
const DRAIN_POLL_MS = 100;
const DRAIN_MS = 25_000;
/** A room that cannot move would end with the drain, so it is given time to finish. */
const STRANDED_DRAIN_MS = 3_600_000;

export interface RelayCoreOptions {
  readonly schema: Schema;
  readonly codec: PayloadCodec;
  readonly clock: Clock;
  readonly randomBytes: (count: number) => Uint8Array;
  readonly hooks?: RoomHooks;
  readonly room?: Partial<RoomSettings>;
  readonly limits?: Partial<Limits>;
  readonly queues?: Readonly<Record<string, Partial<QueueSettings>>>;
  readonly authenticate?: Authenticate;
  /** Shares rooms and queues with other relays. `url` is where clients reach this one. */
  readonly cluster?: { readonly directory: Directory; readonly url: string };
  readonly observeRoom?: ((room: RoomView) => RoomObserver) | readonly ((room: RoomView) => RoomObserver)[];
  readonly referee?: RefereeHost;
  /** Without one, no room is persistent. */
  readonly saves?: SaveStore;
  /** A development server's. */
  readonly carried?: CarriedRooms;
  readonly onWork?: RoomEnvironment['onWork'];
  readonly log?: Logger;
  readonly digestOf?: RoomEnvironment['digestOf'];
  readonly onSealed?: RoomEnvironment['onSealed'];
}

/** A whole relay with no I/O of its own. It is synchronous unless a hook or the directory is not. */
export class RelayCore {
  readonly env: RoomEnvironment;
  /** Settles once the directory has been told of this relay, or has failed to answer. */
  readonly started: MaybePromise<void>;
  private readonly connections = new Set<Connection>();
  private readonly addresses: AddressLimits;
  private readonly node: ClusterNode | undefined;
  private readonly endings: MatchEndings | undefined;
  private readonly registry: RoomRegistry;
  private readonly matchmaker: Matchmaker;
  private readonly publicRooms: PublicRooms;
  private readonly reception: Reception;
  private sweepTimer: Timer | undefined;
  private closed = false;

  constructor(options: RelayCoreOptions) {
    const { schema, codec, clock, randomBytes, cluster, onSealed, referee } = options;
    const { log = (): void => undefined } = options;
    const hooks = checkHooks(options.hooks);
    const endings = (this.endings = cluster && new MatchEndings(cluster.directory, log));
    const env = (this.env = {
      schema,
      codec,
      clock,
      randomBytes,
      onSealed,
      onWork: options.onWork,
      referee,
      awaitsEdits: options.carried !== undefined,
      hooks: endings?.gate(hooks) ?? hooks,
      settings: resolveRoomSettings(options.room),
      limits: resolveLimits(options.limits),
      log,
      counters: new Counters(),
      observers: [options.observeRoom ?? []].flat(),
      digestOf: options.digestOf ?? digestNow,
    });
    const queues = Object.entries(options.queues ?? {});
    const modes = new Map(queues.map(([mode, given]) => [mode, resolveQueue(mode, given, env.settings)]));
    const relayId = toHex(randomBytes(8));
    const directory = cluster?.directory ?? new MemoryDirectory(clock);
    this.addresses = new AddressLimits(env.limits);
    this.node = cluster && endings && new ClusterNode(env, directory, relayId, cluster.url, endings);
    const saves = new Saves(env, options.saves);
    this.registry = new RoomRegistry(env, directory, relayId, this.node, saves, options.carried);
    this.matchmaker = new Matchmaker(env, modes, directory, this.registry, relayId);
    this.publicRooms = new PublicRooms(env, this.registry.rooms, relayId, cluster?.directory);
    this.reception = new Reception(
      env,
      this.registry,
      this.matchmaker,
      this.publicRooms,
      this.addresses,
      options.authenticate,
    );
    this.sweep();
    this.started = this.node && run(this.node.start());
  }

  get rooms(): ReadonlyMap<string, Room> {
    return this.registry.rooms;
  }

  get status(): {
    connections: number;
    onDatagrams: number;
    queued: number;
    draining: boolean;
    directoryReachable: boolean;
  } {
    return {
      connections: this.connections.size,
      onDatagrams: [...this.connections].filter((connection) => connection.onDatagrams).length,
      queued: this.matchmaker.waiting,
      draining: this.registry.draining,
      directoryReachable: this.node?.reachable ?? true,
    };
  }

  accept(socket: Socket, peer: Peer): SocketListener & { fail(error: unknown): void } {
    const { clock, limits } = this.env;
    const connection = new Connection(this.env, socket, peer, this.addresses, () => {
      this.connections.delete(connection);
      this.addresses.disconnect(peer.address, clock.now());
    });
    this.connections.add(connection);
    try {
      this.addresses.connect(peer.address, clock.now());
      if (this.closed) throw new Refusal('Unavailable', 'The relay is shutting down.');
      if (this.connections.size > limits.connections) throw new Refusal('Busy', 'The relay is full.');
      this.reception.greet(connection);
    } catch (error) {
      connection.fail(error);
    }
    return connection;
  }

  /** Opens no more rooms. Resolves when every room has ended or moved to another relay, or at the timeout. */
  async drain(timeoutMs?: number): Promise<void> {
    const { clock } = this.env;
    const startMs = clock.now();
    this.stopAdmitting();
    if (this.node) await run(this.node.renew());
    for (;;) {
      await this.handOverRooms();
      const stranded = [...this.rooms.values()].some((room) => this.node?.isStranded(room));
      const late = clock.now() - startMs >= (timeoutMs ?? (stranded ? STRANDED_DRAIN_MS : DRAIN_MS));
      if ((this.rooms.size === 0 && !this.endings?.holding) || this.closed || late) return;
      await new Promise<void>((resolve) => clock.schedule(resolve, DRAIN_POLL_MS));
    }
  }

  /** A room stays in a shared directory if a relay of its build may yet take it over. Others end. */
  close(): MaybePromise<void> {
    if (this.closed) return undefined;
    this.closed = this.registry.saves.stopping = true;
    this.stopAdmitting();
    this.sweepTimer?.cancel();
    return run(this.shutDown());
  }

  private *shutDown(): Task<void> {
    const shared = this.node?.superseded === false;
    const message = 'The relay is shutting down.';
    const closeRooms = (): void =>
      this.rooms.forEach((room) => room.close(shared ? 'Unavailable' : 'RoomClosed', message, shared));
    closeRooms();
    for (const connection of this.connections) connection.close('Unavailable', message);
    yield* this.registry.settle();
    // A claim that was under way has opened its room by now.
    closeRooms();
    yield* this.registry.settle();
    if (this.node) yield* this.node.stop();
  }

  private stopAdmitting(): void {
    this.registry.draining = true;
    if (this.node) this.node.draining = true;
    this.matchmaker.close();
  }

  private async handOverRooms(): Promise<void> {
    const { node } = this;
    const urls = node?.reachable ? node.heirUrls : [];
    if (!node || urls.length === 0) return;
    const movable = [...this.rooms.values()].filter((room) => !room.paused);
    await Promise.all(movable.map(async (room, i) => run(node.handOver(room, urls[i % urls.length]))));
  }

  private sweep(): void {
    const nowMs = this.env.clock.now();
    this.sweepTimer = this.env.clock.schedule(() => this.sweep(), SWEEP_INTERVAL_MS);
    for (const connection of this.connections) connection.sweep(nowMs);
    this.addresses.forgetIdle(nowMs);
    this.publicRooms.sweep(nowMs);
  }
}
