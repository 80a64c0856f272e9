import { createWriteStream, type WriteStream } from 'node:fs';
import { join } from 'node:path';
import type { LogEntry, Transfer } from '../../ts/network/protocol/index.js';
import { ReplayWriter } from '../../ts/network/replay/replay-writer.js';
import { StoredState } from '../../ts/network/replay/stored-state.js';
import type { RoomObserver, RoomView } from '../room/observer.js';
import type { Logger } from '../support/logger.js';

/** A disk that falls this far behind loses the rest of the replay, so that the relay keeps its memory. */
const MAX_BACKLOG_BYTES = 32 * 2 ** 20;

const stored = ({ tick, unpackedBytes, packed }: Transfer): StoredState =>
  StoredState.fromDeflated(tick, unpackedBytes, packed);

/** Streams each match to a file of its own. */
export class ReplayFiles {
  private readonly open = new Set<Promise<void>>();

  constructor(
    private readonly directory: string,
    private readonly log: Logger,
  ) {}

  readonly observe = (room: RoomView): RoomObserver => {
    // Opened with the first tick, so that a lobby that never starts leaves no file.
    let recording: { writer: ReplayWriter; file: WriteStream } | undefined;
    const end = (): void => {
      recording?.writer.end();
      recording?.file.end();
      recording = undefined;
    };
    return {
      onSealed: (tick, entries) => {
        if (recording) append(recording.writer, tick, entries);
        else recording = this.begin(room, tick);
      },
      onVerdict: ({ tick, hash }) => recording?.writer.hash(tick, hash),
      onCheckpoint: (state) => recording?.writer.checkpoint(state.tick, stored(state)),
      onMatchEnd: end,
      onClosed: end,
    };
  };

  /** Resolves once the files of closed rooms are complete. */
  async flush(): Promise<void> {
    await Promise.all(this.open);
  }

  /** A room that came from another relay starts at its checkpoint. */
  private begin(room: RoomView, sealedTick: number): { writer: ReplayWriter; file: WriteStream } {
    const { matchId } = room.context;
    const name = room.epoch === 1 ? matchId : `${matchId}-${room.epoch}`;
    const file = createWriteStream(join(this.directory, `${name}.replay`), { flags: 'wx' });
    const closed = new Promise<void>((resolve) => file.on('close', resolve));
    this.open.add(closed);
    void closed.then(() => this.open.delete(closed));
    file.on('error', (error) => this.log('error', 'replay failed', { match: matchId, error: error.message }));

    const writer = new ReplayWriter(room.header, (bytes) => {
      if (file.writableLength > MAX_BACKLOG_BYTES) file.destroy(new Error('The disk is too slow.'));
      if (file.writable) file.write(bytes);
    });
    const { checkpoint } = room;
    if (checkpoint) writer.resume(checkpoint.tick, stored(checkpoint));
    append(writer, sealedTick, room.sealedAfter(checkpoint?.tick ?? 0));
    return { writer, file };
  }
}

function append(writer: ReplayWriter, tick: number, entries: readonly LogEntry[]): void {
  for (const entry of entries) writer.input(entry);
  writer.seal(tick);
}
