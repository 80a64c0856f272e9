// A referee's worker thread: loads the game's module, and plays a match for each line that is opened.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { ECSConfig } from '../../../ts/index.js';
import { gameDataOf } from '../../../ts/simulation/data/game-data.js';
import { rulesIdOf } from '../../../ts/simulation/runner/rules-id.js';
import { loadGame } from '../../../ts/project/load-game.js';
import { messageOf } from '../../support/logger.js';
import { OrderQueue } from './order-queue.js';
import { type FromThread, type GameFacts, NO_LINE, type ThreadData, type ToThread } from './mail.js';
import { checkGame, type RefereedGame } from './match.js';
import { hasSecrets } from './secrets.js';

const { path, schemaHash, measures, busyWith } = workerData as ThreadData;
const port = parentPort as MessagePort;
const post = (mail: FromThread): void => port.postMessage(mail);

function factsOf(game: RefereedGame): GameFacts {
  const { config = {}, schema, referee } = game;
  const { gameVersion, maxEntities, shards } = new ECSConfig(config);
  const { fps, maxPlayers } = config;
  const rulesId = rulesIdOf(game);
  const dataHashes = gameDataOf(game.data).hashes;
  const replicasOnly = hasSecrets(schema, referee);
  return {
    hasSetup: game.setup !== undefined,
    room: { gameVersion, rulesId, dataHashes, maxEntities, shards, fps, maxPlayers, replicasOnly },
  };
}

function openQueue(game: RefereedGame, line: number): OrderQueue {
  return new OrderQueue(game, {
    measures,
    report: (report) => post({ type: 'report', line, report }),
    onBusy: (busy) => Atomics.store(busyWith, 0, busy ? line : NO_LINE),
  });
}

function serve(game: RefereedGame): void {
  const queues = new Map<number, OrderQueue>();
  port.on('message', (mail: ToThread) => {
    if (mail.type === 'ping') return post({ type: 'pong' });
    const { line } = mail;
    if (mail.type === 'hangUp') {
      queues.get(line)?.close();
      queues.delete(line);
      return;
    }
    if (mail.order.type === 'open') queues.set(line, openQueue(game, line));
    void queues.get(line)?.receive(mail.order);
  });
}

try {
  const game = await loadGame<RefereedGame>(path);
  if (game.schema.hash !== schemaHash)
    throw new Error(`The schema of ${path} is ${game.schema.hash}, but the relay's is ${schemaHash}.`);
  checkGame(game);
  post({ type: 'loaded', game: factsOf(game) });
  serve(game);
} catch (error) {
  post({ type: 'unusable', reason: messageOf(error) });
}
