import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { RoomObserver, RoomView } from '../observer.js';
import type { Logger } from '../../support/logger.js';

/** Writes each desync report to a file of its own. */
export class DesyncFiles {
  private readonly writing = new Set<Promise<void>>();

  constructor(
    private readonly directory: string,
    private readonly log: Logger,
  ) {}

  readonly observe = ({ context }: RoomView): RoomObserver => ({
    onDesyncReport: ({ tick, bytes }) => {
      const match = context.matchId;
      const path = join(this.directory, `${match}-${tick}.desync`);
      const written = writeFile(path, bytes, { flag: 'wx' }).then(
        () => this.log('warn', 'desync report written', { match, tick, path }),
        (error: unknown) => this.log('error', 'desync report failed', { match, error: String(error) }),
      );
      this.writing.add(written);
      void written.then(() => this.writing.delete(written));
    },
  });

  async flush(): Promise<void> {
    await Promise.all(this.writing);
  }
}
