import type { RoomContext, RoomHooks } from '../hooks.js';
import type { Room } from '../room/room.js';
import type { Logger } from '../support/logger.js';
import { type MaybePromise, run, type Task, wait } from '../support/task.js';
import type { Directory, Ownership } from './directory.js';

/** The hooks that tell the game of a match's end, in the order that they run. */
const ENDING_HOOKS: readonly PropertyKey[] = ['onMatchEnd', 'onFinalState', 'onRoomDisposed'];

interface Ending {
  readonly room: Room;
  readonly ownership: Ownership;
  /** No player can have taken the match to another relay, so the hooks need not wait out an outage. */
  readonly uncontested: boolean;
  /** Whether this relay is the one to tell the game. */
  ours?: boolean;
  readonly held: (() => void)[];
  asking?: MaybePromise<void>;
}

/**
 * Has the directory record each match's end before the game hears of it. A relay that dies in between leaves
 * nothing to resume, and of two relays that both hold a match, only one tells the game.
 */
export class MatchEndings {
  private readonly endings = new WeakMap<RoomContext, Ending>();
  private readonly unrecorded = new Set<Ending>();

  constructor(
    private readonly directory: Directory,
    private readonly log: Logger,
  ) {}

  /** Whether the game has yet to hear of an end. */
  get holding(): boolean {
    return [...this.unrecorded].some(({ ours }) => ours === undefined);
  }

  holds(room: Room): boolean {
    const ending = this.endings.get(room.context);
    return ending !== undefined && this.unrecorded.has(ending);
  }

  /** The same hooks, with those of a match's end held back until it is settled. */
  gate(hooks: RoomHooks): RoomHooks {
    return new Proxy<RoomHooks>(
      {},
      {
        get: (_target, name: keyof RoomHooks) => {
          const hook = (hooks[name] as Hook | undefined)?.bind(hooks);
          return hook && ENDING_HOOKS.includes(name) ? this.heldBack(name, hook) : hook;
        },
      },
    );
  }

  begin(room: Room, ownership: Ownership, uncontested: boolean): void {
    const ending: Ending = { room, ownership, uncontested, held: [] };
    this.endings.set(room.context, ending);
    this.unrecorded.add(ending);
    ending.asking = run(this.record(ending));
  }

  retry(): void {
    for (const ending of this.unrecorded) ending.asking ??= run(this.record(ending));
  }

  *stop(): Task<void> {
    this.retry();
    for (const ending of [...this.unrecorded]) yield* wait(ending.asking);
    for (const { room, ours } of this.unrecorded) {
      if (ours !== undefined) continue;
      this.log('error', 'match end not reported', {
        match: room.plan.matchId,
        result: room.ending?.resultJson,
      });
    }
  }

  private heldBack(name: keyof RoomHooks, hook: Hook): Hook {
    return (ctx, value) => {
      const ending = this.endings.get(ctx);
      if (!ending) return hook(ctx, value);
      // To the game, a match that another relay has is a room that has moved.
      const call = (): unknown =>
        ending.ours ? hook(ctx, value) : name === 'onRoomDisposed' && hook(ctx, true);
      if (ending.ours !== undefined) return call();
      return ending.held.push(() => ending.room.hooks.guard(name, call));
    };
  }

  private *record(ending: Ending): Task<void> {
    try {
      const granted = yield* wait(this.directory.finish(ending.ownership, ending.room.plan.matchId));
      this.unrecorded.delete(ending);
      ending.ours ??= granted;
    } catch {
      if (ending.uncontested) ending.ours = true;
    }
    ending.asking = undefined;
    if (ending.ours === undefined || ending.held.length === 0) return;
    for (const call of ending.held.splice(0)) call();
    ending.room.host.onChanged(ending.room);
  }
}

type Hook = (ctx: RoomContext, ...rest: unknown[]) => unknown;
