import type { JoinRequest, Player, PlayerInput, RoomContext, RoomHooks } from '../hooks.js';
import { describeError } from '../support/logger.js';
import { Refusal } from '../support/refusal.js';
import { isPromise, type MaybePromise, type Task, wait } from '../support/task.js';
import type { RoomEnvironment } from './environment.js';
import type { RoomObserver } from './observer.js';

type Question = 'onMessage' | 'onProperties';
type Notice = Exclude<keyof RoomHooks, Question | 'onJoinRequest' | 'onInput' | 'onRoomData' | 'onRoomLoad'>;
type ArgumentsOf<K extends Notice | Question> = Required<RoomHooks>[K] extends (
  ctx: RoomContext,
  ...rest: infer Rest
) => unknown
  ? Rest
  : never;

/** A referee may still be playing the last ticks of a room that has closed. */
const AFTER_CLOSING = new Set<Notice>([
  'onVerifiedSignal',
  'onFinalState',
  'onRefereeStatus',
  'onRoomDisposed',
]);

/** All who want the room's code wait for the hook, so it may not take for ever. */
export function inTime<T>({ clock, limits }: RoomEnvironment, answer: MaybePromise<T>): MaybePromise<T> {
  if (!isPromise(answer)) return answer;
  return new Promise<T>((resolve, reject) => {
    const late = (): void => reject(new Error(`It took over limits.handshakeMs, ${limits.handshakeMs} ms.`));
    const timer = clock.schedule(late, limits.handshakeMs);
    void Promise.resolve(answer)
      .then(resolve, reject)
      .finally(() => timer.cancel());
  });
}

function chosenSlot(answer: { readonly slot: number | undefined }, maxPlayers: number): number | undefined {
  if (Object.keys(answer).join() !== 'slot') throw new TypeError('The only object to return is { slot }.');
  const { slot } = answer;
  if (slot === undefined || (Number.isInteger(slot) && slot >= 0 && slot < maxPlayers)) return slot;
  throw new RangeError(`A slot is a whole number from 0 to ${maxPlayers - 1}, not ${String(slot)}.`);
}

/** Calls the game's hooks and the room's observers, and keeps their failures away from the room. */
export class HookRunner {
  readonly observers: RoomObserver[] = [];
  /** A hook may close the room from inside a loop that goes on to call others. */
  private closed = false;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly context: RoomContext,
  ) {}

  has(name: keyof RoomHooks): boolean {
    return this.env.hooks[name] !== undefined;
  }

  notify<K extends Notice>(name: K, ...rest: ArgumentsOf<K>): void {
    if (this.closed && !AFTER_CLOSING.has(name)) return;
    const hook = this.env.hooks[name] as ((...all: unknown[]) => unknown) | undefined;
    if (hook) this.guard(name, () => hook.call(this.env.hooks, this.context, ...rest));
  }

  close(): void {
    this.closed = true;
  }

  tell(call: (observer: RoomObserver) => void): void {
    for (const observer of this.observers) this.guard('observer', () => call(observer));
  }

  acceptsInput(player: Player, input: PlayerInput): boolean {
    const answer: unknown = this.guard(
      'onInput',
      () => this.env.hooks.onInput?.(this.context, player, input) ?? true,
    );
    if (isPromise(answer)) this.report('onInput', 'It returned a promise, but must answer at once.');
    return answer === true;
  }

  /** Why the hook refuses, if it does. */
  ask<K extends Question>(name: K, ...rest: ArgumentsOf<K>): string | undefined {
    const hook = this.env.hooks[name] as ((...all: unknown[]) => unknown) | undefined;
    const answer = this.guard(name, () => hook?.call(this.env.hooks, this.context, ...rest) ?? true);
    if (isPromise(answer)) this.report(name, 'It returned a promise, but must answer at once.');
    if (answer === true) return undefined;
    return (typeof answer === 'string' && answer) || 'The game refused it.';
  }

  /** Gives the slot that the hook chose, if it did. */
  *checkJoin(request: JoinRequest, maxPlayers: number): Task<number | undefined> {
    let answer: boolean | string = false;
    try {
      const given = (yield* wait(this.env.hooks.onJoinRequest?.(this.context, request))) ?? true;
      if (typeof given === 'object') return chosenSlot(given, maxPlayers);
      answer = given;
    } catch (error) {
      this.report('onJoinRequest', error);
    }
    if (answer !== true) throw new Refusal('Refused', answer || 'The game refused the join.');
    return undefined;
  }

  guard<T>(name: string, call: () => T): T | undefined {
    try {
      const result = call();
      if (isPromise(result)) result.then(undefined, (error: unknown) => this.report(name, error));
      return result;
    } catch (error) {
      this.report(name, error);
      return undefined;
    }
  }

  private report(hook: string, error: unknown): void {
    this.env.counters.hookErrors++;
    this.env.log('error', 'hook failed', { match: this.context.matchId, hook, error: describeError(error) });
  }
}
