import { type Build, type Enqueue, type Timer } from '../../../ts/network/protocol/index.js';
import type { Applicant, Directory, QueueEntry } from '../../cluster/directory.js';
import type { RoomRegistry } from '../room-registry.js';
import type { Identity } from '../../hooks.js';
import type { Link, RoomEnvironment } from '../../room/environment.js';
import type { Reservation } from '../../room/parts.js';
import type { QueueSettings } from '../../settings.js';
import { messageOf } from '../../support/logger.js';
import { Refusal } from '../../support/refusal.js';
import { sha256Hex } from '../../support/sha256.js';
import { spawn, type Task, wait } from '../../support/task.js';
import { formGroups } from './grouping.js';

const POLL_INTERVAL_MS = 250;

interface Waiter {
  readonly applicant: Applicant;
  readonly link: Link;
  readonly sinceMs: number;
  toldWaiting?: number;
}

/** This relay's part of a queue. Only clients of one build, on relays of one build, share one. */
interface Queue {
  readonly key: string;
  readonly mode: string;
  readonly build: Build;
  readonly replica: boolean;
  readonly settings: QueueSettings;
  readonly waiters: Map<string, Waiter>;
  timer?: Timer;
}

/** Holds the connections that wait for a match, and makes the matches that one of them heads. */
export class Matchmaker {
  private readonly queues = new Map<string, Queue>();
  private arrivals = 0;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly modes: ReadonlyMap<string, QueueSettings>,
    private readonly directory: Directory,
    private readonly registry: RoomRegistry,
    private readonly relayId: string,
  ) {}

  get waiting(): number {
    let count = 0;
    for (const queue of this.queues.values()) count += queue.waiters.size;
    return count;
  }

  enqueue(
    link: Link,
    { mode, build, replica = false }: Enqueue,
    identity: Identity | undefined,
    rating: number,
  ): void {
    const { limits, clock } = this.env;
    const settings = this.modes.get(mode);
    if (!settings) throw new Refusal('Refused', `The relay has no queue named ${JSON.stringify(mode)}.`);
    if (this.waiting >= limits.queueLength) throw new Refusal('Busy', 'The queues are full.');
    const key = sha256Hex(
      JSON.stringify([
        this.registry.build,
        mode,
        build.gameVersion,
        build.rulesId,
        replica || build.dataHashes,
        build.maxEntities,
        build.shards,
        replica,
      ]),
    );
    const queue = this.queues.get(key) ?? {
      key,
      mode,
      build,
      replica,
      settings,
      waiters: new Map<string, Waiter>(),
    };
    for (const other of queue.waiters.values()) {
      if (identity && other.applicant.identity?.subject === identity.subject) {
        other.link.close('Replaced', 'A newer connection has taken this place.');
      }
    }
    // Ids rise, so that those who come between two polls keep their order.
    const id = `${String(this.arrivals++).padStart(12, '0')}-${this.relayId}`;
    queue.waiters.set(id, {
      applicant: { id, relayId: this.relayId, rating, identity },
      link,
      sinceMs: clock.now(),
    });
    link.handler = { ...link.handler, onClose: () => queue.waiters.delete(id) };
    if (this.queues.has(key)) return;
    this.queues.set(key, queue);
    this.pollLater(queue, 0);
  }

  close(): void {
    for (const queue of this.queues.values()) {
      queue.timer?.cancel();
      for (const { link } of queue.waiters.values()) link.close('Unavailable', 'The relay is shutting down.');
      spawn(this.sync(queue), () => undefined);
    }
    this.queues.clear();
  }

  private pollLater(queue: Queue, delayMs: number): void {
    const onError = (error: unknown): void =>
      this.env.log('debug', 'queue stalled', { error: messageOf(error) });
    queue.timer = this.env.clock.schedule(() => spawn(this.poll(queue), onError), delayMs);
  }

  private *poll(queue: Queue): Task<void> {
    const { timeoutMs } = queue.settings;
    for (const { link, sinceMs } of queue.waiters.values()) {
      if (this.env.clock.now() - sinceMs >= timeoutMs)
        link.close('NoMatch', `No match was found in ${timeoutMs} ms.`);
    }
    // One more poll after the last waiter has gone takes it off the shared queue.
    const wasEmpty = queue.waiters.size === 0;
    try {
      const entries = yield* this.sync(queue);
      for (const { id, reservation } of entries) if (reservation) deliver(queue, id, reservation);
      tellLength(queue, entries.filter((entry) => !entry.reservation).length);
      for (const group of formGroups(entries, queue.settings)) {
        if (group[0].relayId === this.relayId && this.registry.accepting) yield* this.makeMatch(queue, group);
      }
    } finally {
      if (wasEmpty && queue.waiters.size === 0) this.queues.delete(queue.key);
      else if (this.queues.has(queue.key)) this.pollLater(queue, POLL_INTERVAL_MS);
    }
  }

  private *sync({ key, waiters }: Queue): Task<QueueEntry[]> {
    const present = [...waiters.values()].map((waiter) => waiter.applicant);
    return yield* wait(this.directory.syncQueue(key, this.relayId, present));
  }

  private *makeMatch(queue: Queue, group: readonly QueueEntry[]): Task<void> {
    const { minPlayers, maxPlayers, lateJoin } = queue.settings;
    const { room, reservations } = yield* this.registry.arrange(
      queue.build,
      { mode: queue.mode, minPlayers, maxPlayers, lateJoin },
      group.map(({ identity }) => ({ role: queue.replica ? 'replica' : 'player', identity })),
    );
    const assignment = new Map(group.map(({ id }, i) => [id, reservations[i]]));
    if (!(yield* wait(this.directory.assign(queue.key, assignment)))) {
      return room.close('NoMatch', 'A player left the queue.');
    }
    this.env.counters.matchesMade++;
    for (const [id, reservation] of assignment) deliver(queue, id, reservation);
  }
}

function deliver(queue: Queue, id: string, reservation: Reservation): void {
  const link = queue.waiters.get(id)?.link;
  link?.send({ type: 'Matched', ...reservation });
  link?.close('Matched', 'A match is ready.');
}

function tellLength({ waiters, settings: { minPlayers, maxPlayers } }: Queue, waiting: number): void {
  for (const waiter of waiters.values()) {
    if (waiter.toldWaiting !== waiting) waiter.link.send({ type: 'Queued', waiting, minPlayers, maxPlayers });
    waiter.toldWaiting = waiting;
  }
}
