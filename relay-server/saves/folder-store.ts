import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm, rmdir, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SAVE_LEASE_MS, type SaveLease, type SaveStore } from './save-store.js';

/**
 * Keeps each room in `<key>.save`. A lease is a folder in `<key>.lease`, whose time says when it was renewed. A new
 * save is written inside that folder and then renamed, so a relay whose lease has been removed cannot finish one.
 */
export class FolderStore implements SaveStore {
  constructor(private readonly directory: string) {}

  async has(key: string): Promise<boolean> {
    return (await unlessMissing(stat(join(this.directory, `${key}.save`)))) !== undefined;
  }

  async sizes(): Promise<number[]> {
    const names = (await unlessMissing(readdir(this.directory))) ?? [];
    const files = names.filter((name) => name.endsWith('.save')).map((name) => join(this.directory, name));
    return Promise.all(files.map(async (file) => (await unlessMissing(stat(file)))?.size ?? 0));
  }

  /** Each contender makes its folder before it looks for others, so no two can miss each other. */
  async lease(key: string): Promise<SaveLease | undefined> {
    const leases = join(this.directory, `${key}.lease`);
    const own = join(leases, randomUUID());
    const lease = new FolderLease(join(this.directory, `${key}.save`), own);
    await mkdir(own, { recursive: true });
    let granted = false;
    try {
      const others = (await readdir(leases)).map((name) => join(leases, name)).filter((path) => path !== own);
      for (const other of others) {
        const renewedMs = (await unlessMissing(stat(other)))?.mtimeMs ?? 0;
        if (Math.abs(Date.now() - renewedMs) < SAVE_LEASE_MS) return undefined;
        await rm(other, { recursive: true, force: true });
      }
      granted = true;
      return lease;
    } finally {
      if (!granted) await lease.release();
    }
  }

  close(): void {}
}

class FolderLease implements SaveLease {
  constructor(
    private readonly file: string,
    private readonly folder: string,
  ) {}

  async read(maxBytes: number): Promise<Uint8Array | number | undefined> {
    const size = (await unlessMissing(stat(this.file)))?.size;
    return size === undefined || size > maxBytes ? size : readFile(this.file);
  }

  async renew(): Promise<boolean> {
    const now = new Date();
    return (await unlessMissing(utimes(this.folder, now, now).then(() => true))) ?? false;
  }

  async write(bytes: Uint8Array): Promise<boolean> {
    return (await unlessMissing(this.replace(bytes).then(() => true))) ?? false;
  }

  async release(): Promise<void> {
    await rm(this.folder, { recursive: true, force: true });
    // This fails if another relay is already there.
    await rmdir(dirname(this.folder)).catch(() => undefined);
  }

  private async replace(bytes: Uint8Array): Promise<void> {
    const draft = join(this.folder, 'draft');
    await flush(draft, bytes);
    await rename(draft, this.file);
    // So that the new name outlives a power cut. Not every system can do that for a folder.
    await flush(dirname(this.file)).catch(() => undefined);
  }
}

async function flush(path: string, bytes?: Uint8Array): Promise<void> {
  const handle = await open(path, bytes ? 'w' : 'r');
  try {
    if (bytes) await handle.writeFile(bytes);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

async function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
