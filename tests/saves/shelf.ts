import type { RelayCoreOptions } from '../../relay-server/core/relay-core.js';
import type { SaveLease, SaveStore } from '../../relay-server/saves/save-store.js';

/** A store in memory, whose leases never run out. */
export class Shelf implements SaveStore {
  readonly saves = new Map<string, Uint8Array>();
  readonly leased = new Set<string>();
  down = false;

  has = (key: string): Promise<boolean> => this.answer(() => this.saves.has(key));
  sizes = (): Promise<number[]> => this.answer(() => [...this.saves.values()].map(({ length }) => length));
  close(): void {}

  lease(key: string): Promise<SaveLease | undefined> {
    return this.answer(() => {
      if (this.leased.has(key)) return undefined;
      this.leased.add(key);
      return {
        read: () => this.answer(() => this.saves.get(key)),
        renew: () => this.answer(() => true),
        write: (bytes) => this.answer(() => !!this.saves.set(key, bytes)),
        release: () => this.answer(() => void this.leased.delete(key)),
      };
    });
  }

  private answer<T>(work: () => T): Promise<T> {
    return this.down ? Promise.reject(new Error('The store is down.')) : Promise.resolve(work());
  }
}

export function persistent(saves: Shelf, options: Partial<RelayCoreOptions> = {}): Partial<RelayCoreOptions> {
  return { saves, ...options, room: { persistent: true, saveIntervalMs: 1000, ...options.room } };
}
