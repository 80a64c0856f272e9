import { RetickError } from '../../ts/index.js';
import type { Hello, Transfer } from '../../ts/network/protocol/index.js';
import { decodeData } from '../../ts/simulation/data/decoding.js';
import { encodeData } from '../../ts/simulation/data/encoding.js';
import type { RoomDataRequest } from '../hooks.js';
import type { Link, RoomEnvironment } from '../room/environment.js';
import { inTime } from '../room/hook-runner.js';
import type { RoomData } from '../room/room-record.js';
import { describeError } from '../support/logger.js';
import { packQuickly, unpackQuickly } from '../support/pack.js';
import { Refusal } from '../support/refusal.js';
import { sha256Hex } from '../support/sha256.js';
import { type Task, wait } from '../support/task.js';

type Items = NonNullable<RoomDataRequest['offered']>;

/** The data of a room that is about to open: what its opener offers, unless the game's hook says otherwise. */
export function* gatherRoomData(
  env: RoomEnvironment,
  request: Omit<RoomDataRequest, 'offered'>,
  opener?: { readonly link: Link; readonly hello: Hello },
): Task<RoomData | undefined> {
  const offer = opener?.hello.dataOffer;
  const offered = offer && (yield* receiveOffer(env, opener.link, offer));
  let answer;
  try {
    answer = (yield* wait(inTime(env, env.hooks.onRoomData?.({ ...request, offered })))) ?? offered;
    if (answer === undefined) return undefined;
    if (answer !== false && typeof answer !== 'string') return toRoomData(env, answer);
  } catch (error) {
    env.counters.hookErrors++;
    env.log('error', 'hook failed', { hook: 'onRoomData', error: describeError(error) });
    throw new Refusal('Refused', "The game could not supply the room's data.");
  }
  throw new Refusal('Refused', answer || "The game refused the room's data.");
}

function toRoomData(env: RoomEnvironment, items: object): RoomData | undefined {
  const { bytes, spans } = encodeData(items);
  checkSize(env, bytes.length);
  if (spans.length === 0) return undefined;
  const transfer = packQuickly('data', 0, bytes);
  return { names: spans.map(({ name }) => name), digest: sha256Hex(transfer.packed).slice(0, 16), transfer };
}

function* receiveOffer(
  env: RoomEnvironment,
  link: Link,
  offer: NonNullable<Hello['dataOffer']>,
): Task<Items> {
  // On the client's word first, which saves it the upload, and then on what has come.
  checkNames(env, offer.names);
  checkSize(env, offer.bytes);
  const bytes = unpackQuickly(yield* wait(upload(link)));
  try {
    const items = decodeData(bytes);
    checkNames(env, Object.keys(items));
    return items;
  } catch (error) {
    throw error instanceof RetickError ? new Refusal('BadData', `The room's ${error.message}`) : error;
  }
}

function upload(link: Link): Promise<Transfer> {
  return new Promise((resolve, reject) => {
    const abandon = (): void => reject(new Refusal('Left', 'The upload broke off.'));
    if (link.closed) return abandon();
    link.handler = {
      ...link.handler,
      onTransfer: resolve,
      onTooLarge: () => reject(new Refusal('BadData', "The room's data is larger than was announced.")),
      onClose: abandon,
    };
    link.expectTransfer('data');
    link.send({ type: 'DataRequest' });
  });
}

function checkNames({ settings }: RoomEnvironment, names: readonly string[]): void {
  const name = names.find((offered) => !settings.playerData.includes(offered));
  if (name === undefined) return;
  const item = JSON.stringify(name);
  throw new Refusal(
    'Refused',
    `A player may not supply the data item ${item}: room.playerData does not list it.`,
  );
}

function checkSize({ limits }: RoomEnvironment, bytes: number): void {
  if (bytes <= limits.roomDataBytes) return;
  const limit = `limits.roomDataBytes is ${limits.roomDataBytes}`;
  throw new Refusal('BadData', `The room's data takes ${bytes} bytes, and ${limit}.`);
}
