// Writes the files that guard the formats, if they are missing: node --import tsx tests/replay/write-stored-files.ts
// A file of a released version is never written again. A new version gets a new file beside it.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ReplayRecorder } from 'retick';
import { simulateMatch } from 'retick/testing';
import { REPORT_FORMAT } from '../../ts/network/desync/desync-report.js';
import { REPLAY_FORMAT } from '../../ts/network/replay/replay-format.js';
import { reportsOf, skewedGame } from '../diagnostics/desync-match.js';
import * as game from './game.js';

/** A client's own recording, since only that has every kind of record: it joins late, and later reloads. */
async function recordReplay(): Promise<Uint8Array> {
  let recorder: ReplayRecorder | undefined;
  await simulateMatch({
    game,
    room: { checkpointIntervalTicks: 120 },
    async script(match) {
      await match.join();
      await match.run(3000);
      const late = await match.join();
      await match.run(500);
      recorder = new ReplayRecorder(late.runner, { checkpointIntervalTicks: 120 });
      const visitor = await match.join();
      await match.run(2000);
      late.drop(10_000);
      await match.run(15_000);
      visitor.leave();
      await match.run(1000);
      recorder.stop();
    },
  });
  return (recorder as ReplayRecorder).bytes();
}

const makers = {
  [`v${REPLAY_FORMAT.version}.replay`]: recordReplay,
  [`v${REPORT_FORMAT.version}.desync`]: async () => (await reportsOf({ game: skewedGame }))[0],
};
const folder = join(import.meta.dirname, 'stored');
mkdirSync(folder, { recursive: true });
for (const [name, make] of Object.entries(makers)) {
  const path = join(folder, name);
  const exists = existsSync(path);
  if (!exists) writeFileSync(path, await make());
  console.log(`${exists ? 'Kept' : 'Wrote'} ${path}`);
}
