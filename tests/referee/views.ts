/** What a slot may see of the test game, worked out from the rules alone and with none of the engine's replication. */
import { type ECSRunner, EntitiesManager } from 'retick';
import { SIGHT } from './game/game.js';
import { Bodies, Body, Critter, Glowing, Look, Match, Ownership, Player } from './game/gen/core.js';

const NO_TAG = '0000000000000000';
const TAG_WORDS = new Uint32Array(2);
const TAG_BYTES = Buffer.from(TAG_WORDS.buffer);

export function hexOf(tag: ArrayLike<number>): string {
  TAG_WORDS.set(tag);
  return TAG_BYTES.toString('hex');
}

type Tags = Record<'publicTag' | 'ownerTag' | 'othersTag' | 'serverTag' | 'birthTag', string>;

interface BodyDescription extends Tags, Record<'x' | 'y', number> {
  readonly rival: string | undefined;
  readonly owner: number | undefined;
  readonly look: string | undefined;
  readonly glowing: boolean;
  readonly critter: boolean;
}

export interface WorldDescription extends Record<'count' | 'beats' | 'noise', number> {
  readonly bodies: readonly BodyDescription[];
  readonly players: readonly (Record<'taps' | 'lastTap' | 'outOfOrder', number> & {
    scout: string | undefined;
  })[];
}

/** Everything in a world, hidden or not. A body goes by its `birthTag`, since each replica has rows of its own. */
export function describeWorld(runner: ECSRunner): WorldDescription {
  const [entities, body, look] = [runner.get(EntitiesManager), runner.get(Body), runner.get(Look)];
  const [ownership, player, { beats, noise }] = [
    runner.get(Ownership),
    runner.get(Player),
    runner.get(Match),
  ];
  const describeLook = ({ paint, angle, trail, trailLength }: ReturnType<Look['getCursor']>): string =>
    JSON.stringify([paint, angle, trailLength, ...trail]);
  const nameOf = (row: number) => (row < 0 ? undefined : hexOf(body.getCursor(row).birthTag));
  const bodies = Array.from(runner.get(Bodies), (row) => {
    const { x, y, rival, publicTag, ownerTag, othersTag, serverTag, birthTag } = body.getCursor(row);
    return {
      x,
      y,
      rival: nameOf(rival),
      publicTag: hexOf(publicTag),
      ownerTag: hexOf(ownerTag),
      othersTag: hexOf(othersTag),
      serverTag: hexOf(serverTag),
      birthTag: hexOf(birthTag),
      owner: ownership.has(row) ? ownership.unsafe.slot[row] : undefined,
      look: look.has(row) ? describeLook(look.getCursor(row)) : undefined,
      glowing: runner.get(Glowing).has(row),
      critter: runner.get(Critter).has(row),
    };
  }).sort((a, b) => a.birthTag.localeCompare(b.birthTag));
  const players = Array.from(player.taps, (taps, slot) => ({
    scout: nameOf(player.scout.get(slot)),
    taps,
    lastTap: player.lastTap[slot],
    outOfOrder: player.outOfOrder[slot],
  }));
  return { count: entities.count, bodies, players, beats, noise };
}

export function filteredFor(slot: number, world: WorldDescription): WorldDescription {
  const eye = world.bodies.find(({ birthTag }) => birthTag === world.players[slot].scout);
  const seen = world.bodies.filter(({ x, y }) => eye && (x - eye.x) ** 2 + (y - eye.y) ** 2 <= SIGHT ** 2);
  const bodies = seen.map((body) => ({
    ...body,
    rival: seen.some(({ birthTag }) => birthTag === body.rival) ? body.rival : undefined,
    ownerTag: body.owner === slot ? body.ownerTag : NO_TAG,
    othersTag: body.owner === slot ? NO_TAG : body.othersTag,
    serverTag: NO_TAG,
    critter: false,
  }));
  const players = world.players.map((player, index) => ({
    ...(index === slot ? player : { ...player, scout: undefined, lastTap: 0 }),
    outOfOrder: 0,
  }));
  return { count: bodies.length, bodies, players, beats: world.beats, noise: 0 };
}

export function tagsIn({ bodies }: WorldDescription): string[] {
  return bodies
    .flatMap((body) => [body.publicTag, body.ownerTag, body.othersTag, body.serverTag, body.birthTag])
    .filter((tag) => tag !== NO_TAG);
}
