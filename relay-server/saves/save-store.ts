import { sha256Hex } from '../support/sha256.js';

/** A relay that has not renewed its lease on a save for this long may lose it to another. */
export const SAVE_LEASE_MS = 4000;

/** A room's code is users' text, so a store knows only this. */
export function saveKeyOf(code: string): string {
  return sha256Hex(code);
}

/** The sole right to a room's save. `renew` and `write` give false, and change nothing, once another relay has taken it. */
export interface SaveLease {
  /** Undefined if there is no save. One over `maxBytes` is not read, and only its size is given. */
  read(maxBytes: number): Promise<Uint8Array | number | undefined>;
  renew(): Promise<boolean>;
  /** All or nothing. */
  write(bytes: Uint8Array): Promise<boolean>;
  release(): Promise<void>;
}

/** Where persistent rooms are kept. Any number of relays may share one, whatever their schemas. */
export interface SaveStore {
  has(key: string): Promise<boolean>;
  /** Of every save, in bytes. */
  sizes(): Promise<number[]>;
  /** Undefined while another has the lease. */
  lease(key: string): Promise<SaveLease | undefined>;
  close(): void;
}
