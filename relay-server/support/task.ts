/**
 * Like async functions, except that a task runs straight through values that are not promises. With plain
 * hooks and the in-memory directory the relay is then wholly synchronous, which virtual time needs.
 */
export type Task<T> = Generator<unknown, T, unknown>;
export type MaybePromise<T> = T | PromiseLike<T>;

export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

/** `yield* wait(x)` is a task's `await x`. */
export function* wait<T>(value: MaybePromise<T>): Task<T> {
  return (isPromise(value) ? yield value : value) as T;
}

export function run<T>(task: Task<T>): MaybePromise<T> {
  const proceed = (step: IteratorResult<unknown, T>): MaybePromise<T> =>
    step.done
      ? step.value
      : Promise.resolve(step.value).then(
          (value) => proceed(task.next(value)),
          (error: unknown) => proceed(task.throw(error)),
        );
  return proceed(task.next());
}

/** Starts a task that nobody waits for. */
export function spawn(task: Task<unknown>, onError: (error: unknown) => void): void {
  function* guarded(): Task<void> {
    try {
      yield* task;
    } catch (error) {
      onError(error);
    }
  }
  void run(guarded());
}
