export interface Subscription {
  unsubscribe(): void;
}

export interface Stream<T> {
  subscribe(listener: (value: T) => void): Subscription;
}

interface Listening<T> {
  listener: ((value: T) => void) | undefined;
}

export class Emitter<T> implements Stream<T> {
  /** Replaced, never changed, so that listeners may come and go during an `emit`. */
  private listening: readonly Listening<T>[] = [];

  get hasListeners(): boolean {
    return this.listening.length > 0;
  }

  subscribe(listener: (value: T) => void): Subscription {
    const entry: Listening<T> = { listener };
    this.listening = [...this.listening, entry];
    return {
      unsubscribe: () => {
        entry.listener = undefined;
        this.listening = this.listening.filter((other) => other !== entry);
      },
    };
  }

  /** Every listener hears the value, even if one throws; the first error is then thrown on. */
  emit(value: T): void {
    const listening = this.listening;
    let failure: { readonly error: unknown } | undefined;
    for (let i = 0; i < listening.length; i++) {
      try {
        listening[i].listener?.(value);
      } catch (error) {
        failure ??= { error };
      }
    }
    if (failure) throw failure.error;
  }

  clear(): void {
    for (const entry of this.listening) entry.listener = undefined;
    this.listening = [];
  }
}
